/** Which part of the grid the board shows. */

import { useRef, useState } from "preact/hooks";
import { clamp, type Shape } from "../cells";
import type { Cell } from "../protocol";

export type Point = [x: number, y: number];

/** The size of a cell and the position of the grid's corner, in CSS pixels. */
export interface View {
  zoom: number;
  x: number;
  y: number;
}

export interface Viewport {
  view: View;
  /** Zooms by `factor` about `from`, and moves that point to `to`. */
  panAndZoom(from: Point, to: Point, factor?: number): void;
  showAll(): void;
}

const MARGIN = 18;
/** So many pixels of the grid always stay in view. */
const KEPT_IN_VIEW = 40;

export function cellUnder({ zoom, x, y }: View, point: Point): Cell {
  return [Math.floor((point[1] - y) / zoom), Math.floor((point[0] - x) / zoom)];
}

export function centreOf({ zoom, x, y }: View, [row, col]: Cell): Point {
  return [x + (col + 0.5) * zoom, y + (row + 0.5) * zoom];
}

/** The whole grid is shown until the user zooms or pans, and again whenever `gridId` changes. */
export function useViewport({ rows, cols }: Shape, gridId: number, size: Point): Viewport {
  const [chosen, setChosen] = useState<(View & { gridId: number }) | null>(null);
  const fit = clamp(Math.min((size[0] - 2 * MARGIN) / cols, (size[1] - 2 * MARGIN) / rows), 1e-4, 90);
  const view =
    chosen?.gridId === gridId
      ? chosen
      : { zoom: fit, x: (size[0] - cols * fit) / 2, y: (size[1] - rows * fit) / 2 };
  // Both fingers of a pinch can move between two renders, so the second one reads the view from a ref.
  const latest = useRef(view);
  latest.current = view;
  const panAndZoom = (from: Point, to: Point, factor = 1): void => {
    const old = latest.current;
    const zoom = clamp(old.zoom * factor, fit / 2, 120);
    const along = (axis: 0 | 1, origin: number, side: number): number =>
      clamp(
        to[axis] - ((from[axis] - origin) * zoom) / old.zoom,
        KEPT_IN_VIEW - side * zoom,
        size[axis] - KEPT_IN_VIEW,
      );
    latest.current = { zoom, x: along(0, old.x, cols), y: along(1, old.y, rows) };
    setChosen({ ...latest.current, gridId });
  };
  return { view, panAndZoom, showAll: () => setChosen(null) };
}
