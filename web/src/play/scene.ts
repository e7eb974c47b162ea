/** Draws the board. */

import { clamp, type Shape } from "../cells";
import type { Cell, Route } from "../protocol";
import { normalize, ROUTES, type Scale, WALL } from "./layers";
import type { Problem } from "./problem";
import type { Place } from "./rules";
import { centreOf, type Point, type View } from "./viewport";

type Context = CanvasRenderingContext2D;

export interface Scene {
  problem: Problem;
  scale: Scale;
  layers: HTMLCanvasElement[];
  routes: Route[];
  /** The path of each route, unless it is too dense to draw. */
  lines: (Path2D | null)[];
  /** The total to show in a cell, in place of its value. */
  totalAt(index: number): number | undefined;
  cursor: Cell | null;
}

/** A path with more corners is slow to draw and unreadable as a line, so its cells are tinted instead. */
const MAX_CORNERS = 20_000;
/** Cells of at least this many pixels show their numbers. */
const MIN_LABEL_ZOOM = 22;
const LOCK_COLOURS = ["#b26a00", "#0a7fa3", "#b5309a", "#4d7c0f"];
const FONT = "ui-monospace, Menlo, Consolas, monospace";

export function lineOf(path: Uint32Array): Path2D | null {
  const line = new Path2D();
  const at = (i: number): number => path[i] ?? Number.NaN;
  for (let i = 0, corners = 0; i < path.length; i += 2) {
    if (at(i + 2) - at(i) === at(i) - at(i - 2) && at(i + 3) - at(i + 1) === at(i + 1) - at(i - 1)) continue;
    if (++corners > MAX_CORNERS) return null;
    line.lineTo(at(i + 1) + 0.5, at(i) + 0.5);
  }
  return line;
}

/** Where a place is marked: on each of its cells, or at the middle of its side. */
export function markersOf(place: Place, { rows, cols }: Shape, view: View): Point[] {
  if (typeof place !== "string") return place.map((cell) => centreOf(view, cell));
  const [{ x, y }, width, height] = [view, cols * view.zoom, rows * view.zoom];
  const sides: Record<typeof place, Point[]> = {
    top: [[x + width / 2, y]],
    bottom: [[x + width / 2, y + height]],
    left: [[x, y + height / 2]],
    right: [[x + width, y + height / 2]],
    any: [],
  };
  return sides[place];
}

/** A number in at most `width` characters, if it can be. If it is rounded for that, it begins with ≈. */
export function abbreviated(value: number, width: number): string {
  let text = String(value);
  for (let digits = width; digits > 0 && text.length > width; digits--) {
    const rounded = Number(value.toPrecision(digits));
    const [plain, scientific] = [String(rounded), rounded.toExponential().replace("+", "")];
    text = (rounded === value ? "" : "≈") + (plain.length <= scientific.length ? plain : scientific);
  }
  return text;
}

function setStroke(context: Context, colour: string, width: number): Context {
  return Object.assign(context, { strokeStyle: colour, lineWidth: width });
}

export function draw(context: Context, scene: Scene, view: View, size: Point): void {
  const { grid } = scene.problem;
  const { zoom, x, y } = view;
  context.clearRect(0, 0, ...size);
  context.imageSmoothingEnabled = zoom < 1;
  for (const layer of scene.layers) context.drawImage(layer, x, y, grid.cols * zoom, grid.rows * zoom);
  drawRoutes(context, scene, view);
  [context.textAlign, context.textBaseline] = ["center", "middle"];
  if (zoom >= MIN_LABEL_ZOOM) drawLabels(context, scene, view, size);
  drawMarkers(context, scene, view);
  if (scene.cursor) {
    const [side, [left, top]] = [Math.max(zoom, 10), centreOf(view, scene.cursor)];
    setStroke(context, "#fff", 5).strokeRect(left - side / 2, top - side / 2, side, side);
    setStroke(context, "#000", 2).strokeRect(left - side / 2, top - side / 2, side, side);
  }
}

