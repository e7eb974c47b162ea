/** The problem of the Play tab, and the edits that need no tool. */

import { cellAt, indexOf } from "../cells";
import type { Cell, FileFacts, Grid, ReadingOption } from "../protocol";
import { edgesOf, type Photo } from "./photo";
import { isSameRules, type Places, type Rules } from "./rules";

export interface Source extends Partial<Pick<FileFacts, "notes" | "warnings">> {
  name: string;
  options: ReadingOption[];
  /** The file can be read again with other options, but only until the page is reloaded. */
  content?: File;
}

export interface Problem {
  grid: Grid;
  rules: Rules;
  /** The file that the grid came from. A change to any value removes this. */
  file?: Source;
  /** The values before the first stroke, which the eraser brings back. */
  unpainted?: Grid["values"];
  /** It is shown in place of the values, except where those have been painted. */
  photo?: Photo;
  /** Whether the values are the photograph's edges. */
  hasEdges?: boolean;
  /** The start and the end from before the moves were changed to a seam or a ridge. */
  formerPlaces?: Places;
}

const SIDE_TO_SIDE: Partial<Record<Rules["moves"], Places>> = {
  seam: { start: "top", end: "bottom" },
  ridge: { start: "left", end: "right" },
};

export function valueAt(grid: Grid, cell: Cell): number {
  return grid.values[indexOf(grid, cell)] ?? Number.NaN;
}

/** The first and the last open cell, since a raster's corners are often walls. */
export function corners(grid: Grid): Places {
  const place = (index: number): Cell[] => [cellAt(grid, Math.max(0, index))];
  return {
    start: place(grid.values.findIndex(Number.isFinite)),
    end: place(grid.values.findLastIndex(Number.isFinite)),
  };
}

export function placesFor(grid: Grid, moves: Rules["moves"]): Places {
  return SIDE_TO_SIDE[moves] ?? corners(grid);
}

function isSameGrid(one: Grid, other: Grid): boolean {
  const isEqual = (value: number, index: number): boolean => Object.is(value, other.values[index]);
  return one === other || (one.rows === other.rows && one.cols === other.cols && one.values.every(isEqual));
}

/** Whether both have the same answer. */
export function isSameQuestion(one: Problem, other: Problem): boolean {
  return isSameRules(one.rules, other.rules) && isSameGrid(one.grid, other.grid);
}

/** A seam or a ridge runs from side to side. The start and the end that it replaces come back with any other moves. */
export function withRules(problem: Problem, changes: Partial<Rules>): Problem {
  const { grid, rules } = problem;
  const changed = { ...problem, rules: { ...rules, ...changes } };
  const [before, after] = [SIDE_TO_SIDE[rules.moves], SIDE_TO_SIDE[changed.rules.moves]];
  if (before === after || changes.start) return changed;
  const former = problem.formerPlaces ?? corners(grid);
  const own = (role: keyof Places): Places[typeof role] =>
    (rules[role] === before?.[role] ? former : rules)[role];
  const places = { start: own("start"), end: own("end") };
  return { ...changed, rules: { ...changed.rules, ...(after ?? places) }, formerPlaces: after && places };
}

/** Replaces all the values, and not just those under a stroke. */
export function withValues(problem: Problem, values: Grid["values"]): Problem {
  return { ...problem, grid: { ...problem.grid, values }, file: undefined, unpainted: undefined };
}

/** Takes the photograph's edges as the values. The walls stay. */
export function withEdges(problem: Problem): Problem {
  const { grid, photo } = problem;
  if (!photo) return problem;
  const values = edgesOf(photo, grid).map((edge, index) =>
    Number.isNaN(grid.values[index]) ? Number.NaN : edge,
  );
  return { ...withValues(problem, values), hasEdges: true };
}
