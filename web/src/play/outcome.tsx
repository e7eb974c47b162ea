/** What the search found, and how sure that is. */

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, Fault, type Say, useSay } from "../parts";
import type { Result } from "./search";

interface Props {
  result: Result | null;
  isStale: boolean;
  stop(): void;
  children: ComponentChildren;
}

function rounded(total: string): string {
  if (/^-?\d+$/.test(total)) return total;
  const short = Number(Number(total).toPrecision(10));
  return `${short === Number(total) ? "" : "≈"}${short}`;
}

function status({ found, fault, isRunning }: Result, say: Say): string {
  if (!found) return fault ? "" : say("Stopped before there was a path.", "경로를 찾기 전에 멈췄습니다.");
  if (found.status === "optimal") return say("✓ Proven best", "✓ 최적임이 증명됨");
  if (found.status === "no-path") return say("✗ Proven: there is no path", "✗ 경로가 없음이 증명됨");
  const [bound, gap] = [rounded(found.bound ?? ""), Math.abs(1 - Number(found.total) / Number(found.bound))];
  const apart = Number.isFinite(gap) ? ` (${(100 * gap).toFixed(1)}%)` : "";
  const state = isRunning ? say("… Searching", "… 찾는 중") : say("? Not proven", "? 증명되지 않음");
  return say(`${state}: no path beats ${bound}${apart}`, `${state}: ${bound}보다 나은 경로는 없음${apart}`);
}

/** The total and the bound, on a logarithmic clock, since most happens early. */
function Chart({ trail }: Pick<Result, "trail">): VNode {
  const say = useSay();
  const { total = 0, bound = 0 } = trail.at(-1) ?? {};
  // The first path is far off, and on an even scale it would flatten all the rest.
  const height = (value: number): number =>
    Math.asinh((2 * value - total - bound) / (Math.abs(bound - total) || 1));
  const all = trail.flatMap(({ total, bound }) => [total, bound].map(height));
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const [first = 0, last = 0] = [trail[0], trail.at(-1)].map((point) =>
    Math.log(1 + (point?.milliseconds ?? 0)),
  );
  const points = (part: "total" | "bound"): string =>
    trail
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
        aria-label={say("The total and the bound over time", "시간에 따른 점수와 한계")}
      >
        <polyline class="line second" points={points("bound")} />
        <polyline class="line" points={points("total")} />
      </svg>
      <figcaption class="quiet">{say("━ total   ┅ bound", "━ 점수   ┅ 한계")}</figcaption>
    </figure>
  );
}

export function Outcome({ result, isStale, stop, children }: Props): VNode {
  const say = useSay();
  // Most solves end within a frame, and a notice for each would flicker.
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(isStale), isStale ? 300 : 0);
    return () => clearTimeout(timer);
  }, [isStale]);
  const shown = isStale && isSlow ? null : result;
  const found = shown?.found;
  const time =
    shown &&
    (shown.milliseconds < 1000
      ? `${Math.ceil(shown.milliseconds)} ms`
      : `${(shown.milliseconds / 1000).toFixed(1)} s`);
  return (
    <section class="card outcome" aria-busy={isStale} aria-label={say("Result", "결과")}>
      <h2>{say("Total", "점수")}</h2>
      <div class="row">
        <output class="total" title={found?.total ?? ""} aria-live={shown?.isRunning ? "off" : "polite"}>
          {found?.total ? rounded(found.total) : "–"}
        </output>
        {(shown ? shown.isRunning : isSlow) && (
          <Button primary label={say("Stop", "멈추기")} onClick={stop} />
        )}
      </div>
      <p class={`status ${found?.status}`}>{shown ? status(shown, say) : say("… Solving", "… 푸는 중")}</p>
      {shown && found && (
        <p class="quiet">{`${say("method", "방법")} ${found.method} · ${shown.path.length / 2}${say(" cells", "칸")} · ${time}`}</p>
      )}
      <Fault>{shown?.fault ?? found?.warning}</Fault>
      {shown && shown.trail.length > 1 && <Chart trail={shown.trail} />}
      {children}
    </section>
  );
}