function drawRoutes(context: Context, { routes, lines }: Scene, { zoom, x, y }: View): void {
  const width = clamp(zoom * 0.26, 3, 7);
  const stroke = (line: Path2D | null | undefined, colour: string, width: number): void => {
    if (!line) return;
    setStroke(context, "#fff", (width + 2.5) / zoom).stroke(line);
    setStroke(context, colour, width / zoom).stroke(line);
  };
  context.save();
  context.transform(zoom, 0, 0, zoom, x, y);
  context.lineCap = context.lineJoin = "round";
  // The best route is drawn last, so that it lies on top.
  for (const index of [...routes.keys()].reverse()) stroke(lines[index], ROUTES[index] ?? WALL, width);
  context.setLineDash([5 / zoom, 4 / zoom]);
  for (const { line } of routes) {
    const straight = line && lineOf(Uint32Array.from(line.flat()));
    if (straight) setStroke(context, "#000", 1.5 / zoom).stroke(straight);
  }
  context.restore();
}

/** Draws the start, the end, the keys and doors, and the walls that the best route breaks. */
function drawMarkers(context: Context, { problem: { grid, rules }, routes }: Scene, view: View): void {
  const mark = (place: Place, text: string, colour: string, side: number, isRound: boolean): void => {
    // On a labelled cell the marker moves into the corner, so that it does not cover the number.
    const offset = view.zoom >= 2 * MIN_LABEL_ZOOM && typeof place !== "string" ? view.zoom * 0.3 : 0;
    for (const [left, top] of markersOf(place, grid, view)) {
      context.beginPath();
      context.roundRect(
        left - offset - side / 2,
        top - offset - side / 2,
        side,
        side,
        isRound ? side / 2 : side / 6,
      );
      context.fillStyle = colour;
      context.fill();
      setStroke(context, "#fff", side / 10).stroke();
      [context.fillStyle, context.font] = ["#fff", `700 ${0.6 * side}px system-ui, sans-serif`];
      context.fillText(text, left - offset, top - offset + 1);
    }
  };
  const side = clamp(view.zoom, 14, 24);
  for (const [pair, [key, door]] of (rules.keys ?? []).entries()) {
    mark(door, String(pair + 1), LOCK_COLOURS[pair] ?? WALL, side, false);
    mark(key, String(pair + 1), LOCK_COLOURS[pair] ?? WALL, side, true);
  }
  mark(routes[0]?.broken ?? [], "×", ROUTES[0], side, false);
  mark(rules.end, "E", "#5b2a9d", 24, false);
  mark(rules.start, "S", "#13794a", 24, true);
}

/** Draws the numbers and the borders of the visible cells. */
function drawLabels(context: Context, scene: Scene, { zoom, x, y }: View, [width, height]: Point): void {
  const { rows, cols, values } = scene.problem.grid;
  const span = (origin: number, length: number, side: number): [number, number] => [
    Math.max(0, Math.floor(-origin / zoom)),
    Math.min(side, Math.ceil((length - origin) / zoom)),
  ];
  const [[top, bottom], [left, right]] = [span(y, height, rows), span(x, width, cols)];
  context.font = `600 ${Math.min(22, zoom * 0.42)}px ${FONT}`;
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++) {
      const [value = 0, total] = [values[row * cols + col], scene.totalAt(row * cols + col)];
      setStroke(context, "#0002", 1).strokeRect(x + col * zoom, y + row * zoom, zoom, zoom);
      const isWall = !Number.isFinite(value);
      // The same number in every open cell would only hide the path, and the legend has it.
      if (
        total === undefined &&
        scene.scale.low === scene.scale.high &&
        (isWall || value === scene.scale.low)
      )
        continue;
      const isDark =
        isWall || (total === undefined && scene.scale.low >= 0 && normalize(scene.scale, value) > 0.7);
      const text = [
        isWall ? "#" : abbreviated(total ?? value, Math.max(4, Math.floor(zoom / 9))),
        x + (col + 0.5) * zoom,
        y + (row + 0.53) * zoom,
        zoom - 4,
      ] as const;
      // An outline keeps a number readable over the path.
      [context.fillStyle, context.lineJoin] = [isDark ? "#fff" : WALL, "round"];
      setStroke(context, isDark ? "#1d203099" : "#fffd", 4).strokeText(...text);
      context.fillText(...text);
    }
  }
}
