/** What each tool does to a problem. A stroke that changes nothing returns the very same problem. */

import { cellAt, indexOf, isInside, isSameCell, type Shape } from "../cells";
import type { Cell } from "../protocol";
import { type Problem, valueAt, withRules } from "./problem";
import { cellsOf, isSameRules, type Rules } from "./rules";

export interface Tool {
  name: "wall" | "value" | "erase" | "start" | "end" | "move" | "key" | "door";
  value: number;
  size: number;
  /** Which pair of a key and a door is placed, from 0. */
  pair: number;
}

type Keys = NonNullable<Rules["keys"]>;

/** The value of a wall that is opened. */
const OPEN = 1;

/** The cells of a line, each of which shares an edge with the one before. No diagonal step can slip through them. */
function lineBetween(from: Cell, to: Cell): Cell[] {
  const [down, right] = [Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])];
  const cells = [from];
  for (let rows = 0, cols = 0; rows < down || cols < right; ) {
    if ((2 * rows + 1) * right < (2 * cols + 1) * down) rows++;
    else cols++;
    cells.push([from[0] + rows * Math.sign(to[0] - from[0]), from[1] + cols * Math.sign(to[1] - from[1])]);
  }
  return cells;
}

/** The indexes of the cells that a square brush covers along a line. Either end may be off the grid. */
function covered(shape: Shape, from: Cell, to: Cell, size: number): Set<number> {
  const [indexes, reach] = [new Set<number>(), size >> 1];
  for (const [y, x] of lineBetween(from, to)) {
    for (let row = Math.max(0, y - reach); row <= Math.min(shape.rows - 1, y + reach); row++) {
      for (let col = Math.max(0, x - reach); col <= Math.min(shape.cols - 1, x + reach); col++) {
        indexes.add(row * shape.cols + col);
      }
    }
  }
  return indexes;
}

function painted(problem: Problem, indexes: Iterable<number>, valueFor: (index: number) => number): Problem {
  const { grid, unpainted = grid.values } = problem;
  const changed = [...indexes].filter((index) => !Object.is(valueFor(index), grid.values[index]));
  if (!changed.length) return problem;
  const values = grid.values.slice();
  for (const index of changed) values[index] = valueFor(index);
  return { ...problem, grid: { ...grid, values }, file: undefined, unpainted };
}

export function withOpenCells(problem: Problem, cells: Iterable<number>): Problem {
  return painted(
    problem,
    [...cells].filter((index) => !Number.isFinite(problem.grid.values[index])),
    () => OPEN,
  );
}

function withKeys(problem: Problem, keys: Keys): Problem {
  const used = keys.slice(0, 1 + keys.findLastIndex(([key, door]) => key.length + door.length > 0));
  const changed = withRules(problem, { keys: used.length ? used : undefined });
  return isSameRules(changed.rules, problem.rules) ? problem : changed;
}

/** The keys and doors, without those on these cells. */
function keysOutside({ grid, rules }: Problem, indexes: Set<number>): Keys {
  const kept = (cells: Cell[]): Cell[] => cells.filter((cell) => !indexes.has(indexOf(grid, cell)));
  return (rules.keys ?? []).map(([key, door]) => [kept(key), kept(door)]);
}

/** A key has one cell, and a door any number. Either opens a wall that it is put on. */
function withLock(problem: Problem, { name, pair }: Tool, from: Cell, to: Cell): Problem {
  const { grid, rules } = problem;
  const indexes = covered(grid, name === "key" ? to : from, to, 1);
  const [ownKey = [], ownDoor = []] = rules.keys?.[pair] ?? [];
  for (const cell of name === "key" ? ownKey : ownDoor) indexes.delete(indexOf(grid, cell));
  if (!indexes.size) return problem;
  const [keys, cells] = [keysOutside(problem, indexes), [...indexes].map((index) => cellAt(grid, index))];
  while (keys.length <= pair) keys.push([[], []]);
  const placed: Keys = keys.map(([key, door], index) => {
    if (index !== pair) return [key, door];
    return name === "key" ? [cells, door] : [key, [...door, ...cells]];
  });
  return withOpenCells(withKeys(problem, placed), indexes);
}

export function withStroke(problem: Problem, tool: Tool, from: Cell, to: Cell): Problem {
  const { grid, rules, unpainted = grid.values } = problem;
  switch (tool.name) {
    case "move":
      return problem;
    case "start":
    case "end": {
      const cells = cellsOf(rules[tool.name]);
      const isNew = cells.length !== 1 || !isSameCell(to, cells[0]);
      return isNew && isInside(grid, to) && Number.isFinite(valueAt(grid, to))
        ? withRules(problem, { [tool.name]: [to] })
        : problem;
    }
    case "key":
    case "door":
      return withLock(problem, tool, from, to);
    case "value":
      return painted(problem, covered(grid, from, to, tool.size), () => tool.value);
    case "wall": {
      const indexes = covered(grid, from, to, tool.size);
      for (const cell of [rules.start, rules.end].flatMap(cellsOf)) indexes.delete(indexOf(grid, cell));
      return painted(withKeys(problem, keysOutside(problem, indexes)), indexes, () => Number.NaN);
    }
    case "erase": {
      const indexes = covered(grid, from, to, tool.size);
      const before = (index: number): number =>
        Number.isFinite(unpainted[index]) ? (unpainted[index] as number) : OPEN;
      return painted(withKeys(problem, keysOutside(problem, indexes)), indexes, before);
    }
  }
}
