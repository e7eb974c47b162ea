/** The report on a rejected program: why, on which input, and the likely mistake. */

import type { VNode } from "preact";
import { useTranslate } from "../language";
import type { Dispatch } from "../learn/state";
import { bestLines, cellWidthFor, Table } from "../learn/table";
import type { Report } from "../protocol";
import { Button, CopyButton, LongText } from "../widgets";

interface Props {
  problem: string;
  report: Report;
  dispatch: Dispatch;
}

/** Chromium's and Firefox's words for a stack overflow. */
const STACK_OVERFLOW = /Maximum call stack size|too much recursion/;

function Drawings({ report: { diagrams, pictures, path } }: Pick<Props, "report">): VNode {
  const t = useTranslate();
  const [first] = diagrams;
  return (
    <div class="drawings">
      {diagrams.map((diagram, index) => {
        const what = diagram.paths.length ? t("a best path", "최적 경로") : t("the grid", "격자");
        const title =
          diagrams.length > 1 ? t(`case ${index + 1}: ${what}`, `케이스 ${index + 1}: ${what}`) : what;
        return (
          <Table
            key={title}
            diagram={diagram}
            title={title}
            cellWidth={cellWidthFor(diagram)}
            lines={bestLines(diagram)}
          />
        );
      })}
      {first && path.length > 0 && (
        <Table
          diagram={first}
          title={t("your path", "프로그램의 경로")}
          cellWidth={cellWidthFor(first)}
          lines={[{ cells: path }]}
        />
      )}
      {pictures.map((picture) => (
        <img
          key={picture}
          src={`data:image/png;base64,${picture}`}
          alt={t("The input, drawn", "입력을 그린 그림")}
        />
      ))}
    </div>
  );
}

export function ReportView({ problem, report, dispatch }: Props): VNode {
  const t = useTranslate();
  const { verdict, reason, hint, purpose, shrunkFrom, input, output, answer, log } = report;
  const size = shrunkFrom?.join(" x ");
  const texts: [string, string][] = [
    [size ? t(`Input, shrunk from ${size}`, `입력(${size}에서 줄임)`) : t("Input", "입력"), input],
    [t("Your output", "프로그램의 출력"), output.trim() ? output : t("(nothing)", "(없음)")],
    [t("Right answer", "정답"), answer],
    ...(log ? [["console.error", log] as [string, string]] : []),
  ];
  const study = (): void => {
    dispatch({ type: "inputReplaced", problem, text: input });
    dispatch({ type: "modeChosen", mode: "watch" });
  };
  return (
    <div class="report">
      <p class="verdict">
        <b class="bad">{`✗ ${t(...verdict)}`}</b>
        {`: ${t(...reason)}`}
      </p>
      {hint && <p class="notice hint">{`${t("Hint", "힌트")}: ${t(...hint)}`}</p>}
      {purpose && (
        <p class="notice">
          {t(`The case was built to catch ${purpose[0]}.`, `이 케이스가 노리는 실수: ${purpose[1]}.`)}
        </p>
      )}
      {STACK_OVERFLOW.test(reason[0]) && (
        <p class="notice">
          {t(
            "A browser allows only some thousands of nested calls. If the recursion is right, write it as a loop, or use bestpath judge, which allows far more.",
            "브라우저에서는 함수 호출을 수천 단계까지만 중첩할 수 있습니다. 재귀가 맞다면 반복문으로 바꾸거나, 훨씬 깊은 재귀를 허용하는 bestpath judge를 쓰세요.",
          )}
        </p>
      )}
      <div class="texts">
        {texts.map(([label, text]) => (
          <div key={label}>
            <h2>{label}</h2>
            <LongText label={label} text={text} />
          </div>
        ))}
      </div>
      <Drawings report={report} />
      <div class="row">
        <CopyButton label={t("Copy this input", "이 입력 복사")} text={() => input} />
        {report.diagrams.length > 0 && (
          <Button label={t("Watch the method on it", "이 입력의 풀이 보기")} onClick={study} />
        )}
      </div>
    </div>
  );
}
