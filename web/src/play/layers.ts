/** Images with a pixel for each cell: the values, the clearance, a field and a dense path. */

import { clamp } from "../cells";
import type { Grid } from "../protocol";
import type { Problem } from "./problem";

const SEQUENTIAL = ["#fbf6e6", "#cfe3b4", "#7cbfa9", "#3f8aa3", "#2d5286"];
const DIVERGING = ["#c9802f", "#ecc893", "#f7f4ec", "#a3cbdc", "#3b86b0"];
export const WALL = "#22252d";
export const CLEARANCE = "#8d5a3a";
/** The colour of each route, the best first. */
export const ROUTES = ["#d61f55", "#1566b8", "#d97a00", "#7a3fc4"] as const;
const LEVELS = 256;

export interface Scale {
  low: number;
  high: number;
  stops: string[];
}

/** Chooses the colour scale. A large grid is sampled, and its outliers are left out. */
export function scaleOf({ values }: Grid): Scale {
  const stride = values.length > 50_000 ? Math.ceil(values.length / 20_000) | 1 : 1;
  const sample = Float64Array.from(
    { length: Math.ceil(values.length / stride) },
    (_, i) => values[i * stride] ?? 0,
  );
  const sorted = sample.filter(Number.isFinite).sort();
  const cut = stride > 1 ? Math.floor(sorted.length / 200) : 0;
  const [low = 0, high = 0] = [sorted[cut], sorted.at(-1 - cut)];
  const most = Math.max(-low, high);
  return low < 0 && high > 0
    ? { low: -most, high: most, stops: DIVERGING }
    : { low, high, stops: SEQUENTIAL };
}

export function normalize({ low, high }: Scale, value: number): number {
  return high > low ? clamp((value - low) / (high - low), 0, 1) : 0;
}

/** Mixes two colours into one little-endian RGBA pixel. */
function pixel(colour: string, other = colour, fraction = 0, opacity = 255): number {
  const part = (text: string, i: number): number => Number.parseInt(text.slice(1 + 2 * i, 3 + 2 * i), 16);
  const mixed = (i: number): number =>
    Math.round(part(colour, i) * (1 - fraction) + part(other, i) * fraction) << (8 * i);
  return mixed(0) | mixed(1) | mixed(2) | (opacity << 24);
}

function ramp(stops: string[], opacity: (level: number) => number): Uint32Array {
  return Uint32Array.from({ length: LEVELS }, (_, level) => {
    const at = (level / LEVELS) * (stops.length - 1);
    return pixel(stops[Math.floor(at)] ?? WALL, stops[Math.floor(at) + 1], at % 1, opacity(level));
  });
}

function colourOf(palette: Uint32Array, scale: Scale, value: number): number {
  return palette[(normalize(scale, value) * (LEVELS - 1)) | 0] as number;
}

function image({ rows, cols }: Grid, fill: (pixels: Uint32Array) => void): HTMLCanvasElement {
  const data = new ImageData(cols, rows);
  fill(new Uint32Array(data.data.buffer));
  const canvas = Object.assign(document.createElement("canvas"), { width: cols, height: rows });
  canvas.getContext("2d")?.putImageData(data, 0, 0);
  return canvas;
}

export function valuesLayer(
  { grid, photo, unpainted = grid.values }: Pick<Problem, "grid" | "photo" | "unpainted">,
  scale: Scale,
): HTMLCanvasElement {
  const [palette, wall, { values }] = [ramp(scale.stops, () => 255), pixel(WALL), grid];
  return image(grid, (pixels) => {
    if (photo) pixels.set(new Uint32Array(photo.buffer));
    for (let i = 0; i < values.length; i++) {
      const value = values[i] as number;
      if (!Number.isFinite(value)) pixels[i] = wall;
      else if (!photo || value !== unpainted[i]) pixels[i] = colourOf(palette, scale, value);
    }
  });
}

export function closedLayer(grid: Grid, closed: Uint8Array): HTMLCanvasElement {
  const tint = pixel(CLEARANCE, CLEARANCE, 0, 150);
  return image(grid, (pixels) => {
    for (let i = 0; i < closed.length; i++) if (closed[i]) pixels[i] = tint;
  });
}

export function visitsLayer(grid: Grid, path: Uint32Array): HTMLCanvasElement {
  const tint = pixel(ROUTES[0], ROUTES[0], 0, 150);
  return image(grid, (pixels) => {
    for (let i = 0; i < path.length; i += 2)
      pixels[(path[i] as number) * grid.cols + (path[i + 1] as number)] = tint;
  });
}

/** The best total to each cell, and how far the animation has come, from 0 to 1. */
export interface Field {
  totals: Float64Array;
  /** The order in which the method settles the cells. */
  order: "rising" | "falling" | "rows" | "cols";
  progress: number;
}

/** The colour scale of a field, and a test of whether the animation has reached a cell. */
export function reachOf(grid: Grid, { totals, order, progress }: Field): [Scale, (index: number) => boolean] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < totals.length; i++) {
    const total = totals[i] as number;
    if (total < low) low = total;
    if (total > high) high = total;
  }
  const scale = { low, high, stops: ["#ffd75e", "#f2884b", "#a650b5", "#4636a8"] };
  const reachedAt = {
    rising: (index: number): number => normalize(scale, totals[index] as number),
    falling: (index: number): number => 1 - normalize(scale, totals[index] as number),
    rows: (index: number): number => index / totals.length,
    cols: (index: number): number => (index % grid.cols) / grid.cols,
  }[order];
  return [scale, (index) => !Number.isNaN(totals[index]) && reachedAt(index) <= progress];
}

/** Bands of strong and weak colour make contours, which can be read without the colours. */
export function fieldLayer(grid: Grid, field: Field): HTMLCanvasElement {
  const [scale, isReached] = reachOf(grid, field);
  const palette = ramp(scale.stops, (level) => (level & 8 ? 225 : 170));
  return image(grid, (pixels) => {
    for (let i = 0; i < pixels.length; i++) {
      if (isReached(i)) pixels[i] = colourOf(palette, scale, field.totals[i] as number);
    }
  });
}
