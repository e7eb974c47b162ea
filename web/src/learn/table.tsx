/** The tables of a lesson, with paths over them, and the key to their colours. */

import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { cellAt, clamp, indexOf, isInside, moveCursor } from "../cells";
import { useSize } from "../hooks";
import { useTranslate, type Words } from "../language";
import type { Cell, Diagram } from "../protocol";

/** Lengths in the units of a table's picture. */
const HEIGHT = 48;
const MARGIN = 18;
/** The room that a table's caption and the gap to the next table take, in pixels. */
const [CAPTION, GAP] = [38, 12];
const ARROWS: Record<string, string> = { "-1,0": "↑", "1,0": "↓", "0,-1": "←", "0,1": "→" };

export interface Line {
  cells: Cell[];
  /** A second path is dashed, so that the two differ by more than colour. */
  isSecond?: boolean;
}

interface Props {
  diagram: Diagram;
  title: string;
  cellWidth: number;
  /** Without this, the table is the grid itself, with its start and its end marked. */
  labelOf?(cell: Cell): string;
  classesOf?(cell: Cell): string;
  lines?: Line[];
  onPick?(cell: Cell, isDragged: boolean): void;
}

/** A width that fits the longest of these labels, and the grid's own. */
export function cellWidthFor({ labels }: Diagram, others: (number | null)[] = []): number {
  const longest = [...labels, ...others].reduce(
    (most: number, label) => Math.max(most, String(label ?? "").length),
    0,
  );
  return Math.max(HEIGHT, 24 + 9 * longest);
}

export function bestLines({ paths }: Diagram): Line[] {
  return paths.map((cells, goal) => ({ cells, isSecond: goal > 0 }));
}

function sizeOf({ rows, cols }: Diagram, cellWidth: number): [across: number, down: number] {
  return [cols * cellWidth + MARGIN + 2, rows * HEIGHT + MARGIN + 2];
}

function Endpoints({ diagram, cellWidth }: Pick<Props, "diagram" | "cellWidth">): VNode {
  const badges = [diagram.starts, diagram.ends].flatMap((cells, role) => {
    const text = `${role ? "E" : "S"}${ARROWS[String(diagram.headings[role])] ?? ""}`;
    const width = 6 + 8 * text.length;
    return cells.map(([row, col]) => (
      <g
        key={`${text}${row},${col}`}
        class={role ? "badge end" : "badge start"}
        transform={`translate(${role ? (col + 1) * cellWidth - width : col * cellWidth} ${role ? (row + 1) * HEIGHT - 14 : row * HEIGHT})`}
      >
        <rect width={width} height={14} rx={role ? 3 : 7} />
        <text x={width / 2} y={7}>
          {text}
        </text>
      </g>
    ));
  });
  return <>{badges}</>;
}

