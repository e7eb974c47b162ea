/** For a program in any language: the page gives inputs to copy, and checks the outputs that are pasted. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../hooks";
import { useTranslate } from "../language";
import { encodePasted } from "../learn/pasted";
import type { Dispatch } from "../learn/state";
import type { Report } from "../protocol";
import { quickSolver, SolverClient } from "../solver-client";
import { Button, CopyButton, FaultMessage, LongText } from "../widgets";
import { ReportView } from "./report";

interface Props {
  problem: string;
  answered: number;
  dispatch: Dispatch;
}

interface Pasted {
  problem: string;
  input: string;
  output: string;
}

/** Making the inputs takes seconds, so it has a worker of its own. */
const solver = new SolverClient();

async function askInputs(problem: string): Promise<string[]> {
  if (solver.isBusy) solver.stop();
  return (await solver.request("exercises", { problem }))[0];
}

async function grade({ output, ...fields }: Pasted): Promise<Report | null> {
  return (await quickSolver.request("grade", fields, encodePasted(output)))[0];
}

function Exercise({ problem, input, answered, dispatch }: Props & { input: string }): VNode {
  const t = useTranslate();
  const [output, setOutput] = useState("");
  const [pasted, setPasted] = useState<Pasted | null>(null);
  const latest = useAnswer(pasted, grade);
  const graded = latest?.question.output === output ? latest : null;
  const labels = {
    input: t("Input for your program", "프로그램에 넣을 입력"),
    output: t("Your program's output", "프로그램의 출력"),
  };
  return (
    <>
      <div class="texts">
        <div>
          <h2>{labels.input}</h2>
          <LongText label={labels.input} text={input} />
        </div>
        <div>
          <h2>{labels.output}</h2>
          <textarea
            aria-label={labels.output}
            rows={5}
            spellcheck={false}
            value={output}
            onInput={(event) => setOutput(event.currentTarget.value)}
          />
        </div>
      </div>
      <div class="row">
        <CopyButton label={t("Copy the input", "입력 복사")} text={() => input} />
        {graded?.answer === null ? (
          <Button
            primary
            label={t("Next input", "다음 입력")}
            onClick={() => dispatch({ type: "exerciseReached", problem, answered: answered + 1 })}
          />
        ) : (
          <Button
            primary
            label={t("Check the output", "출력 확인")}
            onClick={() => setPasted({ problem, input, output })}
          />
        )}
      </div>
      <div class="judging" aria-live="polite">
        <FaultMessage fault={graded?.fault} />
        {graded?.answer === null && <p class="verdict good">{t("✓ That is right.", "✓ 맞았습니다.")}</p>}
        {graded?.answer && <ReportView problem={problem} report={graded.answer} dispatch={dispatch} />}
      </div>
    </>
  );
}

export function PastePanel({ problem, answered, dispatch }: Props): VNode {
  const t = useTranslate();
  const { answer: inputs, fault } = useAnswer(problem, askInputs) ?? {};
  const input = inputs?.[answered];
  return (
    <div class="panel">
      <p>
        {t(
          "Run your program on each input, and paste what it prints. These inputs are small, so they do not test its speed. For that, install the command and run:",
          "입력마다 프로그램을 실행하고 출력을 붙여 넣으세요. 작은 입력이므로 속도는 확인하지 않습니다. 속도까지 채점하려면 명령줄 도구를 설치하고 다음을 실행하세요:",
        )}{" "}
        <code>{`bestpath judge ${problem} solution.py`}</code>
      </p>
      <FaultMessage fault={fault} />
      <div class="row">
        <progress value={answered} max={inputs?.length} />
        <span class="quiet tally">
          {inputs
            ? t(
                `${answered} of ${inputs.length} inputs answered`,
                `입력 ${inputs.length}개 중 ${answered}개 통과`,
              )
            : t("… Making the inputs", "… 입력을 만드는 중")}
        </span>
      </div>
      {input && (
        <Exercise key={answered} problem={problem} input={input} answered={answered} dispatch={dispatch} />
      )}
      {inputs && !input && (
        <div class="row">
          <p class="verdict good">{t("✓ Every output was right.", "✓ 모든 출력이 맞았습니다.")}</p>
          <Button
            label={t("Start again", "처음부터 다시")}
            onClick={() => dispatch({ type: "exerciseReached", problem, answered: 0 })}
          />
        </div>
      )}
    </div>
  );
}
