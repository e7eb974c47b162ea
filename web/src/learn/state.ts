/** The state of the Learn tab. Only `reduce` changes it. */

import { isSameCell } from "../cells";
import type { Judging, Submission } from "../judge/submit";
import type { Cell, CourseEntry, Fault, Lesson, Subject } from "../protocol";

export type Mode = "watch" | "draw" | "code" | "paste";

/** An input, and how far the learner has come on it. */
export interface Work {
  /** Without a text, the input is the problem's sample. */
  text?: string;
  /** The case that `step` and `drawn` are about. */
  firstCase?: string;
  step?: number;
  drawn?: Cell[];
}

export interface Progress extends Work {
  /** Whether the learner wrote the text. Otherwise the page supplied it. */
  isOwn?: boolean;
  /** The learner's own input, after the page has replaced it. */
  replaced?: Work;
  code?: string;
  isAccepted?: boolean;
  /** How many of the inputs for other languages the learner has answered. */
  answered?: number;
}

/** The part that is kept across a reload. */
export interface Saved {
  problem: string;
  mode: Mode;
  progress: Record<string, Progress>;
}

export interface LessonQuestion extends Subject {
  text: string;
}

export interface State {
  saved: Saved;
  /** The latest lesson and the latest refusal. Each has its question, which may no longer be the current one. */
  solved?: { question: LessonQuestion; lesson: Lesson };
  refused?: { question: LessonQuestion; fault: Fault };
  /** A drag can pick cells faster than the solver checks them, so they wait here. */
  picks: Cell[];
  /** The cell that the drawn path may not go on to. */
  barred?: Cell;
  judging?: Judging;
}

export type Action =
  | { type: "problemChosen"; problem: string }
  | { type: "modeChosen"; mode: Mode }
  | { type: "inputTyped"; text: string }
  | { type: "inputReplaced"; problem: string; text: string }
  | { type: "inputRestored" }
  | { type: "lessonSolved"; question: LessonQuestion; lesson: Lesson }
  | { type: "lessonRefused"; question: LessonQuestion; fault: Fault }
  | { type: "stepChosen"; step: number }
  | { type: "cellPicked"; cell: Cell }
  | { type: "pickChecked"; cell: Cell; isAllowed: boolean }
  | { type: "pathShortened"; length: number }
  | { type: "codeTyped"; code: string }
  | { type: "codeSubmitted"; submission: Submission }
  | { type: "judgeAdvanced"; judging: Judging }
  | { type: "judgeStopped" }
  | { type: "exerciseReached"; problem: string; answered: number };

export type Dispatch = (action: Action) => void;

export function linkTo(problem: string): string {
  return `#learn=${problem}`;
}

export function isLinkTo({ id, alias }: CourseEntry, hash: string): boolean {
  return hash === linkTo(id) || hash === linkTo(alias ?? id);
}

export function progressOf({ saved }: State, problem = saved.problem): Progress {
  return saved.progress[problem] ?? {};
}

function withProgress(state: State, changes: Progress, problem = state.saved.problem): State {
  const progress = { ...state.saved.progress, [problem]: { ...progressOf(state, problem), ...changes } };
  return { ...state, saved: { ...state.saved, progress } };
}

function withoutPicks(state: State): State {
  return { ...state, picks: [], barred: undefined };
}

/** The work that would be lost if the input were replaced. */
function ownWork({ isOwn, text, firstCase, step, drawn }: Progress): Work | undefined {
  return isOwn && text?.trim() ? { text, firstCase, step, drawn } : undefined;
}

export function reduce(state: State, action: Action): State {
  const progress = progressOf(state);
  const { drawn = [] } = progress;
  switch (action.type) {
    case "problemChosen":
      return withoutPicks({ ...state, saved: { ...state.saved, problem: action.problem } });
    case "modeChosen":
      return withoutPicks({ ...state, saved: { ...state.saved, mode: action.mode } });
    case "inputTyped":
      return withProgress(state, { text: action.text, isOwn: true });
    case "inputReplaced": {
      const before = progressOf(state, action.problem);
      const replaced = ownWork(before) ?? before.replaced;
      return withProgress(state, { text: action.text, isOwn: false, replaced }, action.problem);
    }
    case "inputRestored":
      return withoutPicks(
        withProgress(state, { ...progress.replaced, isOwn: true, replaced: ownWork(progress) }),
      );
    case "lessonSolved": {
      const { question, lesson } = action;
      const { firstCase } = lesson;
      const before = progressOf(state, question.problem).firstCase ?? firstCase;
      const solved = { ...state, solved: { question, lesson } };
      return before === firstCase
        ? withProgress(solved, { firstCase }, question.problem)
        : withProgress(withoutPicks(solved), { firstCase, step: 0, drawn: [] }, question.problem);
    }
    case "lessonRefused":
      return { ...state, refused: { question: action.question, fault: action.fault } };
    case "stepChosen":
      return withProgress(state, { step: action.step });
    case "cellPicked":
      if (isSameCell(action.cell, state.picks.at(-1) ?? drawn.at(-1))) return state;
      return { ...state, picks: [...state.picks, [...action.cell]] };
    case "pickChecked": {
      if (action.cell !== state.picks[0]) return state;
      const checked = { ...state, picks: state.picks.slice(1), barred: undefined };
      if (isSameCell(action.cell, drawn.at(-1))) return checked;
      return action.isAllowed
        ? withProgress(checked, { drawn: [...drawn, action.cell] })
        : { ...checked, barred: action.cell };
    }
    case "pathShortened":
      return withoutPicks(withProgress(state, { drawn: drawn.slice(0, action.length) }));
    case "codeTyped":
      return withProgress(state, { code: action.code });
    case "codeSubmitted":
      return { ...state, judging: { submission: action.submission, isRunning: true } };
    case "judgeAdvanced": {
      const { judging } = action;
      if (judging.submission !== state.judging?.submission || !state.judging.isRunning) return state;
      const isAccepted = judging.progress?.stage === "done" && !judging.progress.report;
      return isAccepted
        ? withProgress({ ...state, judging }, { isAccepted }, judging.submission.problem)
        : { ...state, judging };
    }
    case "judgeStopped":
      return { ...state, judging: state.judging && { ...state.judging, isRunning: false } };
    case "exerciseReached":
      return withProgress(state, { answered: action.answered }, action.problem);
  }
}
