/** The state of the Play tab. Only `reduce` changes it. */

import type { Cell, Fault, ReadingOption } from "../protocol";
import type { Opened } from "./file";
import type { Field } from "./layers";
import { isSameQuestion, type Problem, placesFor, withRules } from "./problem";
import type { Rules } from "./rules";
import { NO_RESULT, type Result } from "./search";
import { type Tool, withStroke } from "./strokes";

/** One step of the history. */
export interface Version {
  problem: Problem;
  /** It stays the same while a grid is edited, and changes when another is opened. */
  gridId: number;
  /** The result of this very problem, once there is one. */
  result?: Result;
  /** Whether it is the page's first problem or a link's, with no work of the user's in it. */
  isUntouched?: boolean;
}

/** A file that is not open yet. */
export interface Reading {
  file: File;
  options: ReadingOption[];
}

export interface State {
  past: Version[];
  now: Version;
  future: Version[];
  /** Changes with the same gesture, such as one drag or one typed number, are undone together. */
  gesture?: Gesture;
  /** The user's own problems that links have replaced, the latest last. */
  kept: Version[];
  /** The latest result on this grid, whatever its problem. It stays in view until the current one is solved. */
  lastResult?: Result;
  field?: { problem: Problem; field: Field };
  tool: Tool;
  /** `replaces` is the problem that was shown when the file was chosen. A file is `opened` but waits if that has changed. */
  opening?: { reading: Reading; replaces: Problem; opened?: Opened; fault?: Fault };
  linkFault?: Fault;
}

export type Gesture = symbol;

export type Action =
  | { type: "toolChanged"; changes: Partial<Tool> }
  | { type: "stroked"; tool: Tool["name"]; from: Cell; to: Cell; gesture: Gesture }
  | { type: "gestureCancelled"; gesture: Gesture }
  | { type: "rulesChanged"; changes: Partial<Rules>; gesture?: Gesture }
  | { type: "problemEdited"; edit(problem: Problem): Problem }
  | { type: "undone" | "redone" }
  | { type: "presetChosen" | "linkOpened"; problem: Problem }
  | { type: "linkFailed"; fault: Fault }
  | { type: "keptRestored" | "keptDiscarded" }
  | { type: "fileChosen"; reading: Reading }
  | { type: "fileRead"; reading: Reading; opened: Opened }
  | { type: "fileFailed"; reading: Reading; fault: Fault }
  | { type: "fileAccepted" | "fileDismissed" }
  | { type: "searchAdvanced"; version: Version; result: Result }
  | { type: "searchStopped" | "searchContinued" }
  | { type: "fieldShown"; problem: Problem; field: Field | null };

export type Dispatch = (action: Action) => void;

const MAX_STEPS = 200;
const MAX_BYTES = 300e6;

/** A version as it is put aside. Only an NP-hard result is kept, since any other is quick to find again. */
export function archived({ result, ...version }: Version): Version {
  return result?.found?.isHard ? { ...version, result: { ...result, isRunning: false } } : version;
}

/** Drops the oldest steps beyond the limits. An array that several steps share is counted once. */
function trimmed(past: Version[]): Version[] {
  const bytes = (steps: Version[]): number =>
    [...new Set(steps.map((step) => step.problem.grid.values))].reduce(
      (sum, values) => sum + values.byteLength,
      0,
    );
  const kept = past.slice(-MAX_STEPS);
  while (kept.length > 1 && bytes(kept) > MAX_BYTES) kept.shift();
  return kept;
}

/** Shows another version. A fault of an earlier file or link goes out of view, but a file that is being read goes on. */
function showing(state: State, now: Version, history: Pick<State, "past" | "future" | "gesture">): State {
  const lastResult = now.gridId === state.now.gridId ? (state.now.result ?? state.lastResult) : undefined;
  const opening = state.opening?.fault ? undefined : state.opening;
  return { ...state, gesture: undefined, ...history, now, lastResult, opening, linkFault: undefined };
}

function pushed(state: State, now: Version, gesture?: Gesture): State {
  return showing(state, now, { past: trimmed([...state.past, archived(state.now)]), future: [], gesture });
}

function edited(state: State, problem: Problem, gesture?: Gesture): State {
  if (isSameQuestion(problem, state.now.problem) && problem.hasEdges === state.now.problem.hasEdges)
    return state;
  const [now, before] = [{ problem, gridId: state.now.gridId }, state.past.at(-1)];
  if (!before || !gesture || gesture !== state.gesture) return pushed(state, now, gesture);
  // A gesture that comes back to where it began leaves no step to undo.
  if (isSameQuestion(problem, before.problem))
    return showing(state, before, { past: state.past.slice(0, -1), future: [] });
  return showing(state, now, { past: state.past, future: [], gesture });
}

