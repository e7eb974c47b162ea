/** Plays a lesson's steps. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { clamp } from "../cells";
import { useShortcuts } from "../hooks";
import { useTranslate } from "../language";
import type { Cell, Diagram, Step, Walkthrough } from "../protocol";
import { Button } from "../widgets";
import type { Dispatch } from "./state";
import { bestLines, cellWidthFor, Key, Table, Tables } from "./table";

interface Props {
  diagram: Diagram;
  walkthrough: Walkthrough;
  at: number;
  dispatch: Dispatch;
}

/** Of more tables than this, only those that the step uses are shown, unless the learner asks for all. */
const MAX_TABLES = 6;

/** What the tables hold after some steps. An entry's key is its table, its row and its column, joined by commas. */
function replay(steps: Step[]): {
  numbers: Map<string, number | null>;
  queued: Set<string>;
  keptFrom: number;
} {
  const tables = { numbers: new Map<string, number | null>(), queued: new Set<string>(), keptFrom: 0 };
  for (const { reads, writes, queue, keptFrom } of steps) {
    for (const entry of reads) tables.queued.delete(String(entry));
    for (const [entry, number] of writes) {
      tables.numbers.set(String(entry), number);
      if (queue) tables.queued.add(String(entry));
    }
    tables.keptFrom = Math.max(tables.keptFrom, keptFrom);
  }
  return tables;
}

function Queue({ queue, titles }: { queue: Step["queue"]; titles: string[] | null }): VNode {
  const t = useTranslate();
  const more = queue ? queue.length - queue.front.length : 0;
  return (
    <div class="queue">
      <h2>{`${t("Queue", "큐")} (${queue?.length ?? "–"})`}</h2>
      <ol aria-label={t("The queue, from its front", "큐의 앞에서부터")}>
        {queue?.front.map(([[table, row, col], total]) => (
          <li key={String([table, row, col])}>
            {`${row},${col}: `}
            <b>{total}</b>
            {titles && <small>{titles[table]}</small>}
          </li>
        ))}
        {more > 0 && <li>{`+${more}`}</li>}
      </ol>
    </div>
  );
}

function StepTables({
  diagram,
  walkthrough,
  at,
  showsAll,
}: Omit<Props, "dispatch"> & { showsAll: boolean }): VNode {
  const { tables, steps } = walkthrough;
  const step = steps[at] as Step;
  const cellWidth = useMemo(
    () =>
      cellWidthFor(
        diagram,
        steps.flatMap((step) => step.writes.map(([, number]) => number)),
      ),
    [diagram, steps],
  );
  const { numbers, queued, keptFrom } = replay(steps.slice(0, at + 1));
  const written = step.writes.map(([entry]) => entry);
  const [writes, reads] = [new Set(written.map(String)), new Set(step.reads.map(String))];
  const used = new Set([0, ...[...written, ...step.reads].map(([table]) => table)]);
  const shown = [...tables.keys()].filter((table) => showsAll || used.has(table));
  const active = String((step.queue ? step.reads[0] : undefined) ?? written[0] ?? step.reads[0]);
  const classesOf = (table: number, [row, col]: Cell): string => {
    const key = String([table, row, col]);
    const classes = {
      empty: table > 0 && !numbers.has(key),
      old: table > 0 && row < keptFrom && !step.walked,
      [(row + col) % 2 ? "white" : "black"]: step.chessboard,
      queued: queued.has(key),
      writes: writes.has(key),
      reads: reads.has(key),
      active: key === active,
    };
    return Object.keys(classes)
      .filter((name) => classes[name])
      .join(" ");
  };
  const labelOf = (table: number, cell: Cell): string => {
    const number = numbers.get(String([table, ...cell]));
    return number === null ? "·" : String(number ?? "");
  };
  const lines = bestLines(diagram).map((line) => ({ ...line, cells: line.cells.slice(0, step.walked) }));
  return (
    <Tables
      diagram={diagram}
      cellWidth={cellWidth}
      count={showsAll ? shown.length : Math.max(shown.length, 4)}
      leastScale={0.55}
    >
      {shown.map((table) => (
        <Table
          key={table}
          diagram={diagram}
          title={tables[table] ?? ""}
          cellWidth={cellWidth}
          labelOf={table > 0 ? (cell) => labelOf(table, cell) : undefined}
          classesOf={(cell) => classesOf(table, cell)}
          lines={table === 0 ? lines : lines.length > 1 ? lines.slice(table - 1, table) : []}
        />
      ))}
    </Tables>
  );
}

