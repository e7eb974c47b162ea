/** One table of a lesson, with paths over it. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { moved } from "../parts";
import type { Cell, Table } from "../protocol";

const HEIGHT = 48;
const MARGIN = 16;

export interface Line {
  cells: Cell[];
  /** A second path is dashed, so that colour is not all that tells two apart. */
  second: boolean;
}

interface Props {
  table: Table;
  rows: number;
  cols: number;
  /** A cell's classes, of which `empty` hides its number. */
  look(row: number, col: number): string;
  lines?: Line[];
  onPick?(cell: Cell, dragged: boolean): void;
}

function widthOf(table: Table): number {
  return Math.max(HEIGHT, 24 + 9 * Math.max(...table.numbers.map((number) => String(number ?? "").length)));
}

export function Numbers({ table, rows, cols, look, lines = [], onPick }: Props): VNode {
  const [cursor, setCursor] = useState<Cell>([0, 0]);
  const width = widthOf(table);
  const centre = ([row, col]: Cell): [number, number] => [(col + 0.5) * width, (row + 0.5) * HEIGHT];
  const cells = table.numbers.map((number, i) => ({
    number,
    cell: [Math.floor(i / cols), i % cols] as Cell,
  }));
  const visited = new Set(lines.flatMap((line) => line.cells.map(String)));

  const point = (event: PointerEvent): void => {
    const toGrid = (event.currentTarget as SVGSVGElement).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toGrid);
    const cell: Cell = [Math.floor(y / HEIGHT), Math.floor(x / width)];
    // A drag counts near a centre only, so that a diagonal one does not catch the cells beside it.
    const dragged = event.type === "pointermove";
    const isNear = Math.hypot(x - centre(cell)[0], y - centre(cell)[1]) < 0.42 * HEIGHT;
    if (event.buttons === 1 && x >= 0 && y >= 0 && cell[0] < rows && cell[1] < cols && (isNear || !dragged)) {
      setCursor(cell);
      onPick?.(cell, dragged);
    }
  };
  const press = (event: KeyboardEvent): void => {
    const next = moved(cursor, event, { rows, cols });
    if (next) setCursor(next);
    else if (event.key === " " || event.key === "Enter") onPick?.(cursor, false);
    else return;
    event.preventDefault();
  };
  const [across, down] = [cols * width + MARGIN + 2, rows * HEIGHT + MARGIN + 2];
  const handlers = onPick
    ? { tabindex: 0, onPointerDown: point, onPointerMove: point, onKeyDown: press }
    : {};

  return (
    <figure class="numbers" style={{ "--across": across, "--down": down }}>
      <figcaption>{table.title}</figcaption>
      <svg
        viewBox={`${-MARGIN} ${-MARGIN} ${across} ${down}`}
        role={onPick ? "application" : "img"}
        aria-label={table.title}
        {...handlers}
      >
        {cells.map(({ cell: [row, col] }) => (
          <g key={`${row},${col}`}>
            {col === 0 && (
              <text class="index" x={-9} y={centre([row, col])[1]}>
                {row}
              </text>
            )}
            {row === 0 && (
              <text class="index" x={centre([row, col])[0]} y={-8}>
                {col}
              </text>
            )}
            <rect
              class={`cell ${look(row, col)}`}
              x={col * width + 2}
              y={row * HEIGHT + 2}
              width={width - 4}
              height={HEIGHT - 4}
              rx={7}
            />
          </g>
        ))}
        {lines.map(({ cells, second }) => (
          <polyline
            key={String(second)}
            class={second ? "line second" : "line"}
            points={cells.map(centre).join(" ")}
          />
        ))}
        {cells.map(({ number, cell }) => {
          const [x, y] = centre(cell);
          const isVisited = visited.has(String(cell));
          return (
            <g key={String(cell)} class={isVisited ? "visited" : look(...cell)}>
              {isVisited && <rect x={x - width / 2 + 10} y={y - 13} width={width - 20} height={26} rx={13} />}
              <text x={x} y={y}>
                {look(...cell).includes("empty") ? "" : (number ?? "·")}
              </text>
            </g>
          );
        })}
        {onPick && (
          <rect
            class="cursor"
            x={cursor[1] * width}
            y={cursor[0] * HEIGHT}
            width={width}
            height={HEIGHT}
            rx={8}
          />
        )}
      </svg>
      {onPick && (
        <span
          class="unseen"
          aria-live="polite"
        >{`${cursor}: ${table.numbers[cursor[0] * cols + cursor[1]]}`}</span>
      )}
    </figure>
  );
}
