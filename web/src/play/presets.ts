/** Problems to start from. Each is the same every time. */

import type { Cell, Grid } from "../protocol";
import { type Problem, placesFor, withEdges } from "./problem";
import type { Rules } from "./rules";

type CellValue = (row: number, col: number) => number;

/** A pseudo-random number from 0 to 1. */
function hash(row: number, col: number, seed: number): number {
  let bits = Math.imul(row, 0x27d4eb2d) ^ Math.imul(col, 0x165667b1) ^ Math.imul(seed, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Four octaves of value noise, from 0 to 1. */
function hills(row: number, col: number, seed: number): number {
  const layer = (size: number): number => {
    const [y, x] = [Math.floor(row / size), Math.floor(col / size)];
    const mix = (a: number, b: number, t: number): number => a + (b - a) * t * t * (3 - 2 * t);
    const along = (y: number): number =>
      mix(hash(y, x, seed + size), hash(y, x + 1, seed + size), col / size - x);
    return mix(along(y), along(y + 1), row / size - y);
  };
  return (8 * layer(32) + 5 * layer(16) + 2 * layer(8) + layer(4)) / 16;
}

function make(rows: number, cols: number, valueAt: CellValue, rules: Partial<Rules> = {}): Problem {
  const values = Float64Array.from({ length: rows * cols }, (_, i) =>
    valueAt(Math.floor(i / cols), i % cols),
  );
  const grid: Grid = { rows, cols, values };
  const places = placesFor(grid, rules.moves ?? "4");
  return { grid, rules: { goal: "min", moves: "4", cost: "cells", ...places, ...rules } };
}

function terrain(): Problem {
  const cost: CellValue = (row, col) => {
    const height = hills(row, col, 7);
    return height < 0.3 ? Number.NaN : Math.round(1 + 260 * (height - 0.3) ** 2);
  };
  const { grid, rules } = make(140, 200, cost, { moves: "16", cost: "distance" });
  const inland = (row: number, col: number, by: number): Cell[] =>
    Number.isNaN(cost(row, col)) ? inland(row, col + by, by) : [[row, col]];
  return { grid, rules: { ...rules, start: inland(122, 12, 1), end: inland(16, 186, -1) } };
}

function maze(): Problem {
  const problem = make(35, 51, (row, col) => {
    const isGap =
      (row + col) % 2 === 1 && row > 0 && col > 0 && row < 34 && col < 50 && hash(row, col, 1) < 0.05;
    return isGap ? 1 : Number.NaN;
  });
  const { values, cols, rows } = problem.grid;
  const dig = (row: number, col: number): void => {
    values[row * cols + col] = 1;
    const directions = [
      [0, 1],
      [1, 0],
      [0, -1],
      [-1, 0],
    ] as [number, number][];
    directions.sort((a, b) => hash(row + a[0], col + a[1], 2) - hash(row + b[0], col + b[1], 2));
    for (const [down, right] of directions) {
      const [y, x] = [row + 2 * down, col + 2 * right];
      if (y > 0 && x > 0 && y < rows && x < cols && values[y * cols + x] !== 1) {
        values[(row + down) * cols + col + right] = 1;
        dig(y, x);
      }
    }
  };
  dig(1, 1);
  return { ...problem, rules: { ...problem.rules, start: [[1, 1]], end: [[33, 49]] } };
}

/** Each door's key lies off the way to it, so the path has to come back. */
function dungeon(): Problem {
  const plan = [
    "#########################",
    "#.....#.......#.........#",
    "#.S...#...b...#...###...#",
    "#.....#.......#...#c#...#",
    "#.....####.####...#.#...#",
    "#.....#.......#.........#",
    "#.....A.......B.........#",
    "#.....#.......#.........#",
    "###.###...#...######.####",
    "#.....#...#...#.........#",
    "#.###.#####.###..#####..#",
    "#.#a..#.......#..#...#..#",
    "#.#####.......#..C.E.#..#",
    "#.....#.......#..#####..#",
    "#########################",
  ];
  const find = (letter: string): Cell[] =>
    plan.flatMap((text, row) => (text.includes(letter) ? [[row, text.indexOf(letter)] as Cell] : []));
  const keys = [..."abc"].map((key): [Cell[], Cell[]] => [find(key), find(key.toUpperCase())]);
  const value: CellValue = (row, col) => (plan[row]?.[col] === "#" ? Number.NaN : 1);
  return make(15, 25, value, { cost: "steps", start: find("S"), end: find("E"), keys });
}

/** Balloons over hills. The seam is the line that could be cut out with the least visible change. */
function seam(): Problem {
  const [rows, cols] = [140, 200];
  // Each balloon has a row, a column and a radius.
  const balloons = [
    [30, 16, 19],
    [26, 72, 21],
    [34, 126, 23],
    [24, 184, 18],
    [84, -2, 16],
    [82, 204, 16],
    [78, 48, 22],
    [82, 104, 20],
    [76, 162, 25],
  ];
  // Each balloon alternates between one pair of these colours.
  const stripes = [
    [244, 162, 54],
    [255, 240, 205],
    [38, 128, 150],
    [235, 245, 240],
    [122, 84, 190],
    [250, 215, 110],
  ];
  const colour = (row: number, col: number): number[] => {
    for (const [index, [y = 0, x = 0, radius = 1]] of balloons.entries()) {
      const half = Math.sqrt(radius ** 2 - (row - y) ** 2) * (row > y ? 1 - (0.25 * (row - y)) / radius : 1);
      if (Math.abs(col - x) < half) {
        return stripes[2 * (index % 3) + (Math.floor(((col - x) / half + 1) * 3.5) % 2)] ?? [];
      } else if (Math.abs(col - x) < 3 && Math.abs(row - y - radius - 4) < 3) {
        return [110, 72, 44];
      }
    }
    const grain = 26 * hills(row * 3, col * 3, 3);
    return row > 112 + 22 * hills(0, col, 5)
      ? [58 + grain, 120 + grain, 78]
      : [130 + row / 2, 185 + row / 3, 238];
  };
  const photo = new Uint8ClampedArray(4 * rows * cols).fill(255);
  for (let i = 0; i < rows * cols; i++) photo.set(colour(Math.floor(i / cols), i % cols), 4 * i);
  return withEdges({ ...make(rows, cols, () => 0, { moves: "seam" }), photo });
}

export const PRESETS = {
  terrain,
  maze,
  dungeon,
  seam,
  numbers: (): Problem => make(9, 13, (row, col) => 1 + Math.floor(9 * hash(row, col, 4))),
  hard: (): Problem => make(36, 52, (row, col) => Math.floor(19 * hash(row, col, 5)) - 9, { goal: "max" }),
  blank: (): Problem =>
    make(30, 44, () => 1, { moves: "8", cost: "distance", start: [[15, 5]], end: [[15, 38]] }),
};
