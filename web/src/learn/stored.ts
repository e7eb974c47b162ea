/** Stores the Learn tab's work, and loads it as this page or the first release stored it. */

import { loadSaved, useAutosave } from "../store";
import type { Mode, Progress, Saved, State, Work } from "./state";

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

/** Problems are often open in several browser tabs, so each tab stores only the fields that it has changed. */
function merge(stored: Saved, before: Saved, now: Saved): Saved {
  const progress = { ...stored.progress };
  for (const [problem, fields] of Object.entries(now.progress)) {
    const old = before.progress[problem] ?? {};
    const changed = Object.entries(fields).filter(([name, value]) => value !== old[name as keyof Progress]);
    progress[problem] = { ...progress[problem], ...Object.fromEntries(changed) };
  }
  return { ...now, progress };
}

export function useSavedLearn({ saved }: State): void {
  useAutosave("bestpath-learn-2", saved, { merge });
}
