/** Turns the board's pointer, touch and keyboard input into strokes, pans and zooms. */

import { useRef } from "preact/hooks";
import { clamp, isSameCell, moveCursor } from "../cells";
import type { Cell } from "../protocol";
import type { Problem } from "./problem";
import { markersOf } from "./scene";
import type { Dispatch, Gesture } from "./state";
import type { Tool } from "./strokes";
import { cellUnder, centreOf, type Point, type Viewport } from "./viewport";

/** The cell that the readout describes. Only the keyboard's cursor is drawn. */
export interface Cursor {
  cell: Cell;
  isShown: boolean;
}

interface Options {
  problem: Problem;
  tool: Tool["name"];
  viewport: Viewport;
  size: Point;
  cursor: Cursor | null;
  setCursor(cursor: Cursor): void;
  dispatch: Dispatch;
}

interface Handlers
  extends Record<`onPointer${"Down" | "Move" | "Up" | "Cancel"}`, (event: PointerEvent) => void> {
  onWheel(event: WheelEvent): void;
  onKeyDown(event: KeyboardEvent): void;
  onContextMenu(event: Event): void;
}

export const ZOOM_STEP = 1.5;
const GRAB_RADIUS = 18;

function distance(one: Point, other: Point): number {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

export function useGestures({
  problem,
  tool,
  viewport,
  size,
  cursor,
  setCursor,
  dispatch,
}: Options): Handlers {
  const { grid, rules } = problem;
  const { view, panAndZoom } = viewport;
  const pointers = useRef(new Map<number, Point>());
  const drag = useRef<{ tool: Tool["name"]; last: Cell; gesture: Gesture } | null>(null);

  /** The Move tool drags the start or the end if it begins on one, and otherwise pans. */
  const grabbed = (point: Point): Tool["name"] => {
    const isAt = (marker: Point): boolean => distance(marker, point) < Math.max(GRAB_RADIUS, view.zoom * 0.7);
    return (
      (["start", "end"] as const).find((role) => markersOf(rules[role], grid, view).some(isAt)) ?? "move"
    );
  };
  const onPointerDown = (event: PointerEvent): void => {
    const point: Point = [event.offsetX, event.offsetY];
    const [cell, gesture] = [cellUnder(view, point), Symbol()];
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    pointers.current.set(event.pointerId, point);
    setCursor({ cell, isShown: false });
    // A second finger makes this a pinch, so whatever the first finger painted is taken back.
    if (drag.current) dispatch({ type: "gestureCancelled", gesture: drag.current.gesture });
    const pans = event.button !== 0 || pointers.current.size > 1;
    drag.current = { tool: pans ? "move" : tool === "move" ? grabbed(point) : tool, last: cell, gesture };
    if (!pans) dispatch({ type: "stroked", tool, from: cell, to: cell, gesture });
  };
  const onPointerMove = (event: PointerEvent): void => {
    const point: Point = [event.offsetX, event.offsetY];
    const [cell, before, stroke] = [
      cellUnder(view, point),
      pointers.current.get(event.pointerId),
      drag.current,
    ];
    if (!isSameCell(cell, cursor?.cell)) setCursor({ cell, isShown: false });
    if (!before || !stroke) return;
    pointers.current.set(event.pointerId, point);
    const other = [...pointers.current].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const between = (one: Point): Point => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
      panAndZoom(
        between(before),
        between(point),
        (distance(point, other) || 1) / (distance(before, other) || 1),
      );
    } else if (stroke.tool === "move") {
      panAndZoom(before, point);
    } else if (!isSameCell(cell, stroke.last)) {
      dispatch({ type: "stroked", tool: stroke.tool, from: stroke.last, to: cell, gesture: stroke.gesture });
      stroke.last = cell;
    }
  };
  const onPointerUp = (event: PointerEvent): void => {
    pointers.current.delete(event.pointerId);
    if (pointers.current.size === 0) drag.current = null;
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const point: Point = [event.offsetX, event.offsetY];
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    panAndZoom(point, point, Math.exp(-clamp(pixels, -100, 100) / 400));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const before = cursor?.cell ?? [grid.rows >> 1, grid.cols >> 1];
    const moved = moveCursor(before, event, grid);
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    const usesTool = event.key === " " || event.key === "Enter";
    if (event.ctrlKey || event.metaKey || event.altKey || !(moved || factor || usesTool)) return;
    event.preventDefault();
    const cell = moved ?? before;
    const point = centreOf(view, cell);
    // Zooming about the cursor keeps it in view, and a cursor that is out of view is brought to the middle.
    const isInView = point.every((part, axis) => part >= 0 && part <= (size[axis] ?? 0));
    if (factor || !isInView) panAndZoom(point, isInView ? point : [size[0] / 2, size[1] / 2], factor);
    if (usesTool) dispatch({ type: "stroked", tool, from: cell, to: cell, gesture: Symbol() });
    setCursor({ cell, isShown: true });
  };
  // The right button pans.
  const onContextMenu = (event: Event): void => event.preventDefault();
  return {
    onPointerDown,
    onPointerMove,
    onPointerUp,
    onPointerCancel: onPointerUp,
    onWheel,
    onKeyDown,
    onContextMenu,
  };
}
