/** Where the learner writes JavaScript and has it judged. */

import type { VNode } from "preact";
import { type Translate, useTranslate } from "../language";
import type { Dispatch } from "../learn/state";
import type { CourseEntry } from "../protocol";
import { Button, FaultMessage } from "../widgets";
import { Editor } from "./editor";
import { ReportView } from "./report";
import type { Judging } from "./submit";

interface Props {
  entry: CourseEntry;
  code?: string;
  /** The latest submission, which may be for another problem. */
  judging?: Judging;
  dispatch: Dispatch;
}

/** The parser's words for an `import` or an `export`, which mean little to a learner. */
const MODULE_SYNTAX = /sourceType: module/;

function starterCode(t: Translate): string {
  return `// ${t("The same code runs under Node.js. console.error is free for debugging.", "같은 코드가 Node.js에서도 돌아갑니다. 디버깅에는 console.error를 쓰세요.")}
const lines = require("fs").readFileSync(0, "utf8").trim().split("\\n");
const numbersOf = (line) => line.trim().split(" ").map(Number);

let answer = 0;

console.log(answer);
`;
}

function status({ isRunning, progress, syntaxError, fault }: Judging, t: Translate): string {
  if (syntaxError || fault) return "";
  if (!progress)
    return isRunning ? t("… Making the cases", "… 케이스를 만드는 중") : t("Stopped.", "멈췄습니다.");
  const { stage, passed, cases } = progress;
  const count = t(`${passed} of ${cases} cases passed`, `케이스 ${cases}개 중 ${passed}개 통과`);
  if (!isRunning) return stage === "done" ? count : t(`Stopped: ${count}`, `멈춤: ${count}`);
  if (stage === "shrinking") return t("… Shrinking the input", "… 입력을 줄이는 중");
  return stage === "hinting" ? t("… Looking for the mistake", "… 원인을 찾는 중") : `… ${count}`;
}

function Verdict({ judging, code, dispatch }: { judging: Judging; code: string; dispatch: Dispatch }): VNode {
  const t = useTranslate();
  const { submission, isRunning, progress, syntaxError, fault } = judging;
  return (
    <div class="judging" aria-busy={isRunning} aria-live="polite">
      {submission.code !== code && (
        <p class="quiet">{t("The code has changed since this run.", "채점한 뒤에 코드가 바뀌었습니다.")}</p>
      )}
      <FaultMessage fault={fault} />
      {syntaxError && (
        <p class="verdict">
          <b class="bad">{t("✗ syntax error", "✗ 문법 오류")}</b>
          {t(
            ` in line ${syntaxError.line}: ${syntaxError.message}`,
            `(${syntaxError.line}번째 줄): ${syntaxError.message}`,
          )}
        </p>
      )}
      {syntaxError && MODULE_SYNTAX.test(syntaxError.message) && (
        <p class="notice">
          {t(
            'Leave out import and export. Write const fs = require("fs") instead.',
            'import와 export는 쓸 수 없습니다. 대신 const fs = require("fs")처럼 쓰세요.',
          )}
        </p>
      )}
      {progress?.report && (
        <ReportView problem={submission.problem} report={progress.report} dispatch={dispatch} />
      )}
      {progress?.stage === "done" && !progress.report && (
        <p class="verdict">
          <b class="good">{t("✓ accepted", "✓ 정답")}</b>
        </p>
      )}
    </div>
  );
}

export function CodePanel({ entry, code: written, judging: latest, dispatch }: Props): VNode {
  const t = useTranslate();
  const code = written ?? starterCode(t);
  const judging = latest?.submission.problem === entry.id ? latest : undefined;
  // The command gives JavaScript the same allowance.
  const seconds = 3 * entry.seconds + 2;
  const submit = (): void =>
    dispatch({ type: "codeSubmitted", submission: { problem: entry.id, code, seconds } });
  return (
    <div class="panel">
      <Editor
        key={t("en", "ko")}
        label={t(
          "Your program. Escape and then Tab leave the editor.",
          "프로그램. Escape를 누른 뒤 Tab을 누르면 편집기에서 나갑니다.",
        )}
        firstCode={code}
        onChange={(code) => dispatch({ type: "codeTyped", code })}
        onSubmit={submit}
      />
      <div class="row">
        {judging?.isRunning ? (
          <Button label={t("Stop", "멈추기")} onClick={() => dispatch({ type: "judgeStopped" })} />
        ) : (
          <Button primary label={t("Judge", "채점")} onClick={submit} />
        )}
        {judging?.progress && <progress value={judging.progress.passed} max={judging.progress.cases} />}
        <span class="quiet tally">
          {judging
            ? status(judging, t)
            : t(
                `Ctrl+Enter judges too. Each case gets ${seconds} s.`,
                `Ctrl+Enter로도 채점합니다. 케이스마다 ${seconds}초를 줍니다.`,
              )}
        </span>
      </div>
      {judging && <Verdict judging={judging} code={code} dispatch={dispatch} />}
    </div>
  );
}
