/** Draws the board. */

import type { Cell, Grid } from "../protocol";
import { PATH, type Scale, shareOf, WALL } from "./layers";
import { cellOf, type Problem } from "./problem";

/** A cell's size, and where the grid's corner is, in pixels of the page. */
export interface View {
  zoom: number;
  x: number;
  y: number;
}

export interface Scene {
  problem: Problem;
  scale: Scale;
  layers: HTMLCanvasElement[];
  line: Path2D | null;
  /** The total to show in a cell, in place of its value. */
  totalAt?(index: number): number | undefined;
  cursor: Cell | null;
}

/** A line with more corners would be slow to draw, and a blot. */
const MOST_CORNERS = 20_000;
const LABELLED = 22;
const FONT = "ui-monospace, Menlo, Consolas, monospace";

export function lineOf(path: Uint32Array): Path2D | null {
  const line = new Path2D();
  const at = (i: number): number => path[i] ?? Number.NaN;
  for (let i = 0, corners = 0; i < path.length; i += 2) {
    if (at(i + 2) - at(i) === at(i) - at(i - 2) && at(i + 3) - at(i + 1) === at(i + 1) - at(i - 1)) continue;
    if (++corners > MOST_CORNERS) return null;
    line.lineTo(at(i + 1) + 0.5, at(i) + 0.5);
  }
  return line;
}

/** Where a start's or an end's mark is: on its cell, or at the middle of its side. */
export function markOf(place: string, { rows, cols }: Grid, { zoom, x, y }: View): [number, number] | null {
  const [cell, width, height] = [cellOf(place), cols * zoom, rows * zoom];
  if (cell) return [x + (cell[1] + 0.5) * zoom, y + (cell[0] + 0.5) * zoom];
  const sides: Record<string, [number, number]> = {
    top: [x + width / 2, y],
    bottom: [x + width / 2, y + height],
    left: [x, y + height / 2],
    right: [x + width, y + height / 2],
  };
  return sides[place] ?? null;
}

export function draw(pen: CanvasRenderingContext2D, scene: Scene, view: View, size: [number, number]): void {
  const { grid, rules } = scene.problem;
  const { zoom, x, y } = view;
  pen.clearRect(0, 0, ...size);
  pen.imageSmoothingEnabled = zoom < 1;
  for (const layer of scene.layers) pen.drawImage(layer, x, y, grid.cols * zoom, grid.rows * zoom);
  if (scene.line) {
    pen.save();
    pen.transform(zoom, 0, 0, zoom, x, y);
    pen.lineCap = pen.lineJoin = "round";
    const width = Math.max(3, Math.min(7, zoom * 0.26));
    for (const [colour, rim] of [
      ["#fff", 2.5],
      [PATH, 0],
    ] as const) {
      [pen.strokeStyle, pen.lineWidth] = [colour, (width + rim) / zoom];
      pen.stroke(scene.line);
    }
    pen.restore();
  }
  [pen.textAlign, pen.textBaseline] = ["center", "middle"];
  if (zoom >= LABELLED) label(pen, scene, view, size);

  for (const [place, letter] of [
    [rules.end, "E"],
    [rules.start, "S"],
  ] as const) {
    const [left, top] = markOf(place, grid, view) ?? [Number.NaN, Number.NaN];
    // On a labelled cell the mark moves into the corner, off the number.
    const aside = zoom >= 2 * LABELLED && cellOf(place) ? zoom * 0.3 : 0;
    pen.beginPath();
    pen.roundRect(left - aside - 12, top - aside - 12, 24, 24, letter === "S" ? 12 : 4);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [letter === "S" ? "#13794a" : "#5b2a9d", "#fff", 2.5];
    pen.fill();
    pen.stroke();
    [pen.fillStyle, pen.font] = ["#fff", "700 14px system-ui, sans-serif"];
    pen.fillText(letter, left - aside, top - aside + 1);
  }
  if (scene.cursor) {
    const side = Math.max(zoom, 10);
    const [left, top] = [
      x + (scene.cursor[1] + 0.5) * zoom - side / 2,
      y + (scene.cursor[0] + 0.5) * zoom - side / 2,
    ];
    for (const [colour, width] of [
      ["#fff", 5],
      ["#000", 2],
    ] as const) {
      [pen.strokeStyle, pen.lineWidth] = [colour, width];
      pen.strokeRect(left, top, side, side);
    }
  }
}

export function brief(value: number): string {
  return Number.isInteger(value) && Math.abs(value) < 1e6
    ? String(value)
    : String(Number(value.toPrecision(3)));
}

/** The numbers and the edges of the cells in sight. */
function label(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  { zoom, x, y }: View,
  [width, height]: [number, number],
): void {
  const { rows, cols, values } = scene.problem.grid;
  const span = (origin: number, room: number, side: number): [number, number] => [
    Math.max(0, Math.floor(-origin / zoom)),
    Math.min(side, Math.ceil((room - origin) / zoom)),
  ];
  const [[top, bottom], [left, right]] = [span(y, height, rows), span(x, width, cols)];
  pen.font = `600 ${Math.min(22, zoom * 0.42)}px ${FONT}`;
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++) {
      const [value = 0, total] = [values[row * cols + col], scene.totalAt?.(row * cols + col)];
      [pen.strokeStyle, pen.lineWidth] = ["#0002", 1];
      pen.strokeRect(x + col * zoom, y + row * zoom, zoom, zoom);
      const isWall = !Number.isFinite(value);
      const isDark =
        isWall || (total === undefined && scene.scale.low >= 0 && shareOf(scene.scale, value) > 0.7);
      const text = [
        isWall ? "#" : brief(total ?? value),
        x + (col + 0.5) * zoom,
        y + (row + 0.53) * zoom,
        zoom - 4,
      ] as const;
      // A rim keeps a number clear of the path under it.
      [pen.strokeStyle, pen.fillStyle, pen.lineWidth, pen.lineJoin] = [
        isDark ? "#1d203099" : "#fffd",
        isDark ? "#fff" : WALL,
        4,
        "round",
      ];
      pen.strokeText(...text);
      pen.fillText(...text);
    }
  }
}