export function Table({ diagram, title, cellWidth, labelOf, classesOf, lines = [], onPick }: Props): VNode {
  const t = useTranslate();
  const [moved, setCursor] = useState<Cell | null>(null);
  const cursor = moved && isInside(diagram, moved) ? moved : (diagram.starts[0] ?? [0, 0]);
  const centre = ([row, col]: Cell): [number, number] => [(col + 0.5) * cellWidth, (row + 0.5) * HEIGHT];
  const cells = diagram.labels.flatMap((label, index) => (label === null ? [] : [cellAt(diagram, index)]));
  const visited = new Set(lines.flatMap((line) => line.cells.map(String)));
  const isWall = (cell: Cell): boolean => diagram.walls[indexOf(diagram, cell)] === true;
  const classes = (cell: Cell): string => `${isWall(cell) ? "wall" : ""} ${classesOf?.(cell) ?? ""}`;
  const label = (cell: Cell): string => labelOf?.(cell) ?? diagram.labels[indexOf(diagram, cell)] ?? "";

  const onPointer = (event: PointerEvent): void => {
    const toGrid = (event.currentTarget as SVGSVGElement).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toGrid);
    const cell: Cell = [Math.floor(y / HEIGHT), Math.floor(x / cellWidth)];
    const isDragged = event.type === "pointermove";
    // A drag picks a cell only near its centre, so that a diagonal drag skips the cells beside it.
    const isNear = Math.hypot(x - centre(cell)[0], y - centre(cell)[1]) < 0.42 * HEIGHT;
    if (
      event.buttons === 1 &&
      isInside(diagram, cell) &&
      (!isDragged || (isNear && String(cell) !== String(cursor)))
    ) {
      setCursor(cell);
      onPick?.(cell, isDragged);
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = moveCursor(cursor, event, diagram);
    if (next) setCursor(next);
    else if (event.key === " " || event.key === "Enter") onPick?.(cursor, false);
    else return;
    event.preventDefault();
  };
  const [across, down] = sizeOf(diagram, cellWidth);
  const handlers = onPick
    ? { tabindex: 0, onPointerDown: onPointer, onPointerMove: onPointer, onKeyDown }
    : {};

  return (
    <figure class="numbers" style={{ "--across": across }}>
      <figcaption>{title}</figcaption>
      <svg
        viewBox={`${-MARGIN} ${-MARGIN} ${across} ${down}`}
        role={onPick ? "application" : "img"}
        aria-label={title}
        {...handlers}
      >
        {Array.from({ length: diagram.rows }, (_, row) => (
          <text key={row} class="index" x={-10} y={centre([row, 0])[1]}>
            {row}
          </text>
        ))}
        {Array.from({ length: diagram.cols }, (_, col) => (
          <text key={col} class="index" x={centre([0, col])[0]} y={-9}>
            {col}
          </text>
        ))}
        {cells.map((cell) => (
          <rect
            key={String(cell)}
            class={`cell ${classes(cell)}`}
            x={cell[1] * cellWidth + 2}
            y={cell[0] * HEIGHT + 2}
            width={cellWidth - 4}
            height={HEIGHT - 4}
            rx={7}
          />
        ))}
        {lines.map(({ cells, isSecond }) => (
          <polyline
            key={String(isSecond)}
            class={isSecond ? "line second" : "line"}
            points={cells.map(centre).join(" ")}
          />
        ))}
        {cells.map((cell) => {
          const [[x, y], isVisited] = [centre(cell), visited.has(String(cell))];
          return (
            <g key={String(cell)} class={isVisited ? "visited" : classes(cell)}>
              {isVisited && (
                <rect x={x - cellWidth / 2 + 10} y={y - 13} width={cellWidth - 20} height={26} rx={13} />
              )}
              <text x={x} y={y}>
                {label(cell)}
              </text>
            </g>
          );
        })}
        {!labelOf && <Endpoints diagram={diagram} cellWidth={cellWidth} />}
        {onPick && (
          <rect
            class="cursor"
            x={cursor[1] * cellWidth}
            y={cursor[0] * HEIGHT}
            width={cellWidth}
            height={HEIGHT}
            rx={8}
          />
        )}
      </svg>
      {onPick && (
        <span class="visually-hidden" aria-live="polite">
          {`${cursor}: ${isWall(cursor) ? t("wall", "벽") : label(cursor)}`}
        </span>
      )}
    </figure>
  );
}

interface TablesProps extends Pick<Props, "diagram" | "cellWidth"> {
  count: number;
  /** The tables are never smaller than this. If they do not fit then, they scroll. */
  leastScale: number;
  children: ComponentChildren;
}

/** Lays tables out side by side, as large as its room allows. */
export function Tables({ diagram, cellWidth, count, leastScale, children }: TablesProps): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [[width, height], [across, down]] = [useSize(element), sizeOf(diagram, cellWidth)];
  const scaleWith = (perRow: number): number =>
    Math.min((width / perRow - GAP) / across, (height / Math.ceil(count / perRow) - CAPTION) / down);
  const scale = Math.max(...Array.from({ length: count }, (_, index) => scaleWith(index + 1)));
  return (
    <div class="tables" ref={element} style={{ "--scale": clamp(scale, leastScale, 2) }}>
      {children}
    </div>
  );
}

const MEANINGS = {
  start: ["start", "시작"],
  end: ["end", "끝"],
  wall: ["wall", "벽"],
  writes: ["worked out now", "지금 구한 값"],
  reads: ["looked at now", "지금 보는 칸"],
  queued: ["in the queue", "큐에 있음"],
  old: ["no longer needed", "이제 필요 없음"],
  barred: ["not allowed", "갈 수 없음"],
  path: ["best path", "최적 경로"],
  second: ["path of the smallest total", "최소 점수의 경로"],
} satisfies Record<string, Words>;

type Meaning = keyof typeof MEANINGS;

/** Explains the marks of the grid, and the `others` that the tables use. */
export function Key({ diagram, others }: { diagram: Diagram; others: (Meaning | false)[] }): VNode {
  const t = useTranslate();
  const { starts, ends, walls, labels } = diagram;
  const own: (Meaning | false)[] = [
    starts.length > 0 && "start",
    ends.length > 0 && "end",
    walls.some((isWall, index) => isWall && labels[index] !== null) && "wall",
  ];
  return (
    <ul class="key quiet" aria-label={t("Key", "범례")}>
      {[...own, ...others]
        .filter((meaning) => meaning !== false)
        .map((meaning) => (
          <li key={meaning}>
            <i class={`swatch-${meaning}`} />
            {t(...MEANINGS[meaning])}
          </li>
        ))}
    </ul>
  );
}
