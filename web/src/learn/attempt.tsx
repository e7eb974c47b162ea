/** A path drawn by hand, which the solver's verifier checks step by step. */

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { isSameCell } from "../cells";
import { useAnswer } from "../hooks";
import { useTranslate } from "../language";
import type { Cell, Comments, Diagram } from "../protocol";
import { quickSolver } from "../solver-client";
import { Button, FaultMessage } from "../widgets";
import { encodePasted } from "./pasted";
import type { Dispatch, LessonQuestion } from "./state";
import { bestLines, cellWidthFor, Key, Table, Tables } from "./table";

interface Props {
  question: LessonQuestion;
  diagram: Diagram;
  mayRevisit: boolean;
  drawn?: Cell[];
  picks: Cell[];
  barred?: Cell;
  dispatch: Dispatch;
}

const NO_CELLS: Cell[] = [];
const SIGNS = { unfinished: "", stuck: "✗ ", beaten: "", best: "✓ " };

async function ask({
  text,
  ...fields
}: LessonQuestion & { cells: Cell[]; next: Cell | null }): Promise<Comments> {
  return (await quickSolver.request("attempt", fields, encodePasted(text)))[0];
}

export function Attempt({
  question,
  diagram,
  mayRevisit,
  drawn = NO_CELLS,
  picks,
  barred,
  dispatch,
}: Props): VNode {
  const t = useTranslate();
  const [showsBest, setShowsBest] = useState(false);
  const next = picks[0] ?? barred ?? null;
  const attempt = useMemo(() => ({ ...question, cells: drawn, next }), [question, drawn, next]);
  const answered = useAnswer(attempt, ask);
  useLayoutEffect(() => {
    if (answered?.question !== attempt || !attempt.next) return;
    dispatch({ type: "pickChecked", cell: attempt.next, isAllowed: answered.answer?.objection === null });
  }, [answered, attempt, dispatch]);

  const shorten = (length: number): void => dispatch({ type: "pathShortened", length });
  const pick = (cell: Cell, isDragged: boolean): void => {
    if (isDragged && !mayRevisit && !picks.length && isSameCell(cell, drawn.at(-2)))
      shorten(drawn.length - 1);
    else dispatch({ type: "cellPicked", cell });
  };
  const { comment, objection } = answered?.answer ?? {};
  const revisited = barred ? drawn.findLastIndex((cell) => isSameCell(cell, barred)) : -1;
  const [cellWidth, hasBest] = [cellWidthFor(diagram), showsBest && diagram.paths.length > 0];
  const invitation = diagram.starts.length
    ? t("Tap or drag through the cells, from S.", "S 칸부터 차례로 누르거나 끌어 보세요.")
    : t(
        "Tap or drag through the cells, from any of them.",
        "아무 칸에서나 시작해 차례로 누르거나 끌어 보세요.",
      );
  return (
    <div
      class="panes attempt"
      style={{ "--shape": ((hasBest ? 2 : 1) * diagram.rows) / diagram.cols }}
      aria-busy={answered?.question !== attempt || picks.length > 0}
    >
      <Tables diagram={diagram} cellWidth={cellWidth} count={hasBest ? 2 : 1} leastScale={0.4}>
        <Table
          diagram={diagram}
          title={t("your path", "내 경로")}
          cellWidth={cellWidth}
          classesOf={(cell) =>
            isSameCell(cell, barred) ? "barred" : isSameCell(cell, drawn.at(-1)) ? "writes" : ""
          }
          lines={[{ cells: drawn }]}
          onPick={pick}
        />
        {hasBest && (
          <Table
            diagram={diagram}
            title={t("a best path", "최적 경로")}
            cellWidth={cellWidth}
            lines={bestLines(diagram)}
          />
        )}
      </Tables>
      <div class="narration">
        <Key diagram={diagram} others={["barred", hasBest && diagram.paths.length > 1 && "second"]} />
        <FaultMessage fault={answered?.fault} />
        <p class="sentence" aria-live="polite">
          {barred && objection && <b class="bad">{`✗ ${answered?.question.next}: ${objection} `}</b>}
          {revisited >= 0 && (
            <Button
              label={t(`Go back to ${barred}`, `${barred} 칸으로 되돌리기`)}
              onClick={() => shorten(revisited + 1)}
            />
          )}
          {comment ? (
            <span class={comment.status}>{SIGNS[comment.status] + comment.text}</span>
          ) : (
            `${invitation} ${t("With keys, use the arrows and Space.", "키보드로는 화살표와 스페이스를 씁니다.")}`
          )}
        </p>
        <div class="row">
          <Button
            label={t("Take back", "한 칸 무르기")}
            onClick={() => shorten(drawn.length - 1)}
            disabled={!drawn.length}
          />
          <Button label={t("Clear", "지우기")} onClick={() => shorten(0)} disabled={!drawn.length} />
          <Button
            label={showsBest ? t("Hide the best", "정답 숨기기") : t("Show the best", "정답 보기")}
            onClick={() => setShowsBest(!showsBest)}
            disabled={!diagram.paths.length}
          />
        </div>
      </div>
    </div>
  );
}
