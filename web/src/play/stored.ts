/** Stores the Play tab's work, and loads it as this page or the first release stored it. */

import { useMemo } from "preact/hooks";
import { loadSaved, useAutosave } from "../store";
import { PRESETS } from "./presets";
import type { Problem } from "./problem";
import { type FirstRules, upgraded } from "./rules";
import { archived, type State, type Version } from "./state";

type Saved = Pick<State, "now" | "kept">;
type SavedByFirstRelease = Pick<Problem, "grid" | "file" | "photo"> & { rules: FirstRules };

async function loadFirst(): Promise<Version> {
  const saved = await loadSaved<SavedByFirstRelease>("bestpath-play-1");
  if (!saved) return { problem: PRESETS.terrain(), gridId: 0, isUntouched: true };
  return { problem: { ...saved, rules: upgraded(saved.rules), hasEdges: Boolean(saved.photo) }, gridId: 0 };
}

export async function loadPlay(): Promise<State> {
  const { now, kept } = (await loadSaved<Saved>("bestpath-play-2")) ?? { now: await loadFirst(), kept: [] };
  return { past: [], now, future: [], kept, tool: { name: "wall", value: 9, size: 1, pair: 0 } };
}

/** A file's content is left out, since the grid is stored and a file can be far larger. */
function storable(version: Version): Version {
  const { file } = version.problem;
  return {
    ...archived(version),
    problem: { ...version.problem, file: file && { ...file, content: undefined } },
  };
}

export function useSavedPlay({ now, kept }: State): void {
  const { problem, result } = now;
  const hardResult = result?.found?.isHard ? result : undefined;
  const saved = useMemo(
    (): Saved => ({ now: storable(now), kept: kept.map(storable) }),
    [problem, hardResult, kept],
  );
  // A large grid is slow to store, and a search reports many times a second.
  const delay = Math.min(2000, problem.grid.values.length / 2000) + (hardResult?.isRunning ? 250 : 0);
  useAutosave("bestpath-play-2", saved, { delay });
}
