/** The rules that the Play tab offers, and how they become the solver's `RuleSpec`. */

import * as v from "valibot";
import type { Cell, Question, RuleSpec } from "../protocol";

/** The time limit of an NP-hard search. */
const SEARCH_SECONDS = 60;
export const MAX_KEYS = 4;
export const DEFAULT_APART = 5;

export const GOALS = ["min", "max"] as const;
export const MOVES = ["4", "8", "16", "knight", "seam", "ridge", "sweep", "monotone", "dtw"] as const;
export const COSTS = ["cells", "entered", "distance", "bottleneck", "steps", "steepest"] as const;
export const SIDES = ["top", "bottom", "left", "right", "any"] as const;

export interface Range {
  least: number;
  most: number;
  isWhole?: boolean;
}

export const RANGES = {
  turn_cost: { least: 0, most: 1e15 },
  max_turn: { least: 0, most: 180 },
  shortest_run: { least: 1, most: 100, isWhole: true },
  longest_run: { least: 1, most: 100, isWhole: true },
  breaks: { least: 0, most: 1000, isWhole: true },
  clearance: { least: 0, most: 1000 },
  lowest_rise: { least: -1e15, most: 1e15 },
  highest_rise: { least: -1e15, most: 1e15 },
  alternatives: { least: 1, most: 4, isWhole: true },
  apart: { least: 0, most: 10_000 },
} satisfies Record<string, Range>;

export function isInRange(number: number, { least, most, isWhole }: Range): boolean {
  return number >= least && number <= most && (!isWhole || Number.isInteger(number));
}

function within(range: Range): v.OptionalSchema<v.GenericSchema<number>, undefined> {
  const isValid = (number: number): boolean => isInRange(number, range);
  return v.optional(v.pipe(v.number(), v.check(isValid)));
}

const Index = v.pipe(v.number(), v.integer(), v.minValue(0));
const Cells = v.array(v.strictTuple([Index, Index]) as v.GenericSchema<Cell>);
const Place = v.union([v.picklist(SIDES), v.pipe(Cells, v.nonEmpty())]);

/** Links and stored work have these keys. A rule that is left out is off. */
export const Rules = v.strictObject({
  goal: v.picklist(GOALS),
  moves: v.picklist(MOVES),
  cost: v.picklist(COSTS),
  start: Place,
  end: Place,
  turn_cost: v.optional(v.pipe(v.number(), v.finite())),
  max_turn: within(RANGES.max_turn),
  shortest_run: within(RANGES.shortest_run),
  longest_run: within(RANGES.longest_run),
  cut_corners: v.optional(v.literal(false)),
  breaks: within(RANGES.breaks),
  clearance: within(RANGES.clearance),
  lowest_rise: within(RANGES.lowest_rise),
  highest_rise: within(RANGES.highest_rise),
  keys: v.optional(v.pipe(v.array(v.strictTuple([Cells, Cells])), v.nonEmpty(), v.maxLength(MAX_KEYS))),
  straighten: v.optional(v.literal(true)),
  alternatives: within(RANGES.alternatives),
  apart: within(RANGES.apart),
});

export type Rules = v.InferOutput<typeof Rules>;
export type Place = Rules["start"];
export type Places = Pick<Rules, "start" | "end">;

/** The rules as the first release kept them, with each place as text. */
export interface FirstRules extends Pick<Rules, "goal" | "moves" | "cost"> {
  turnCost: number;
  start: string;
  end: string;
}

export function upgraded({ goal, moves, cost, turnCost, start, end }: FirstRules): Rules {
  const place = (text: string): Place => {
    const found = /^(\d{1,9}),(\d{1,9})$/.exec(text);
    return found ? [[Number(found[1]), Number(found[2])]] : (text as Place);
  };
  return { goal, moves, cost, start: place(start), end: place(end), turn_cost: turnCost || undefined };
}

/** The cells of a place. A side lists none. */
export function cellsOf(place: Place): Cell[] {
  return typeof place === "string" ? [] : place;
}

export function isSameRules(one: Rules, other: Rules): boolean {
  const keys = Object.keys(Rules.entries);
  return JSON.stringify(one, keys) === JSON.stringify(other, keys);
}

function range(low?: number, high?: number): string | undefined {
  return low === undefined && high === undefined ? undefined : `${low ?? ""}..${high ?? ""}`;
}

export function questionOf(rules: Rules): Question {
  const {
    shortest_run,
    longest_run,
    lowest_rise,
    highest_rise,
    alternatives = 1,
    apart = DEFAULT_APART,
    ...same
  } = rules;
  const spec: RuleSpec = {
    ...same,
    run: range(shortest_run, longest_run),
    rise: range(lowest_rise, highest_rise),
    // With any number of breaks, even 0, a path has state.
    breaks: same.breaks || undefined,
  };
  return {
    rules: spec,
    alternatives: alternatives > 1 ? [alternatives, apart] : undefined,
    seconds: SEARCH_SECONDS,
  };
}
