/** The tools and the rules. */

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Button, Segments, Select, useSay } from "../parts";
import type { Rules } from "../protocol";
import type { Tool } from "./board";
import type { Editor, History } from "./history";
import { cellOf, corners, withMoves } from "./problem";

interface NumberProps {
  label: string;
  value: number;
  least?: number;
  onChange(value: number): void;
}

/** It is read as it is typed, and put back if it is left with no valid number. */
function NumberField({ label, value, least = -Infinity, onChange }: NumberProps): VNode {
  const typed = useRef(value);
  const take = (input: HTMLInputElement): void => {
    if (!(input.valueAsNumber >= least) || input.valueAsNumber === value) return;
    typed.current = input.valueAsNumber;
    onChange(input.valueAsNumber);
  };
  const follow = (input: HTMLInputElement | null): void => {
    if (!input || (input === document.activeElement && typed.current === value)) return;
    [input.value, typed.current] = [String(value), value];
  };
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        step="any"
        min={least}
        ref={follow}
        onInput={(event) => take(event.currentTarget)}
        onBlur={(event) => follow(event.currentTarget)}
      />
    </label>
  );
}

interface ToolProps {
  tool: Tool;
  setTool(tool: Tool): void;
  history: History;
  editor: Editor;
}

export function Tools({ tool, setTool, history, editor }: ToolProps): VNode {
  const say = useSay();
  return (
    <div class="row tools">
      <Segments
        label={say("Tool", "도구")}
        value={tool.name}
        options={[
          ["wall", say("Wall", "벽")],
          ["value", say("Paint", "칠하기")],
          ["start", say("Start", "시작")],
          ["end", say("End", "끝")],
          ["pan", say("Pan", "이동")],
        ]}
        onChange={(name) => setTool({ ...tool, name })}
      />
      <NumberField
        label={say("Value", "값")}
        value={tool.value}
        onChange={(value) => setTool({ ...tool, name: "value", value })}
      />
      <Select
        label={say("Brush", "붓")}
        value={String(tool.size)}
        options={["1", "3", "7", "15", "51"].map((size) => [size, size])}
        onChange={(size) => setTool({ ...tool, size: Number(size) })}
      />
      <span class="row">
        <Button
          icon="undo"
          label={say("Undo", "실행 취소")}
          onClick={editor.undo}
          disabled={!history.past.length}
        />
        <Button
          icon="redo"
          label={say("Redo", "다시 실행")}
          onClick={editor.redo}
          disabled={!history.future.length}
        />
      </span>
    </div>
  );
}

export function RuleFields({ history: { now }, editor }: Pick<ToolProps, "history" | "editor">): VNode {
  const say = useSay();
  const { rules } = now;
  const set = (changes: Partial<Rules>): void => editor.change({ ...now, rules: { ...rules, ...changes } });
  const place = (end: "start" | "end", label: string): VNode => {
    const cell = cellOf(rules[end]) && rules[end];
    return (
      <Select
        label={label}
        value={cell ? "cell" : rules[end]}
        options={[
          ["cell", cell ?? say("one cell", "한 칸")],
          ["top", say("top side", "윗변")],
          ["bottom", say("bottom side", "아랫변")],
          ["left", say("left side", "왼쪽 변")],
          ["right", say("right side", "오른쪽 변")],
          ["any", say("anywhere", "아무 데나")],
        ]}
        onChange={(side) => set({ [end]: side === "cell" ? corners(now.grid)[end] : side })}
      />
    );
  };
  return (
    <section class="card rules" aria-label={say("Rules", "규칙")}>
      <Select
        label={say("Goal", "목표")}
        value={rules.goal}
        options={[
          ["min", say("smallest total", "최소 점수")],
          ["max", say("largest total", "최대 점수")],
        ]}
        onChange={(goal) => set({ goal })}
      />
      <Select
        label={say("Moves", "이동 규칙")}
        value={rules.moves}
        options={[
          ["4", say("4 ways", "4방향")],
          ["8", say("8 ways", "8방향")],
          ["16", say("16 ways", "16방향")],
          ["knight", say("knight", "나이트")],
          ["seam", "seam ↙ ↓ ↘"],
          ["ridge", "ridge ↗ → ↘"],
          ["sweep", "sweep ← ↓ →"],
          ["monotone", "monotone → ↓"],
          ["dtw", "dtw → ↘ ↓"],
        ]}
        onChange={(moves) => set(withMoves(now, moves))}
      />
      <Select
        label={say("Cost", "점수 계산")}
        value={rules.cost}
        options={[
          ["cells", say("sum of cells", "칸의 합")],
          ["entered", say("all but the first", "첫 칸을 뺀 합")],
          ["distance", say("value × length", "값 × 길이")],
          ["bottleneck", say("worst cell", "최악의 칸")],
        ]}
        onChange={(cost) => set({ cost })}
      />
      <NumberField
        label={say("Turn cost", "회전 비용")}
        value={rules.turnCost}
        least={0}
        onChange={(turnCost) => set({ turnCost })}
      />
      {place("start", say("From", "출발"))}
      {place("end", say("To", "도착"))}
    </section>
  );
}
