/** The messages of crates/bestpath-web. Each is a JSON text followed by raw bytes. */

import type { Words } from "./language";

export type Cell = [row: number, col: number];
export type Bytes = Uint8Array<ArrayBuffer>;

/** The values are in row-major order, with NaN for a wall. */
export interface Grid {
  rows: number;
  cols: number;
  values: Float64Array<ArrayBuffer>;
}

/** The part of the solver's `RuleSpec` that the page uses. */
export interface RuleSpec {
  goal: string;
  moves: string;
  cost: string;
  start: string | Cell[];
  end: string | Cell[];
  turn_cost?: number;
  max_turn?: number;
  run?: string;
  cut_corners?: boolean;
  breaks?: number;
  clearance?: number;
  rise?: string;
  straighten?: boolean;
  keys?: [key: Cell[], door: Cell[]][];
}

export interface Question {
  rules: RuleSpec;
  alternatives?: [count: number, apart: number];
  seconds: number;
}

export type ReadingOption = [name: string, value: string];

export type ReadingCause =
  | {
      kind:
        | "ambiguous"
        | "noNumbers"
        | "severalBands"
        | "skippedBlanks"
        | "skippedImages"
        | "decimalCommas"
        | "luma";
    }
  | {
      kind:
        | "triangle"
        | "mazeGap"
        | "emptyFirstColumn"
        | "totals"
        | "skippedLabels"
        | "digits"
        | "turnedPhoto"
        | "scaleNotApplied";
    }
  | { kind: "raggedRow"; has: number; needs: number }
  | { kind: "notANumber"; word: string }
  | { kind: "unknownCharacter"; character: string }
  | { kind: "skippedLines"; first: number; last: number }
  | { kind: "mazeMark"; letter: string; count: number };

/** A reader's error, warning or note. Only the common ones have a cause, and the text is in English. */
interface Remark {
  line: number | null;
  cause: ReadingCause | null;
  hints: ReadingOption[];
  text: string;
}

/** Why something failed. The last three kinds arise in the page, and the others in the solver. */
export type Fault =
  | { kind: "clash"; key: string }
  | { kind: "detourPays" | "overflow" | "outOfMemory" }
  | { kind: "onWall"; role: "start" | "end"; cell: Cell }
  | { kind: "withinClearance"; role: "start" | "end" }
  | { kind: "infinite" | "inexact"; cell: Cell }
  | { kind: "tooManyCells"; rows: number; cols: number }
  | ({ kind: "unreadable" } & Remark)
  | { kind: "input" | "other"; text: string }
  | { kind: "tooManyBytes"; megabytes: number }
  | { kind: "brokenLink" | "newerLink" | "unknownLesson" };

/** A total is text, because it can have more digits than a number holds. */
export interface Route {
  total: string;
  length: number;
  line?: Cell[] | null;
  lineTotal?: number | null;
  broken?: Cell[] | null;
}

export interface Found {
  status: "optimal" | "bounded" | "no-path";
  method: string;
  bound: string | null;
  routes: Route[];
  hasField: boolean;
  isHard: boolean;
  mayBeRounded?: boolean;
}

export interface FileFacts {
  rows: number;
  cols: number;
  starts: Cell[];
  ends: Cell[];
  notes: Remark[];
  warnings: Remark[];
}

export interface CourseEntry {
  id: string;
  /** The three original problems also go by their numbers, as the others do. */
  alias: string | null;
  name: Words;
  sample: string;
  /** The contest's time limit. */
  seconds: number;
}

export interface Topic {
  title: Words;
  problems: CourseEntry[];
}

export interface Subject {
  problem: string;
  korean: boolean;
}

export interface Statement extends Record<"task" | "input" | "output" | "limits", string> {
  story: string[];
  method: string[];
}

export interface Diagram {
  rows: number;
  cols: number;
  labels: (string | null)[];
  walls: boolean[];
  starts: Cell[];
  ends: Cell[];
  headings: [first: Cell | null, last: Cell | null];
  paths: Cell[][];
}

type Entry = [table: number, row: number, col: number];

export interface Step {
  text: string;
  writes: [Entry, number | null][];
  reads: Entry[];
  queue: { front: [Entry, number][]; length: number } | null;
  keptFrom: number;
  walked: number;
  chessboard: boolean;
}

export interface Walkthrough {
  tables: string[];
  steps: Step[];
}

export interface Lesson {
  rows: number;
  cols: number;
  cases: number;
  answer: string;
  isProven: boolean;
  /** The case that is shown, with the usual white space. */
  firstCase: string;
  mayRevisit: boolean;
  diagram: Diagram | null;
  walkthrough: Walkthrough | null;
}

export interface Comments {
  comment: { status: "unfinished" | "stuck" | "beaten" | "best"; text: string } | null;
  objection: string | null;
}

export interface Report {
  verdict: Words;
  reason: Words;
  input: string;
  output: string;
  answer: string;
  diagrams: Diagram[];
  /** The cases that are too large for a diagram, as PNG files in base64. */
  pictures: string[];
  /** The path that the output describes. */
  path: Cell[];
  log?: string;
  shrunkFrom?: Cell | null;
  hint?: Words | null;
  purpose?: Words;
}

export interface JudgeProgress {
  stage: "testing" | "shrinking" | "hinting" | "done";
  passed: number;
  cases: number;
  report?: Report;
}

/** The judge asks for a run of the program. The bytes are its input. */
export interface RunRequest {
  stage: "run";
  seconds: number;
  mostOutput: number;
}

export interface Ending {
  seconds: number;
  timedOut: boolean;
  crash: string | null;
  log: string;
}

/** The request and the reply of each operation. */
export interface Operations {
  read: [{ options: ReadingOption[] }, FileFacts];
  grid: [{ rows: number; cols: number }, null];
  check: [Question, null];
  solve: [Question & { bound?: string | null }, Found];
  field: [Question, object];
  picture: [{ rules: RuleSpec; lengths: number[]; lines: Cell[][]; caption: string; svg: boolean }, object];
  course: [object, Topic[]];
  statement: [Subject, Statement];
  random: [{ problem: string; seed: number }, string];
  lesson: [Subject, Lesson];
  attempt: [Subject & { cells: Cell[]; next: Cell | null }, Comments];
  judge: [{ problem: string; seconds: number }, JudgeProgress | RunRequest];
  ran: [Ending, JudgeProgress | RunRequest];
  exercises: [{ problem: string }, string[]];
  grade: [{ problem: string; input: string }, Report | null];
}

export interface Request {
  json: string;
  bytes: Bytes;
}

export interface Reply {
  json: string;
  bytes: Bytes;
  isLast: boolean;
}
