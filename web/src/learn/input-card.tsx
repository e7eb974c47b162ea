/** A problem's input, and its answer. */

import type { VNode } from "preact";
import { useTranslate } from "../language";
import type { CourseEntry, Fault, Lesson } from "../protocol";
import { quickSolver } from "../solver-client";
import { Button, CopyButton, FaultMessage, LongText } from "../widgets";
import type { Dispatch } from "./state";

interface Props {
  entry: CourseEntry;
  text: string;
  /** The latest lesson. If it `isOld`, it is about another text. */
  lesson?: Lesson;
  isOld: boolean;
  fault?: Fault;
  canRestore: boolean;
  dispatch: Dispatch;
}

/** More than this would make the text box slow. */
const MAX_SHOWN = 100_000;

function Answer({ lesson, isOld, fault }: Pick<Props, "lesson" | "isOld" | "fault">): VNode {
  const t = useTranslate();
  const shown = isOld && !fault ? undefined : lesson;
  const proven =
    shown?.isProven === false ? t("Answer, not proven best", "답 (최적임은 증명 못 함)") : t("Answer", "답");
  return (
    <div class={isOld ? "answer old" : "answer"}>
      <div class="row heading">
        <h2>
          {isOld && shown
            ? t("Old answer, to the last valid input", "이전 답 (마지막으로 올바랐던 입력)")
            : proven}
        </h2>
        {shown && !isOld && <CopyButton label={t("Copy the answer", "답 복사")} text={() => shown.answer} />}
      </div>
      <LongText
        label={t("Answer", "답")}
        text={shown?.answer ?? (fault ? "–" : t("… Solving", "… 푸는 중"))}
      />
      {shown && shown.cases > 1 && (
        <p class="quiet">
          {t(
            `The lesson shows the first of ${shown.cases} cases.`,
            `케이스 ${shown.cases}개 중 첫 번째를 보여 줍니다.`,
          )}
        </p>
      )}
    </div>
  );
}

export function InputCard({ entry, text, lesson, isOld, fault, canRestore, dispatch }: Props): VNode {
  const t = useTranslate();
  const replace = (text: string): void => dispatch({ type: "inputReplaced", problem: entry.id, text });
  const randomize = async (): Promise<void> => {
    const seed = Math.floor(Math.random() * 2 ** 32);
    replace((await quickSolver.request("random", { problem: entry.id, seed }))[0]);
  };
  const paste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (pasted.length <= MAX_SHOWN) return;
    event.preventDefault();
    dispatch({ type: "inputTyped", text: pasted });
  };
  return (
    <section class="card input">
      <h2>{t("Input", "입력")}</h2>
      <textarea
        aria-label={t("Input, in the contest's format", "문제의 형식에 맞춘 입력")}
        aria-invalid={Boolean(fault)}
        rows={6}
        spellcheck={false}
        value={text.length > MAX_SHOWN ? "" : text}
        placeholder={text ? t("(too long to show)", "(너무 길어 표시하지 않음)") : ""}
        onInput={(event) => dispatch({ type: "inputTyped", text: event.currentTarget.value })}
        onPaste={paste}
      />
      <FaultMessage fault={fault} />
      <div class="row">
        <Button label={t("Sample", "예제")} onClick={() => replace(entry.sample)} />
        <Button label={t("Random grid", "무작위 격자")} onClick={randomize} />
        {canRestore && (
          <Button
            label={t("Back to my input", "내 입력으로 돌아가기")}
            onClick={() => dispatch({ type: "inputRestored" })}
          />
        )}
      </div>
      <Answer lesson={lesson} isOld={isOld} fault={fault} />
    </section>
  );
}
