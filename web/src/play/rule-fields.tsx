/** The rules: the basic ones, and the others in groups that open. */

import type { ComponentChildren, VNode } from "preact";
import { useTranslate } from "../language";
import { Button, SegmentedControl, Select } from "../widgets";
import { NumberField } from "./number-field";
import { corners, type Problem } from "./problem";
import { cellsOf, DEFAULT_APART, MAX_KEYS, type Places, RANGES, type Rules, type SIDES } from "./rules";
import type { Dispatch, Gesture } from "./state";
import type { Tool } from "./strokes";

interface Props {
  problem: Problem;
  tool: Tool;
  dispatch: Dispatch;
}

function Group({
  title,
  isOn,
  children,
}: {
  title: string;
  isOn: boolean;
  children: ComponentChildren;
}): VNode {
  const t = useTranslate();
  return (
    <details class="group">
      <summary>
        {title}
        {isOn && <b class="on">{t("on", "켜짐")}</b>}
      </summary>
      <div class="fields">{children}</div>
    </details>
  );
}

function BasicRules({ problem: { grid, rules }, dispatch }: Omit<Props, "tool">): VNode {
  const t = useTranslate();
  const set = (changes: Partial<Rules>): void => dispatch({ type: "rulesChanged", changes });
  const place = (role: keyof Places, label: string): VNode => {
    const [place, cells] = [rules[role], cellsOf(rules[role])];
    const named = cells.length > 1 ? t(`${cells.length} cells`, `${cells.length}칸`) : cells[0]?.join();
    return (
      <Select<"cell" | (typeof SIDES)[number]>
        label={label}
        value={typeof place === "string" ? place : "cell"}
        options={[
          ["cell", named ?? t("one cell", "한 칸")],
          ["top", t("top side", "윗변")],
          ["bottom", t("bottom side", "아랫변")],
          ["left", t("left side", "왼쪽 변")],
          ["right", t("right side", "오른쪽 변")],
          ["any", t("anywhere", "아무 데나")],
        ]}
        onChange={(side) =>
          set({ [role]: side !== "cell" ? side : cells.length ? cells : corners(grid)[role] })
        }
      />
    );
  };
  return (
    <div class="fields">
      <Select
        label={t("Goal", "목표")}
        value={rules.goal}
        options={[
          ["min", t("smallest total", "최소 점수")],
          ["max", t("largest total", "최대 점수")],
        ]}
        onChange={(goal) => set({ goal })}
      />
      <Select
        label={t("Moves", "이동 규칙")}
        value={rules.moves}
        options={[
          ["4", t("4 ways", "4방향")],
          ["8", t("8 ways", "8방향")],
          ["16", t("16 ways", "16방향")],
          ["knight", t("knight", "나이트")],
          ["seam", "seam ↙ ↓ ↘"],
          ["ridge", "ridge ↗ → ↘"],
          ["sweep", "sweep ← ↓ →"],
          ["monotone", "monotone → ↓"],
          ["dtw", "dtw → ↘ ↓"],
        ]}
        onChange={(moves) => set({ moves })}
      />
      {place("start", t("From", "출발"))}
      {place("end", t("To", "도착"))}
      <Select
        label={t("Cost", "점수 계산")}
        value={rules.cost}
        options={[
          ["cells", t("sum of cells", "칸의 합")],
          ["entered", t("all but the first", "첫 칸을 뺀 합")],
          ["distance", t("value × length", "값 × 길이")],
          ["steps", t("number of steps", "이동 횟수")],
          ["bottleneck", t("worst cell", "최악의 칸")],
          ["steepest", t("steepest step", "가장 가파른 이동")],
        ]}
        onChange={(cost) => set({ cost })}
      />
    </div>
  );
}

