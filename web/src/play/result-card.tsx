/** Shows the total that the search found and whether it is proven best, or why there is none. */

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useAnswer } from "../hooks";
import { type Translate, useTranslate } from "../language";
import type { Fault, Route } from "../protocol";
import { Button, ErrorMessage, FaultMessage } from "../widgets";
import { findFixes } from "./fixes";
import { ROUTES } from "./layers";
import type { Problem } from "./problem";
import type { Result } from "./search";
import type { Dispatch } from "./state";

interface Props {
  problem: Problem;
  result?: Result;
  /** It is shown for a moment while there is no result, since most solves end within a frame. */
  lastResult?: Result;
  dispatch: Dispatch;
  children: ComponentChildren;
}

function rounded(total: string): string {
  if (/^-?\d+$/.test(total)) return total;
  const short = Number(Number(total).toPrecision(10));
  return `${short === Number(total) ? "" : "≈"}${short}`;
}

function formatTime(ms: number): string {
  return ms < 1000 ? `${Math.ceil(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function status({ found, fault, isRunning }: Result, t: Translate): string {
  if (!found) return fault ? "" : t("Stopped before there was a path.", "경로를 찾기 전에 멈췄습니다.");
  if (found.status === "optimal") return t("✓ Proven best", "✓ 최적임이 증명됨");
  if (found.status === "no-path") return t("✗ Proven: there is no path", "✗ 경로가 없음이 증명됨");
  const [bound, gap] = [
    rounded(found.bound ?? ""),
    Math.abs(1 - Number(found.routes[0]?.total) / Number(found.bound)),
  ];
  const apart = Number.isFinite(gap) ? ` (${(100 * gap).toFixed(1)}%)` : "";
  const state = isRunning ? t("… Searching", "… 찾는 중") : t("? Not proven", "? 증명되지 않음");
  return t(`${state}: no path beats ${bound}${apart}`, `${state}: ${bound}보다 나은 경로는 없음${apart}`);
}

/** Plots the total and the bound. Time is logarithmic, because most improvements come early. */
function Chart({ samples }: Pick<Result, "samples">): VNode {
  const t = useTranslate();
  const { total = 0, bound = 0 } = samples.at(-1) ?? {};
  // The first total is far from the rest, so a linear scale would flatten the later ones.
  const height = (value: number): number =>
    Math.asinh((2 * value - total - bound) / (Math.abs(bound - total) || 1));
  const all = samples.flatMap(({ total, bound }) => [total, bound].map(height));
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const [first = 0, last = 0] = [samples[0], samples.at(-1)].map((point) =>
    Math.log(1 + (point?.milliseconds ?? 0)),
  );
  const points = (part: "total" | "bound"): string =>
    samples
      .map((point) => [
        2 + (296 * (Math.log(1 + point.milliseconds) - first)) / (last - first || 1),
        76 - (72 * (height(point[part]) - low)) / (high - low || 1),
      ])
      .join(" ");
  return (
    <figure class="chart">
      <svg
        viewBox="0 0 300 80"
        role="img"
        aria-label={t("The total and the bound over time", "시간에 따른 점수와 한계")}
      >
        <polyline class="line second" points={points("bound")} />
        <polyline class="line" points={points("total")} />
      </svg>
      <figcaption class="quiet">{t("━ total   ┅ bound", "━ 점수   ┅ 한계")}</figcaption>
    </figure>
  );
}

function Refused({
  problem,
  fault,
  dispatch,
}: Pick<Props, "problem" | "dispatch"> & { fault: Fault }): VNode {
  const t = useTranslate();
  const question = useMemo(() => ({ problem, fault }), [problem, fault]);
  const answered = useAnswer(question, findFixes);
  return (
    <FaultMessage fault={fault}>
      {answered?.question === question &&
        answered.answer?.map(({ label, edit }) => (
          <Button
            key={label[0]}
            label={t(...label)}
            onClick={() => dispatch({ type: "problemEdited", edit })}
          />
        ))}
    </FaultMessage>
  );
}

/** The later routes, the straight lines and the broken walls. `wanted` is the number of routes that was asked for. */
function RouteList({ routes, wanted }: { routes: Route[]; wanted: number }): VNode {
  const t = useTranslate();
  const describe = ({ total, lineTotal, broken }: Route, index: number): string => {
    const straight = rounded(String(lineTotal));
    const parts = [
      routes.length > 1 && rounded(total) + (index ? t(", not proven best", ", 최적은 아닐 수 있음") : ""),
      typeof lineTotal === "number" && t(`straight (dashed): ${straight}`, `직선(점선)으로 펴면 ${straight}`),
      broken?.length && t(`walls broken: ${broken.length}`, `부순 벽 ${broken.length}개`),
    ];
    return parts.filter(Boolean).join(" · ");
  };
  return (
    <ul class="routes">
      {routes.map(describe).map(
        (text, index) =>
          text && (
            <li key={index}>
              <i style={{ background: ROUTES[index] }} />
              {text}
            </li>
          ),
      )}
      {routes.length > 0 && routes.length < wanted && (
        <li class="quiet">
          {t("No more routes were found that lie so far apart.", "그만큼 떨어진 경로는 더 찾지 못했습니다.")}
        </li>
      )}
    </ul>
  );
}

export function ResultCard({ problem, result, lastResult, dispatch, children }: Props): VNode {
  const t = useTranslate();
  const [isSlow, setSlow] = useState(false);
  const isPending = !result;
  useEffect(() => {
    const timer = setTimeout(() => setSlow(isPending), isPending ? 300 : 0);
    return () => clearTimeout(timer);
  }, [isPending]);
  const shown = result ?? (isSlow ? undefined : lastResult);
  const [found, best] = [shown?.found, shown?.found?.routes[0]];
  const canContinue = result && !result.isRunning && !result.fault && (!found || found.status === "bounded");
  return (
    <section class="card outcome" aria-busy={isPending} aria-label={t("Result", "결과")}>
      <h2>{t("Total", "점수")}</h2>
      <div class="row">
        <output class="total" title={best?.total ?? ""} aria-live={shown?.isRunning ? "off" : "polite"}>
          {best ? rounded(best.total) : "–"}
        </output>
        {(result ? result.isRunning : isSlow) && (
          <Button primary label={t("Stop", "멈추기")} onClick={() => dispatch({ type: "searchStopped" })} />
        )}
        {canContinue && (
          <Button
            primary
            label={t("Continue", "계속 찾기")}
            onClick={() => dispatch({ type: "searchContinued" })}
          />
        )}
      </div>
      <p class={`status ${found?.status}`}>{shown ? status(shown, t) : t("… Solving", "… 푸는 중")}</p>
      {shown && found && (
        <p class="quiet">{`${t("method", "방법")} ${found.method} · ${best?.length ?? 0}${t(" cells", "칸")} · ${formatTime(shown.milliseconds)}`}</p>
      )}
      {found && <RouteList routes={found.routes} wanted={result ? (problem.rules.alternatives ?? 1) : 1} />}
      {result?.fault && <Refused problem={problem} fault={result.fault} dispatch={dispatch} />}
      <ErrorMessage>
        {found?.mayBeRounded &&
          t(
            "Huge values of both signs cancel, so rounding may hide a better path. Make walls of them, or use integers.",
            "부호가 다른 아주 큰 값들이 상쇄되어, 반올림 때문에 더 좋은 경로를 놓쳤을 수 있습니다. 그 칸을 벽으로 바꾸거나 정수를 쓰세요.",
          )}
      </ErrorMessage>
      {shown && shown.samples.length > 1 && <Chart samples={shown.samples} />}
      {children}
    </section>
  );
}
