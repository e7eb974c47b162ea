/** A grid and a path as text. */

import type { Grid } from "../protocol";
import { valueAt } from "./problem";

function formatValue(value: number): string {
  if (Number.isNaN(value)) return "nan";
  return Number.isFinite(value) ? String(value) : value > 0 ? "inf" : "-inf";
}

function rowOf({ cols, values }: Grid, row: number, separator: string): string {
  return Array.from(values.subarray(row * cols, (row + 1) * cols), formatValue).join(separator);
}

export function lines(grid: Grid, separator: string): string[] {
  return Array.from({ length: grid.rows }, (_, row) => rowOf(grid, row, separator));
}

/** Joins `count` lines, and yields every 30 ms so that the page stays responsive. */
async function joinLines(count: number, line: (index: number) => string): Promise<string> {
  const parts: string[] = [];
  for (let pause = performance.now() + 30; parts.length < count; ) {
    parts.push(`${line(parts.length)}\n`);
    if (performance.now() > pause) {
      await new Promise((resume) => setTimeout(resume));
      pause = performance.now() + 30;
    }
  }
  return parts.join("");
}

export function gridFile(grid: Grid): Promise<string> {
  return joinLines(grid.rows, (row) => rowOf(grid, row, ", "));
}

/** The path as `solve --format csv` prints it. */
export async function pathFile(grid: Grid, path: Uint32Array): Promise<string> {
  const line = (index: number): string => {
    const [row = 0, col = 0] = path.subarray(2 * index, 2 * index + 2);
    return `${row},${col},${formatValue(valueAt(grid, [row, col]))}`;
  };
  return `row,col,value\n${await joinLines(path.length / 2, line)}`;
}
