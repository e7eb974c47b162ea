/** The three contest problems: the statement, the input and the lesson on it. */

import type { VNode } from "preact";
import { useCallback, useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Engine, messageOf, Stopped } from "../engine";
import { Button, Copy, Fault, Korean, Segments, useSay } from "../parts";
import type { Cell, Lesson, Source } from "../protocol";
import { useKept } from "../store";
import { Attempt } from "./attempt";
import { Watch } from "./watch";

type Name = "descent" | "robot" | "coaster";

interface Progress {
  text?: string;
  step?: number;
  drawn?: Cell[];
}

export interface Work extends Partial<Record<Name, Progress>> {
  problem: Name;
  mode: "watch" | "draw";
}

/** A contest's largest input has 5 MB. */
const MOST_TEXT = 8_000_000;
/** More than this would make the text box slow. */
const MOST_SHOWN = 100_000;
const NO_CELLS: Cell[] = [];
const engine = new Engine();

export function Learn({ kept, shown }: { kept?: Work; shown: boolean }): VNode | null {
  const [say, korean] = [useSay(), useContext(Korean)];
  const [work, setWork] = useState<Work>(kept ?? { problem: "descent", mode: "watch" });
  const [loaded, setLoaded] = useState<{ problem: Name; lesson: Lesson } | null>(null);
  const [draft, setDraft] = useState<string | null>(null);
  const [fault, setFault] = useState("");
  const [isSlow, setSlow] = useState(false);
  const busy = useRef(false);
  useKept("bestpath-learn-1", work);
  const { problem, mode } = work;

  const note = useCallback(
    (progress: Progress) => setWork((old) => ({ ...old, [problem]: { ...old[problem], ...progress } })),
    [problem],
  );
  const go = useCallback((step: number) => note({ step }), [note]);
  /** A bad input leaves the lesson as it was. */
  const load = async (source: Source, text = "", isNew = true): Promise<void> => {
    if (text.length > MOST_TEXT)
      return setFault(say("The page takes up to 8 MB of input.", "입력은 8 MB까지 받습니다."));
    if (busy.current) engine.stop();
    busy.current = true;
    const notice = setTimeout(() => setSlow(true), 200);
    try {
      const [lesson] = await engine.ask(
        "lesson",
        { problem, korean, source },
        new TextEncoder().encode(text),
      );
      setLoaded({ problem, lesson });
      if (isNew) setFault("");
      if (isNew) note({ text: lesson.text, step: 0, drawn: [] });
      if (source !== "given" && isNew) setDraft(null);
    } catch (error) {
      if (error instanceof Stopped) return;
      setFault(messageOf(error));
    } finally {
      clearTimeout(notice);
    }
    busy.current = false;
    setSlow(false);
  };
  // A new text comes from `load` itself.
  useEffect(() => {
    const text = work[problem]?.text;
    load(text ? "given" : "sample", text, false);
  }, [problem, korean]);
  useLayoutEffect(() => {
    setDraft(null);
    setFault("");
  }, [problem]);
  if (!shown) return null;

  const lesson = loaded?.problem === problem ? loaded.lesson : null;
  const { step = 0, drawn = NO_CELLS } = work[problem] ?? {};
  const values = lesson?.walkthrough?.tables[0];
  const text = draft ?? lesson?.text ?? "";
  const enter = (text: string): void => {
    setDraft(text);
    load("given", text);
  };
  const paste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (pasted.length <= MOST_SHOWN) return;
    event.preventDefault();
    enter(pasted);
  };
  const problems: [Name, string][] = [
    ["descent", say("always down", "아래로만")],
    ["robot", say("never up", "위로는 못 감")],
    ["coaster", say("any direction", "어느 방향이든")],
  ];

  return (
    <main class="learn">
      <nav class="problems" aria-label={say("Problem", "문제")}>
        {problems.map(([name, rule]) => (
          <button
            type="button"
            key={name}
            aria-pressed={name === problem}
            onClick={() => setWork({ ...work, problem: name })}
          >
            <b>{name}</b>
            <span>{rule}</span>
          </button>
        ))}
      </nav>
      <section class="card statement">
        <p>{lesson?.statement.task}</p>
        <details>
          <summary>{say("Format and limits", "입출력과 제한")}</summary>
          <dl>
            <dt>{say("Input", "입력")}</dt>
            <dd>{lesson?.statement.input}</dd>
            <dt>{say("Output", "출력")}</dt>
            <dd>{lesson?.statement.output}</dd>
            <dt>{say("Limits", "제한")}</dt>
            <dd>{lesson?.statement.limits}</dd>
          </dl>
        </details>
      </section>
      <section class="card stage">
        <Segments
          label={say("Mode", "방식")}
          value={mode}
          options={[
            ["watch", say("Watch the method", "풀이 보기")],
            ["draw", say("Draw a path", "직접 그리기")],
          ]}
          onChange={(mode) => setWork({ ...work, mode })}
        />
        {lesson && !values && (
          <p class="sentence">
            {say(
              `This ${lesson.rows} x ${lesson.cols} input is solved, but the tables show up to 20 rows and 12 columns of modest numbers.`,
              `${lesson.rows} x ${lesson.cols} 입력의 답은 구했지만, 표는 수가 너무 크지 않은 20행 12열까지만 보여 줍니다.`,
            )}
          </p>
        )}
        {lesson?.walkthrough && mode === "watch" && (
          <Watch key={problem} lesson={lesson} {...lesson.walkthrough} at={step} go={go} />
        )}
        {lesson && values && mode === "draw" && (
          <Attempt
            key={problem + lesson.text}
            problem={problem}
            lesson={lesson}
            table={values}
            drawn={drawn}
            draw={(drawn) => note({ drawn })}
          />
        )}
      </section>
      <section class="card input">
        <h2>{say("Input", "입력")}</h2>
        <textarea
          aria-label={say("Input, in the contest's format", "문제의 형식에 맞춘 입력")}
          aria-invalid={Boolean(fault)}
          rows={6}
          spellcheck={false}
          value={text.length > MOST_SHOWN ? "" : text}
          placeholder={text ? say("(too long to show)", "(너무 길어 표시하지 않음)") : ""}
          onInput={(event) => enter(event.currentTarget.value)}
          onPaste={paste}
        />
        <Fault>{fault}</Fault>
        <div class="row">
          <Button label={say("Sample", "예제")} onClick={() => load("sample")} />
          <Button
            label={say("Random grid", "무작위 격자")}
            onClick={() => load({ seed: Math.floor(Math.random() * 2 ** 32) })}
          />
        </div>
        <h2>
          {lesson?.proven === false
            ? say("Answer, not proven best", "답 (최적임은 증명 못 함)")
            : say("Answer", "답")}
        </h2>
        <div class="row answer">
          <output>{isSlow ? say("… Solving", "… 푸는 중") : lesson?.answer.slice(0, 300)}</output>
          {!isSlow && <Copy label={say("Copy the answer", "답 복사")} text={() => lesson?.answer ?? ""} />}
        </div>
      </section>
    </main>
  );
}
