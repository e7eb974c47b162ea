/** Small helpers for cells, which both tabs use. */

import type { Cell } from "./protocol";

export interface Shape {
  rows: number;
  cols: number;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

export function isSameCell(one: Cell, other: Cell | null | undefined): boolean {
  return one[0] === other?.[0] && one[1] === other[1];
}

export function isInside({ rows, cols }: Shape, [row, col]: Cell): boolean {
  return row >= 0 && col >= 0 && row < rows && col < cols;
}

export function indexOf({ cols }: Shape, [row, col]: Cell): number {
  return row * cols + col;
}

export function cellAt({ cols }: Shape, index: number): Cell {
  return [Math.floor(index / cols), index % cols];
}

const ARROWS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Moves a cursor by an arrow key, ten cells with Shift. Returns null for any other key. */
export function moveCursor([row, col]: Cell, event: KeyboardEvent, { rows, cols }: Shape): Cell | null {
  const step = ARROWS[event.key];
  const go = (at: number, by: number, side: number): number =>
    clamp(at + by * (event.shiftKey ? 10 : 1), 0, side - 1);
  return step ? [go(row, step[0], rows), go(col, step[1], cols)] : null;
}
