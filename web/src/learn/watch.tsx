/** Plays a lesson's steps. */

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Button, useSay } from "../parts";
import type { Lesson, Spot, Step, Table } from "../protocol";
import { Numbers } from "./table";

interface Props {
  lesson: Lesson;
  tables: Table[];
  steps: Step[];
  at: number;
  go(at: number): void;
}

function setOf(spots: Spot[]): Set<string> {
  return new Set(spots.map(String));
}

export function Watch({ lesson, tables, steps, at: wanted, go }: Props): VNode | null {
  const say = useSay();
  const [playing, setPlaying] = useState(false);
  const last = steps.length - 1;
  const at = Math.min(wanted, last);
  const step = steps[at];
  useLayoutEffect(() => {
    if (at === last) setPlaying(false);
    if (!playing || at === last) return;
    // A longer sentence stays for longer.
    const timer = setTimeout(() => go(at + 1), 500 + 16 * new Blob([step?.text ?? ""]).size);
    return () => clearTimeout(timer);
  }, [playing, at, last, go, step]);
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey || (event.target as Element).matches("input, textarea, select")) return;
      setPlaying(false);
      go(Math.max(0, Math.min(last, at + by)));
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [at, last, go]);
  if (!step) return null;

  const known = setOf(steps.slice(0, at + 1).flatMap((step) => step.writes));
  const [writes, reads] = [setOf(step.writes), setOf(step.reads)];
  const keptFrom = Math.max(...steps.slice(0, at + 1).map((step) => step.kept_from));
  const look = (table: number, row: number, col: number): string => {
    const spot = String([table, row, col]);
    return [
      table > 0 && !known.has(spot) && "empty",
      table > 0 && row < keptFrom && !step.walked && "old",
      step.chessboard && ((row + col) % 2 ? "white" : "black"),
      writes.has(spot) && "writes",
      reads.has(spot) && "reads",
    ]
      .filter(Boolean)
      .join(" ");
  };
  const lines = lesson.paths.map((cells, goal) => ({ cells: cells.slice(0, step.walked), second: goal > 0 }));
  const jump = (to: number): void => {
    setPlaying(false);
    go(to);
  };
  const toggle = (): void => {
    if (at === last) go(0);
    setPlaying(!playing);
  };

  return (
    <>
      <div class="tables" data-count={tables.length}>
        {tables.map((table, index) => (
          <Numbers
            key={table.title}
            table={table}
            rows={lesson.rows}
            cols={lesson.cols}
            look={(row, col) => look(index, row, col)}
            lines={index === 0 ? lines : lines.length > 1 ? lines.slice(index - 1, index) : []}
          />
        ))}
      </div>
      <div class="narration">
        <p class="sentence" aria-live="polite">
          {step.text}
        </p>
        <div class="row player">
          <Button
            icon="first"
            label={say("First step", "처음으로")}
            onClick={() => jump(0)}
            disabled={at === 0}
          />
          <Button
            icon="back"
            label={say("Step back", "이전 단계")}
            onClick={() => jump(at - 1)}
            disabled={at === 0}
          />
          <Button
            primary
            icon={playing ? "pause" : "play"}
            label={playing ? say("Pause", "멈춤") : say("Play the steps", "재생")}
            onClick={toggle}
          />
          <Button
            icon="next"
            label={say("Step on", "다음 단계")}
            onClick={() => jump(at + 1)}
            disabled={at === last}
          />
          <Button
            icon="last"
            label={say("Last step", "끝으로")}
            onClick={() => jump(last)}
            disabled={at === last}
          />
          <input
            type="range"
            aria-label={say("Step", "단계")}
            min={0}
            max={last}
            value={at}
            onInput={(event) => jump(event.currentTarget.valueAsNumber)}
          />
          <span class="quiet count">{`${at + 1} / ${steps.length}`}</span>
        </div>
      </div>
    </>
  );
}
