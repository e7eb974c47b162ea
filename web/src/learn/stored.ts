/** Loads the Learn tab's work, as this page or the first release stored it. */

import { loadSaved } from "../store";
import type { Mode, Saved, State, Work } from "./state";

const FIRST_PROBLEM = "14430";

type SavedByFirstRelease = { problem: string; mode: Mode } & Partial<
  Record<"descent" | "robot" | "coaster", Work>
>;

function upgraded({ problem, mode, ...works }: SavedByFirstRelease): Saved {
  const entries = Object.entries(works).map(([name, work]) => [name, { ...work, isOwn: true }]);
  return { problem, mode, progress: Object.fromEntries(entries) };
}

export async function loadLearn(): Promise<State> {
  const saved =
    (await loadSaved<Saved>("bestpath-learn-2")) ??
    upgraded(
      (await loadSaved<SavedByFirstRelease>("bestpath-learn-1")) ?? { problem: FIRST_PROBLEM, mode: "watch" },
    );
  return { saved, picks: [] };
}
