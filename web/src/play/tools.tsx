/** The tools above the board. */

import type { VNode } from "preact";
import { useTranslate } from "../language";
import { Button, SegmentedControl, Select } from "../widgets";
import { NumberField } from "./number-field";
import type { Dispatch, State } from "./state";
import type { Tool } from "./strokes";

const VALUES = { least: -1e15, most: 1e15 };

export function Tools({
  state: { tool, past, future },
  dispatch,
}: {
  state: State;
  dispatch: Dispatch;
}): VNode {
  const t = useTranslate();
  const change = (changes: Partial<Tool>): void => dispatch({ type: "toolChanged", changes });
  return (
    <div class="row tools">
      <SegmentedControl
        label={t("Tool", "도구")}
        value={tool.name}
        options={[
          ["wall", t("Wall", "벽")],
          ["value", t("Paint", "칠하기")],
          ["erase", t("Erase", "지우개")],
          ["start", t("Start", "시작")],
          ["end", t("End", "끝")],
          ["move", t("Move", "이동")],
        ]}
        onChange={(name) => change({ name })}
      />
      <NumberField
        label={t("Value", "값")}
        value={tool.value}
        range={VALUES}
        onChange={(value = tool.value) => change({ name: "value", value })}
      />
      <Select
        label={t("Brush", "붓")}
        value={String(tool.size)}
        options={["1", "3", "7", "15", "51"].map((size) => [size, size])}
        onChange={(size) => change({ size: Number(size) })}
      />
      <span class="row">
        <Button
          icon="undo"
          label={t("Undo", "실행 취소")}
          onClick={() => dispatch({ type: "undone" })}
          disabled={!past.length}
        />
        <Button
          icon="redo"
          label={t("Redo", "다시 실행")}
          onClick={() => dispatch({ type: "redone" })}
          disabled={!future.length}
        />
      </span>
    </div>
  );
}
