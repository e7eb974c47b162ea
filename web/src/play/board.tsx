/** The canvas that shows the grid, with its legend and its readout. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { indexOf, isInside, isSameCell } from "../cells";
import { useSize } from "../hooks";
import { useTranslate } from "../language";
import type { Cell } from "../protocol";
import { Button } from "../widgets";
import { type Cursor, useGestures, ZOOM_STEP } from "./gestures";
import {
  CLEARANCE,
  closedLayer,
  type Field,
  fieldLayer,
  reachOf,
  scaleOf,
  valuesLayer,
  visitsLayer,
  WALL,
} from "./layers";
import { type Problem, valueAt } from "./problem";
import { abbreviated, draw, lineOf } from "./scene";
import type { Result } from "./search";
import type { Dispatch } from "./state";
import type { Tool } from "./strokes";
import { type Point, useViewport } from "./viewport";

interface Props {
  problem: Problem;
  gridId: number;
  result?: Result;
  field: Field | null;
  tool: Tool["name"];
  dispatch: Dispatch;
}

/** The most characters of a number in the legend. */
const LEGEND_WIDTH = 7;

export function Board({ problem, gridId, result, field, tool, dispatch }: Props): VNode {
  const t = useTranslate();
  const { grid, rules, photo, unpainted } = problem;
  const { paths, closed, found } = result ?? {};
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const viewport = useViewport(grid, gridId, size);
  const [pointed, setCursor] = useState<Cursor | null>(null);
  const cursor = pointed && isInside(grid, pointed.cell) ? pointed : null;
  const handlers = useGestures({ problem, tool, viewport, size, cursor, setCursor, dispatch });

  const scale = useMemo(() => scaleOf(grid), [grid]);
  const values = useMemo(
    () => valuesLayer({ grid, photo, unpainted }, scale),
    [grid, photo, unpainted, scale],
  );
  const clearance = useMemo(() => (closed?.length ? closedLayer(grid, closed) : null), [grid, closed]);
  const fieldImage = useMemo(() => field && fieldLayer(grid, field), [grid, field]);
  const isReached = useMemo(() => field && reachOf(grid, field)[1], [grid, field]);
  const lines = useMemo(() => paths?.map(lineOf) ?? [], [paths]);
  const visits = useMemo(
    () => (paths?.[0] && !lines[0] ? visitsLayer(grid, paths[0]) : null),
    [grid, paths, lines],
  );
  const totalAt = (index: number): number | undefined =>
    isReached?.(index) ? field?.totals[index] : undefined;

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    context?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const layers = [values, fieldImage, clearance, visits].filter((layer) => layer !== null);
    const scene = {
      problem,
      scale,
      layers,
      lines,
      routes: found?.routes ?? [],
      totalAt,
      cursor: cursor?.isShown ? cursor.cell : null,
    };
    if (context) draw(context, scene, viewport.view, size);
  });

  const middle: Point = [size[0] / 2, size[1] / 2];
  const readout = (cell: Cell): string => {
    const [value, total] = [valueAt(grid, cell), totalAt(indexOf(grid, cell))];
    const has = (cells: Cell[]): boolean => cells.some((other) => isSameCell(cell, other));
    const locks = (rules.keys ?? []).flatMap(([key, door], pair) => [
      has(key) && t(`key ${pair + 1}`, `${pair + 1}번 열쇠`),
      has(door) && t(`door ${pair + 1}`, `${pair + 1}번 문`),
    ]);
    const own = `${cell}: ${Number.isNaN(value) ? t("wall", "벽") : value}`;
    return [own, ...locks, total !== undefined && `${t("total", "점수")} ${total}`]
      .filter(Boolean)
      .join(" · ");
  };
  return (
    <div class="board">
      <canvas
        ref={canvas}
        width={Math.round(size[0] * devicePixelRatio)}
        height={Math.round(size[1] * devicePixelRatio)}
        tabIndex={0}
        data-tool={tool}
        aria-label={t(
          "The grid. The arrows move, Space uses the tool, and + and - zoom.",
          "격자. 화살표로 이동하고, 스페이스로 도구를 쓰고, +와 -로 확대하거나 축소합니다.",
        )}
        {...handlers}
      />
      <div class="row board-footer">
        <span class="quiet legend">
          {!photo && (
            <>
              {abbreviated(scale.low, LEGEND_WIDTH)}
              <i class="ramp" style={{ background: `linear-gradient(to right, ${scale.stops})` }} />
              {abbreviated(scale.high, LEGEND_WIDTH)}
            </>
          )}
          <i style={{ background: WALL }} />
          {t("wall", "벽")}
          {clearance && <i style={{ background: CLEARANCE }} />}
          {clearance && t("clearance", "간격")}
        </span>
        <span class="quiet readout" aria-live={cursor?.isShown ? "polite" : "off"}>
          {cursor ? readout(cursor.cell) : `${grid.rows} × ${grid.cols}`}
        </span>
        <span class="row zoom">
          <Button
            icon="minus"
            label={t("Zoom out", "축소")}
            onClick={() => viewport.panAndZoom(middle, middle, 1 / ZOOM_STEP)}
          />
          <Button
            icon="plus"
            label={t("Zoom in", "확대")}
            onClick={() => viewport.panAndZoom(middle, middle, ZOOM_STEP)}
          />
          <Button icon="fit" label={t("Show all", "전체 보기")} onClick={viewport.showAll} />
        </span>
      </div>
    </div>
  );
}