export function StepPlayer({ diagram, walkthrough, at: wanted, dispatch }: Props): VNode {
  const t = useTranslate();
  const [isPlaying, setPlaying] = useState(false);
  const [wantsAll, setWantsAll] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  const hasJumped = useRef(false);
  const { tables, steps } = walkthrough;
  const last = steps.length - 1;
  const at = Math.min(wanted, last);
  const step = steps[at] as Step;
  useLayoutEffect(() => {
    if (at === last) setPlaying(false);
    if (!isPlaying || at === last) return;
    // A step is shown for longer if its sentence is longer.
    const timer = setTimeout(
      () => dispatch({ type: "stepChosen", step: at + 1 }),
      500 + 16 * new Blob([step.text]).size,
    );
    return () => clearTimeout(timer);
  }, [isPlaying, at, last, dispatch, step]);
  useLayoutEffect(() => {
    const top = scrollY;
    element.current?.querySelector(".cell.active")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    // The tables always follow the step. The whole page follows only a step that the learner took, since they may be typing.
    if (!hasJumped.current) scrollTo(scrollX, top);
    hasJumped.current = false;
  }, [step, wantsAll]);
  const jump = (to: number): void => {
    hasJumped.current = true;
    setPlaying(false);
    dispatch({ type: "stepChosen", step: clamp(to, 0, last) });
  };
  useShortcuts((event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !event.altKey && !(event.target instanceof HTMLInputElement)) jump(at + by);
  });

  const jumpButton = (icon: "first" | "back" | "next" | "last", label: string, to: number): VNode => (
    <Button icon={icon} label={label} onClick={() => jump(to)} disabled={to === at || to < 0 || to > last} />
  );
  const toggle = (): void => {
    if (at === last) dispatch({ type: "stepChosen", step: 0 });
    setPlaying(!isPlaying);
  };
  const [hasQueue, hasMany] = [steps.some((step) => step.queue), tables.length > MAX_TABLES];
  const hasLayers =
    new Set(steps.flatMap(({ queue }) => queue?.front.map(([[table]]) => table) ?? [])).size > 1;
  return (
    <div class="panes" ref={element}>
      <StepTables diagram={diagram} walkthrough={walkthrough} at={at} showsAll={wantsAll || !hasMany} />
      <div class="narration">
        <div class="row">
          <Key
            diagram={diagram}
            others={[
              tables.length > 1 && "writes",
              "reads",
              hasQueue && "queued",
              steps.some((step) => step.keptFrom > 0) && "old",
              steps.some((step) => step.walked > 0) && "path",
              diagram.paths.length > 1 && "second",
            ]}
          />
          {hasMany && (
            <label class="check quiet">
              <input type="checkbox" checked={wantsAll} onChange={() => setWantsAll(!wantsAll)} />
              {t(`Show all ${tables.length - 1} layers`, `표 ${tables.length - 1}개 모두 보기`)}
            </label>
          )}
        </div>
        {hasQueue && <Queue queue={step.queue} titles={hasLayers ? tables : null} />}
        <p class="sentence" aria-live="polite">
          {step.text}
        </p>
        <div class="row player">
          {jumpButton("first", t("First step", "처음으로"), 0)}
          {jumpButton("back", t("Step back", "이전 단계"), at - 1)}
          <Button
            primary
            icon={isPlaying ? "pause" : "play"}
            label={isPlaying ? t("Pause", "멈춤") : t("Play the steps", "재생")}
            onClick={toggle}
          />
          {jumpButton("next", t("Step on", "다음 단계"), at + 1)}
          {jumpButton("last", t("Last step", "끝으로"), last)}
          <input
            type="range"
            aria-label={t("Step", "단계")}
            min={0}
            max={last}
            value={at}
            onInput={(event) => jump(event.currentTarget.valueAsNumber)}
          />
          <span class="quiet count">{`${at + 1} / ${steps.length}`}</span>
        </div>
      </div>
    </div>
  );
}
