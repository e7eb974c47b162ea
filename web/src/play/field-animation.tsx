/** Shows the field spreading from the start. */

import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { clamp } from "../cells";
import { faultOf } from "../faults";
import { useTranslate } from "../language";
import type { Fault } from "../protocol";
import { quickSolver } from "../solver-client";
import { Button, FaultMessage } from "../widgets";
import type { Field } from "./layers";
import type { Problem } from "./problem";
import { questionOf } from "./rules";
import type { Dispatch } from "./state";

const DURATION_MS = 4000;

interface Props {
  problem: Problem;
  method: string;
  field: Field | null;
  dispatch: Dispatch;
}

export function FieldAnimation({ problem, method, field, dispatch }: Props): VNode {
  const t = useTranslate();
  const [began, setBegan] = useState<number | null>(null);
  const [failure, setFailure] = useState<{ problem: Problem; fault: Fault } | null>(null);
  const show = (field: Field | null): void => dispatch({ type: "fieldShown", problem, field });
  useLayoutEffect(() => {
    if (!field || began === null || field.progress === 1) return;
    const frame = requestAnimationFrame((now) =>
      show({ ...field, progress: clamp((now - began) / DURATION_MS, 0, 1) }),
    );
    return () => cancelAnimationFrame(frame);
  }, [problem, field, began]);

  const begin = async (): Promise<void> => {
    const { grid, rules } = problem;
    const byTotal = rules.goal === "min" ? "rising" : "falling";
    // Dijkstra's variants settle cells in order of their totals. The other methods go by rows or columns.
    const order = method.startsWith("dijkstra") ? byTotal : rules.moves === "ridge" ? "cols" : "rows";
    try {
      const [, bytes] = await quickSolver.withGrid(grid).request("field", questionOf(rules));
      const reducesMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
      setBegan(performance.now());
      show({ totals: new Float64Array(bytes.buffer), order, progress: reducesMotion ? 1 : 0 });
    } catch (error) {
      setFailure({ problem, fault: faultOf(error) });
    }
  };
  const slide = (progress: number): void => {
    setBegan(null);
    show(field && { ...field, progress });
  };
  return (
    <>
      <div class="row">
        {field ? (
          <>
            <Button label={t("Hide the field", "탐색 숨기기")} onClick={() => show(null)} />
            <input
              type="range"
              aria-label={t("How far it has spread", "퍼진 정도")}
              min={0}
              max={1}
              step={0.005}
              value={field.progress}
              onInput={(event) => slide(event.currentTarget.valueAsNumber)}
            />
          </>
        ) : (
          <Button label={t("Show the field spreading", "탐색이 퍼지는 모습 보기")} onClick={begin} />
        )}
      </div>
      <FaultMessage fault={failure?.problem === problem ? failure.fault : undefined} />
    </>
  );
}