/** Opens a grid. If it is the one that is shown, that keeps its result and its zoom. */
function opened(state: State, version: Omit<Version, "gridId">): State {
  const { now, past, future } = state;
  if (isSameQuestion(version.problem, now.problem))
    return showing(state, { ...now, problem: version.problem }, { past, future });
  const gridId = 1 + Math.max(...[...past, now, ...future].map((step) => step.gridId));
  return pushed(state, { ...version, gridId });
}

/** A file's grid under the current rules. Reading the same file again in another way keeps the start and the end. */
function withFile(state: State, { starts, ends, ...problem }: Opened): State {
  const { rules, grid, file } = state.now.problem;
  const isAgain =
    file?.content === problem.file.content &&
    grid.rows === problem.grid.rows &&
    grid.cols === problem.grid.cols;
  const usual = placesFor(problem.grid, rules.moves);
  const places = {
    start: starts.length ? starts : usual.start,
    end: ends.length ? ends : usual.end,
    keys: undefined,
  };
  return {
    ...opened(state, { problem: { ...problem, rules: isAgain ? rules : { ...rules, ...places } } }),
    opening: undefined,
  };
}

function withResult(state: State, result: Result): State {
  return { ...state, now: { ...state.now, result } };
}

export function reduce(state: State, action: Action): State {
  const { past, now, future, kept, opening } = state;
  switch (action.type) {
    case "toolChanged":
      return { ...state, tool: { ...state.tool, ...action.changes } };
    case "stroked":
      return edited(
        state,
        withStroke(now.problem, { ...state.tool, name: action.tool }, action.from, action.to),
        action.gesture,
      );
    case "gestureCancelled":
      return action.gesture === state.gesture ? { ...reduce(state, { type: "undone" }), future: [] } : state;
    case "rulesChanged":
      return edited(state, withRules(now.problem, action.changes), action.gesture);
    case "problemEdited":
      return edited(state, action.edit(now.problem));
    case "undone": {
      const before = past.at(-1);
      return before
        ? showing(state, before, { past: past.slice(0, -1), future: [archived(now), ...future] })
        : state;
    }
    case "redone":
      return future[0]
        ? showing(state, future[0], { past: [...past, archived(now)], future: future.slice(1) })
        : state;
    case "presetChosen":
      return opened(state, { problem: action.problem });
    case "linkOpened": {
      if (isSameQuestion(action.problem, now.problem)) return { ...state, linkFault: undefined };
      const linked = opened(state, { problem: action.problem, isUntouched: true });
      return now.isUntouched ? linked : { ...linked, kept: [...kept, archived(now)] };
    }
    case "linkFailed":
      return { ...state, linkFault: action.fault };
    case "keptRestored": {
      const own = kept.at(-1);
      return own ? { ...opened(state, own), kept: kept.slice(0, -1) } : state;
    }
    case "keptDiscarded":
      return { ...state, kept: kept.slice(0, -1) };
    case "fileChosen":
      return { ...state, opening: { reading: action.reading, replaces: now.problem }, linkFault: undefined };
    case "fileRead":
      if (opening?.reading !== action.reading) return state;
      return opening.replaces === now.problem
        ? withFile(state, action.opened)
        : { ...state, opening: { ...opening, opened: action.opened } };
    case "fileFailed":
      return opening?.reading === action.reading
        ? { ...state, opening: { ...opening, fault: action.fault } }
        : state;
    case "fileAccepted":
      return opening?.opened ? withFile(state, opening.opened) : state;
    case "fileDismissed":
      return { ...state, opening: undefined };
    case "searchAdvanced": {
      const { version, result } = action;
      if (version.problem !== now.problem)
        return version.gridId === now.gridId ? { ...state, lastResult: result } : state;
      return now.result?.isRunning === false ? state : withResult(state, result);
    }
    case "searchStopped":
      return withResult(state, { ...(now.result ?? NO_RESULT), isRunning: false });
    case "searchContinued":
      return now.result?.found
        ? withResult(state, { ...now.result, isRunning: true })
        : { ...state, now: archived(now) };
    case "fieldShown":
      return { ...state, field: action.field ? { problem: action.problem, field: action.field } : undefined };
  }
}