function KeyTools({ problem: { rules }, tool, dispatch }: Props): VNode {
  const t = useTranslate();
  const change = (changes: Partial<Tool>): void => dispatch({ type: "toolChanged", changes });
  return (
    <>
      <p class="quiet wide">
        {t(
          "Pick a number, and put its key and its doors on the grid. A door opens once the path has visited its key.",
          "번호를 고르고 그 열쇠와 문을 격자에 놓으세요. 경로가 열쇠를 지난 뒤에야 문이 열립니다.",
        )}
      </p>
      <div class="row wide">
        <SegmentedControl
          label={t("Which key", "열쇠 번호")}
          value={String(tool.pair)}
          options={Array.from({ length: MAX_KEYS }, (_, pair) => [String(pair), String(pair + 1)])}
          onChange={(pair) => change({ pair: Number(pair), name: tool.name === "door" ? "door" : "key" })}
        />
        <SegmentedControl
          label={t("What to place", "놓을 것")}
          value={tool.name}
          options={[
            ["key", t("Key", "열쇠")],
            ["door", t("Door", "문")],
          ]}
          onChange={(name) => change({ name })}
        />
        <Button
          label={t("Remove all", "모두 없애기")}
          disabled={!rules.keys}
          onClick={() => dispatch({ type: "rulesChanged", changes: { keys: undefined } })}
        />
      </div>
    </>
  );
}

export function RuleFields({ problem, tool, dispatch }: Props): VNode {
  const t = useTranslate();
  const { rules } = problem;
  const set = (changes: Partial<Rules>, gesture?: Gesture): void =>
    dispatch({ type: "rulesChanged", changes, gesture });
  const has = (...keys: (keyof Rules)[]): boolean => keys.some((key) => rules[key] !== undefined);
  const number = (
    key: keyof typeof RANGES,
    label: string,
    placeholder = t("no limit", "제한 없음"),
  ): VNode => (
    <NumberField
      label={label}
      value={rules[key]}
      range={RANGES[key]}
      placeholder={placeholder}
      onChange={(value, gesture) => set({ [key]: value }, gesture)}
    />
  );
  const check = (label: string, isChecked: boolean, toggled: Partial<Rules>): VNode => (
    <label class="check wide">
      <input type="checkbox" checked={isChecked} onChange={() => set(toggled)} />
      {label}
    </label>
  );
  const cutsCorners = rules.cut_corners !== false;
  return (
    <section class="card rules" aria-label={t("Rules", "규칙")}>
      <BasicRules problem={problem} dispatch={dispatch} />
      <Group
        title={t("Turns and runs", "회전과 직진")}
        isOn={Boolean(rules.turn_cost) || has("max_turn", "shortest_run", "longest_run")}
      >
        {number("turn_cost", t("Turn cost", "회전 비용"), "0")}
        {number("max_turn", t("Sharpest turn (°)", "최대 회전 각도(°)"))}
        {number("shortest_run", t("Shortest run", "최소 직진"))}
        {number("longest_run", t("Longest run", "최대 직진"))}
      </Group>
      <Group
        title={t("Near walls", "벽 근처")}
        isOn={Boolean(rules.breaks || rules.clearance) || !cutsCorners}
      >
        {number("clearance", t("Clearance", "벽과의 간격"), "0")}
        {number("breaks", t("Walls to break", "부술 수 있는 벽"), "0")}
        {check(t("A step may cut a wall's corner", "벽의 모서리 스치기 허용"), cutsCorners, {
          cut_corners: cutsCorners ? false : undefined,
        })}
      </Group>
      <Group title={t("Keys and doors", "열쇠와 문")} isOn={has("keys")}>
        <KeyTools problem={problem} tool={tool} dispatch={dispatch} />
      </Group>
      <Group title={t("Slopes", "경사")} isOn={has("lowest_rise", "highest_rise")}>
        <p class="quiet wide">
          {t(
            "A step's rise is the value entered less the value left. A drop is negative.",
            "높이 차는 들어가는 칸의 값에서 떠나는 칸의 값을 뺀 것입니다. 내리막은 음수입니다.",
          )}
        </p>
        {number("lowest_rise", t("Lowest rise", "높이 차 하한"))}
        {number("highest_rise", t("Highest rise", "높이 차 상한"))}
      </Group>
      <Group
        title={t("Lines and alternatives", "직선과 대안 경로")}
        isOn={has("straighten") || (rules.alternatives ?? 1) > 1}
      >
        {check(t("Straight lines", "직선으로 펴기"), has("straighten"), {
          straighten: rules.straighten ? undefined : true,
        })}
        {number("alternatives", t("Routes", "경로의 수"), "1")}
        {number("apart", t("Cells apart", "경로 사이의 거리"), String(DEFAULT_APART))}
      </Group>
    </section>
  );
}
