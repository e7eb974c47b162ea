/** What a problem asks, and the outline of its method. */

import type { VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { useAnswer } from "../hooks";
import { IsKorean, useTranslate } from "../language";
import type { Statement, Subject } from "../protocol";
import { quickSolver } from "../solver-client";
import { FaultMessage } from "../widgets";

async function ask(subject: Subject): Promise<Statement> {
  return (await quickSolver.request("statement", subject))[0];
}

/** The outline is laid out for a terminal, where a formula is an indented line. */
function Outline({ parts }: { parts: string[] }): VNode {
  const pieces = parts.flatMap((part) => part.split(/^( {4}.*)$/m)).filter((piece) => piece.trim());
  return (
    <>
      {pieces.map((piece, index) =>
        piece.startsWith(" ") ? <code key={index}>{piece}</code> : <p key={index}>{piece}</p>,
      )}
    </>
  );
}

export function StatementCard({ problem }: { problem: string }): VNode {
  const [t, korean] = [useTranslate(), useContext(IsKorean)];
  const subject = useMemo(() => ({ problem, korean }), [problem, korean]);
  const { question, answer: statement, fault } = useAnswer(subject, ask) ?? {};
  return (
    <section class="card statement" aria-busy={question !== subject}>
      <FaultMessage fault={fault} />
      {statement?.story.map((paragraph) => (
        <p key={paragraph} class="story">
          {paragraph}
        </p>
      ))}
      <p>{statement?.task}</p>
      <details>
        <summary>{t("Format and limits", "입출력과 제한")}</summary>
        <dl>
          <dt>{t("Input", "입력")}</dt>
          <dd>{statement?.input}</dd>
          <dt>{t("Output", "출력")}</dt>
          <dd>{statement?.output}</dd>
          <dt>{t("Limits", "제한")}</dt>
          <dd>{statement?.limits}</dd>
        </dl>
      </details>
      <details class="method">
        <summary>{t("How it is solved", "풀이 개요")}</summary>
        <Outline parts={statement?.method ?? []} />
      </details>
    </section>
  );
}
