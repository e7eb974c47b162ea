/** Solves the current problem whenever it has no result, or its search is to go on. */

import { useLayoutEffect, useState } from "preact/hooks";
import { faultOf } from "../faults";
import type { Bytes, Fault, Found } from "../protocol";
import { type Answer, SolverClient, Stopped } from "../solver-client";
import { questionOf } from "./rules";
import type { Dispatch, Version } from "./state";

/** A row and a column for each cell. */
export type Path = Uint32Array<ArrayBuffer>;

export interface Result {
  found?: Found;
  fault?: Fault;
  /** The cells of each route that was found. */
  paths: Path[];
  /** For each cell, 1 if the clearance closes it. It is empty without a clearance. */
  closed: Bytes;
  milliseconds: number;
  isRunning: boolean;
  /** The total and the bound at each progress report of an NP-hard search. */
  samples: { milliseconds: number; total: number; bound: number }[];
}

export const NO_RESULT: Result = {
  paths: [],
  closed: new Uint8Array(),
  milliseconds: 0,
  isRunning: false,
  samples: [],
};

/** A solve that is no longer wanted may go on for this long. It often ends by then, so a drag keeps showing paths. */
const GRACE_MS = 500;

function advanced(
  before: Result,
  [found, bytes]: Answer<"solve">,
  milliseconds: number,
  isRunning: boolean,
): Result {
  let offset = 0;
  const paths = found.routes.map(({ length }) => {
    offset += 8 * length;
    return new Uint32Array(bytes.buffer, offset - 8 * length, 2 * length);
  });
  const sample = { milliseconds, total: Number(found.routes[0]?.total), bound: Number(found.bound) };
  const samples = isRunning || before.samples.length ? [...before.samples, sample] : [];
  return { found, paths, closed: bytes.subarray(offset), milliseconds, isRunning, samples };
}

class Search {
  #solver = new SolverClient();
  #wanted: Version | null = null;
  #isBusy = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(readonly dispatch: Dispatch) {}

  /** Solves the version's problem. If several arrive during a solve, only the latest is solved next. */
  async want(version: Version | null): Promise<void> {
    this.#wanted = version;
    if (this.#isBusy) {
      this.#timer ??= setTimeout(() => this.#solver.stop(), version ? GRACE_MS : 0);
      return;
    }
    this.#isBusy = true;
    for (let done = null; this.#wanted && done !== this.#wanted; ) {
      done = this.#wanted;
      await this.#solve(done);
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
    this.#isBusy = false;
  }

  async #solve(version: Version): Promise<void> {
    let { problem, result = NO_RESULT } = version;
    const began = performance.now() - result.milliseconds;
    const update = (answer: Answer<"solve">, isRunning: boolean): void => {
      result = advanced(result, answer, performance.now() - began, isRunning);
      this.dispatch({ type: "searchAdvanced", version, result });
      if (isRunning && this.#wanted !== version) this.#solver.stop();
    };
    const question = { ...questionOf(problem.rules), bound: result.found?.bound };
    const knownPath = result.paths[0] && new Uint8Array(result.paths[0].slice().buffer);
    try {
      const solver = this.#solver.withGrid(problem.grid);
      update(await solver.request("solve", question, knownPath, (answer) => update(answer, true)), false);
    } catch (error) {
      if (error instanceof Stopped) return;
      this.dispatch({
        type: "searchAdvanced",
        version,
        result: { ...result, isRunning: false, fault: faultOf(error) },
      });
    }
  }
}

export function useSearch(now: Version, isOn: boolean, dispatch: Dispatch): void {
  const [search] = useState(() => new Search(dispatch));
  const isWanted = isOn && now.result?.isRunning !== false;
  // A search's own reports change the version too, and must not start it again.
  useLayoutEffect(() => void search.want(isWanted ? now : null), [search, now.problem, isWanted]);
}
