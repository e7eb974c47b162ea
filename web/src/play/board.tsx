/** The grid on the screen, under a pointer, two fingers or the keys. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button, moved, useSay } from "../parts";
import type { Cell } from "../protocol";
import type { Editor } from "./history";
import { type Field, fieldLayer, reachOf, scaleOf, valuesLayer, visitsLayer, WALL } from "./layers";
import { type Problem, paint, valueAt } from "./problem";
import { brief, draw, lineOf, markOf, type View } from "./scene";

export interface Tool {
  name: "pan" | "value" | "wall" | "start" | "end";
  value: number;
  size: number;
}

interface Props {
  problem: Problem;
  path: Uint32Array | null;
  field: Field | null;
  tool: Tool;
  editor: Editor;
}

type Point = [x: number, y: number];

interface Drag {
  does: Tool["name"];
  last: Cell;
  hasChanged: boolean;
  /** It began near a mark, and may yet be a tap beside that. */
  isGrip?: boolean;
}

const RIM = 18;
const GRIP = 18;

export function Board({ problem, path, field, tool, editor }: Props): VNode {
  const say = useSay();
  const { grid, photo } = problem;
  const { rows, cols } = grid;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState<Point>([1, 1]);
  /** With none, the whole grid is in view. */
  const [chosen, setChosen] = useState<(View & { shape: string }) | null>(null);
  const [cursor, setCursor] = useState<{ cell: Cell; isShown: boolean } | null>(null);
  const fingers = useRef(new Map<number, Point>());
  const drag = useRef<Drag | null>(null);

  const shape = `${rows}x${cols}`;
  const fit = Math.max(1e-4, Math.min((size[0] - 2 * RIM) / cols, (size[1] - 2 * RIM) / rows, 90));
  const view =
    chosen?.shape === shape
      ? chosen
      : { zoom: fit, x: (size[0] - cols * fit) / 2, y: (size[1] - rows * fit) / 2 };
  // Two fingers can move before the page is drawn again.
  const live = useRef(view);
  live.current = view;
  const isInside = ([row, col]: Cell): boolean => row >= 0 && col >= 0 && row < rows && col < cols;
  const at = cursor && isInside(cursor.cell) ? cursor : null;

  const scale = useMemo(() => scaleOf(grid), [grid]);
  const values = useMemo(() => valuesLayer(grid, scale, photo), [grid, scale, photo]);
  const spread = useMemo(() => field && fieldLayer(grid, field), [grid, field]);
  const isReached = useMemo(() => field && reachOf(grid, field)[1], [grid, field]);
  const line = useMemo(() => path && lineOf(path), [path]);
  const visits = useMemo(() => (path && !line ? visitsLayer(grid, path) : null), [grid, path, line]);
  const totalAt = (index: number): number | undefined =>
    isReached?.(index) ? field?.totals[index] : undefined;

  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      ([entry]) => entry && setSize([entry.contentRect.width, entry.contentRect.height]),
    );
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    pen?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const layers = [values, spread, visits].filter((layer) => layer !== null);
    if (pen)
      draw(pen, { problem, scale, layers, line, totalAt, cursor: at?.isShown ? at.cell : null }, view, size);
  });

  /** Zooms by `factor` about `from`, and moves that point to `to`. */
  const shift = (from: Point, to: Point, factor = 1): void => {
    const old = live.current;
    const zoom = Math.max(fit / 2, Math.min(120, old.zoom * factor));
    const along = (axis: 0 | 1, origin: number, side: number): number =>
      Math.max(
        40 - side * zoom,
        Math.min(size[axis] - 40, to[axis] - ((from[axis] - origin) * zoom) / old.zoom),
      );
    live.current = { zoom, x: along(0, old.x, cols), y: along(1, old.y, rows) };
    setChosen({ ...live.current, shape });
  };
  const middle: Point = [size[0] / 2, size[1] / 2];
  const cellAt = ([x, y]: Point): Cell => [
    Math.floor((y - view.y) / view.zoom),
    Math.floor((x - view.x) / view.zoom),
  ];

  const apply = (stroke: Drag, cell: Cell): void => {
    const now = editor.latest();
    if (stroke.does === "start" || stroke.does === "end") {
      if (
        !isInside(cell) ||
        !Number.isFinite(valueAt(now.grid, cell)) ||
        now.rules[stroke.does] === String(cell)
      )
        return;
      editor.change({ ...now, rules: { ...now.rules, [stroke.does]: String(cell) } }, stroke.hasChanged);
    } else if (stroke.does === "pan" || !(isInside(cell) || stroke.hasChanged)) {
      return;
    } else {
      // The first touch copies the values, so that undo finds the old ones.
      const painted = {
        rules: now.rules,
        grid: { rows, cols, values: stroke.hasChanged ? now.grid.values : now.grid.values.slice() },
      };
      paint(
        painted,
        stroke.hasChanged ? stroke.last : cell,
        cell,
        stroke.does === "wall" ? Number.NaN : tool.value,
        tool.size,
      );
      editor.change(painted, stroke.hasChanged);
    }
    [stroke.last, stroke.hasChanged] = [cell, true];
  };

  const down = (event: PointerEvent): void => {
    const point: Point = [event.offsetX, event.offsetY];
    canvas.current?.setPointerCapture(event.pointerId);
    fingers.current.set(event.pointerId, point);
    const isAt = (place: string): boolean => {
      const mark = markOf(place, grid, view);
      return (
        place === String(cellAt(point)) ||
        (mark !== null && Math.hypot(mark[0] - point[0], mark[1] - point[1]) < GRIP)
      );
    };
    const gripped = (["start", "end"] as const).find((end) => isAt(problem.rules[end]));
    const pans = event.button !== 0 || fingers.current.size > 1;
    // What the first of two fingers painted was not meant.
    if (pans && drag.current?.hasChanged) editor.undo();
    drag.current = {
      does: pans ? "pan" : (gripped ?? tool.name),
      last: cellAt(point),
      hasChanged: false,
      isGrip: !pans && Boolean(gripped),
    };
    if (!gripped) apply(drag.current, cellAt(point));
  };
  const move = (event: PointerEvent): void => {
    const [point, before] = [[event.offsetX, event.offsetY] as Point, fingers.current.get(event.pointerId)];
    if (String(cellAt(point)) !== String(cursor?.cell)) setCursor({ cell: cellAt(point), isShown: false });
    if (!before || !drag.current) return;
    fingers.current.set(event.pointerId, point);
    const other = [...fingers.current].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const between = (one: Point): Point => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
      const apart = (one: Point): number => Math.hypot(one[0] - other[0], one[1] - other[1]) || 1;
      shift(between(before), between(point), apart(point) / apart(before));
    } else if (drag.current.does === "pan") {
      shift(before, point);
    } else if (String(cellAt(point)) !== String(drag.current.last)) {
      apply(drag.current, cellAt(point));
    }
  };
  const up = (event: PointerEvent): void => {
    fingers.current.delete(event.pointerId);
    const stroke = drag.current;
    if (event.type === "pointerup" && stroke?.isGrip && !stroke.hasChanged) {
      apply({ ...stroke, does: tool.name }, stroke.last);
    }
    if (fingers.current.size === 0) drag.current = null;
  };
  const wheel = (event: WheelEvent): void => {
    event.preventDefault();
    const point: Point = [event.offsetX, event.offsetY];
    shift(
      point,
      point,
      Math.exp(-Math.max(-100, Math.min(100, event.deltaY * (event.deltaMode ? 30 : 1))) / 400),
    );
  };
  const press = (event: KeyboardEvent): void => {
    const cell = at?.cell ?? [rows >> 1, cols >> 1];
    const next = moved(cell, event, grid);
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (next) {
      const point: Point = [view.x + (next[1] + 0.5) * view.zoom, view.y + (next[0] + 0.5) * view.zoom];
      if (point.some((part, axis) => part < 0 || part > (size[axis] ?? 0))) shift(point, middle);
    } else if (event.key === " " || event.key === "Enter")
      apply({ does: tool.name, last: cell, hasChanged: false }, cell);
    else if (factor) shift(middle, middle, factor);
    else return;
    setCursor({ cell: next ?? cell, isShown: true });
    event.preventDefault();
  };

  const readout = (cell: Cell): string => {
    const [value, total] = [valueAt(grid, cell), totalAt(cell[0] * cols + cell[1])];
    const reached = total === undefined ? "" : ` · ${say("total", "점수")} ${brief(total)}`;
    return `${cell}: ${Number.isNaN(value) ? say("wall", "벽") : brief(value)}${reached}`;
  };
  return (
    <div class="board">
      <canvas
        ref={canvas}
        width={Math.round(size[0] * devicePixelRatio)}
        height={Math.round(size[1] * devicePixelRatio)}
        tabIndex={0}
        data-tool={tool.name}
        aria-label={say(
          "The grid. The arrows move, Space uses the tool, and + and - zoom.",
          "격자. 화살표로 이동하고, 스페이스로 도구를 쓰고, +와 -로 확대하거나 축소합니다.",
        )}
        onPointerDown={down}
        onPointerMove={move}
        onPointerUp={up}
        onPointerCancel={up}
        onWheel={wheel}
        onKeyDown={press}
      />
      <div class="row under">
        <span class="quiet key">
          {!photo && (
            <>
              {brief(scale.low)}
              <i class="ramp" style={{ background: `linear-gradient(to right, ${scale.stops})` }} />
              {brief(scale.high)}
              <i style={{ background: WALL }} />
              {say("wall", "벽")}
            </>
          )}
        </span>
        <span class="quiet readout" aria-live={at?.isShown ? "polite" : "off"}>
          {at ? readout(at.cell) : `${rows} × ${cols}`}
        </span>
        <Button icon="minus" label={say("Zoom out", "축소")} onClick={() => shift(middle, middle, 1 / 1.5)} />
        <Button icon="plus" label={say("Zoom in", "확대")} onClick={() => shift(middle, middle, 1.5)} />
        <Button icon="fit" label={say("Show all", "전체 보기")} onClick={() => setChosen(null)} />
      </div>
    </div>
  );
}
