/** The Learn tab: a course of contest problems, each with a lesson, a path to draw and a judge. */

import type { VNode } from "preact";
import { useContext, useLayoutEffect, useMemo } from "preact/hooks";
import { faultOf } from "../faults";
import { CodePanel } from "../judge/code-panel";
import { PastePanel } from "../judge/paste-panel";
import { submit } from "../judge/submit";
import { IsKorean, useTranslate } from "../language";
import type { CourseEntry, Lesson, Topic } from "../protocol";
import { SolverClient, Stopped } from "../solver-client";
import { SegmentedControl } from "../widgets";
import { Attempt } from "./attempt";
import { Course } from "./course";
import { InputCard } from "./input-card";
import { encodePasted } from "./pasted";
import { type Dispatch, type LessonQuestion, progressOf, type State } from "./state";
import { StatementCard } from "./statement";
import { StepPlayer } from "./step-player";
import { useSavedLearn } from "./stored";

interface Props {
  course: Topic[];
  state: State;
  dispatch: Dispatch;
  shown: boolean;
}

const solver = new SolverClient();

async function solve(question: LessonQuestion, dispatch: Dispatch): Promise<void> {
  const { problem, korean, text } = question;
  try {
    const [lesson] = await solver.request("lesson", { problem, korean }, encodePasted(text));
    dispatch({ type: "lessonSolved", question, lesson });
  } catch (error) {
    if (!(error instanceof Stopped)) dispatch({ type: "lessonRefused", question, fault: faultOf(error) });
  }
}

function NotShown({ lesson: { rows, cols, diagram } }: { lesson: Lesson }): VNode {
  const t = useTranslate();
  return (
    <p class="sentence">
      {diagram
        ? t(
            "This input is solved, but its numbers or its states are beyond what the steps can show. Try a simpler one.",
            "이 입력의 답은 구했지만, 수나 상태가 단계별로 보여 줄 수 있는 범위를 벗어납니다. 더 간단한 입력을 써 보세요.",
          )
        : t(
            `This ${rows} x ${cols} input is solved, but the tables show up to 20 rows and 12 columns.`,
            `${rows} x ${cols} 입력의 답은 구했지만, 표는 20행 12열까지만 보여 줍니다.`,
          )}
    </p>
  );
}

/** The walkthrough or the drawn path, on the latest input that was valid. */
function LessonPanel({ state, dispatch }: Pick<Props, "state" | "dispatch">): VNode | null {
  const { solved, saved } = state;
  if (solved?.question.problem !== saved.problem) return null;
  const { lesson, question } = solved;
  const progress = progressOf(state);
  const { step = 0, drawn } = progress.firstCase === lesson.firstCase ? progress : {};
  const { diagram, walkthrough } = lesson;
  if (diagram && saved.mode === "draw") {
    const { picks, barred } = state;
    return (
      <Attempt {...{ question, diagram, drawn, picks, barred, dispatch }} mayRevisit={lesson.mayRevisit} />
    );
  }
  if (!diagram || !walkthrough) return <NotShown lesson={lesson} />;
  return <StepPlayer diagram={diagram} walkthrough={walkthrough} at={step} dispatch={dispatch} />;
}

export function Learn({ course, state, dispatch, shown }: Props): VNode | null {
  const [t, korean] = [useTranslate(), useContext(IsKorean)];
  const { saved, solved, refused, judging } = state;
  const { problem, mode } = saved;
  const entry = course.flatMap((topic) => topic.problems).find(({ id }) => id === problem) as CourseEntry;
  const progress = progressOf(state);
  const text = progress.text ?? entry.sample;
  const question = useMemo(() => ({ problem, korean, text }), [problem, korean, text]);
  useSavedLearn(state);
  useLayoutEffect(() => {
    solve(question, dispatch);
    return () => {
      if (solver.isBusy) solver.stop();
    };
  }, [question, dispatch]);
  const submission = judging?.isRunning ? judging.submission : null;
  useLayoutEffect(() => {
    if (submission) return submit(submission, (judging) => dispatch({ type: "judgeAdvanced", judging }));
  }, [submission, dispatch]);
  if (!shown) return null;

  const fault = refused?.question === question ? refused.fault : undefined;
  const lesson = solved?.question.problem === problem ? solved.lesson : undefined;
  const isOld = !lesson || solved?.question.text !== text;
  return (
    <main class="learn" aria-busy={!fault && solved?.question !== question}>
      <Course course={course} saved={saved} dispatch={dispatch} />
      <StatementCard key={problem} problem={problem} />
      <section class="card stage">
        <SegmentedControl
          label={t("Mode", "방식")}
          value={mode}
          options={[
            ["watch", t("Watch the method", "풀이 보기")],
            ["draw", t("Draw a path", "직접 그리기")],
            ["code", t("Write JavaScript", "자바스크립트로 풀기")],
            ["paste", t("Other languages", "다른 언어로 풀기")],
          ]}
          onChange={(mode) => dispatch({ type: "modeChosen", mode })}
        />
        {mode === "code" && (
          <CodePanel key={problem} entry={entry} code={progress.code} judging={judging} dispatch={dispatch} />
        )}
        {mode === "paste" && (
          <PastePanel key={problem} problem={problem} answered={progress.answered ?? 0} dispatch={dispatch} />
        )}
        {(mode === "watch" || mode === "draw") && (
          <>
            {fault && lesson && (
              <p class="notice">
                {t("This shows the last valid input.", "마지막으로 올바랐던 입력을 보여 주고 있습니다.")}
              </p>
            )}
            <div key={problem} class={isOld ? "lesson stale" : "lesson"} inert={isOld}>
              <LessonPanel state={state} dispatch={dispatch} />
            </div>
          </>
        )}
      </section>
      <InputCard
        {...{ entry, text, lesson, isOld, fault, dispatch }}
        canRestore={Boolean(progress.replaced)}
      />
    </main>
  );
}
