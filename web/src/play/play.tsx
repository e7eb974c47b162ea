/** The Play tab, which edits and solves any grid under any rules. */

import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useShortcuts } from "../hooks";
import { Board } from "./board";
import { ExportCard } from "./export";
import { FieldAnimation } from "./field-animation";
import { openFile } from "./file";
import { Open } from "./open";
import { ResultCard } from "./result-card";
import { RuleFields } from "./rule-fields";
import { useSearch } from "./search";
import type { Dispatch, State } from "./state";
import { useSavedPlay } from "./stored";
import { Tools } from "./tools";

interface Props {
  state: State;
  dispatch: Dispatch;
  shown: boolean;
  show(): void;
}

/** A file can be dropped at any time, even while the Learn tab is shown. */
function useDroppedFiles(dispatch: Dispatch, show: () => void): void {
  useLayoutEffect(() => {
    const listening = new AbortController();
    const drop = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const [file] = event.dataTransfer.files;
      if (event.type !== "drop" || !file) return;
      show();
      openFile({ file, options: [] }, dispatch);
    };
    addEventListener("dragover", drop, { signal: listening.signal });
    addEventListener("drop", drop, { signal: listening.signal });
    return () => listening.abort();
  }, [dispatch, show]);
}

export function Play({ state, dispatch, shown, show }: Props): VNode | null {
  const { now, lastResult, tool } = state;
  const { problem, result } = now;
  useSearch(now, shown, dispatch);
  useSavedPlay(state);
  useDroppedFiles(dispatch, show);
  useShortcuts((event) => {
    const key = event.key.toLowerCase();
    if (!shown || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    dispatch({ type: key === "y" || event.shiftKey ? "redone" : "undone" });
  });
  if (!shown) return null;

  const field = state.field?.problem === problem ? state.field.field : null;
  const found = (result ?? lastResult)?.found;
  // The path is hidden until the field has spread.
  const drawn = (field?.progress ?? 1) === 1 ? (result ?? lastResult) : undefined;
  return (
    <main class="play">
      <Open state={state} dispatch={dispatch} />
      <section class="card stage">
        <Tools state={state} dispatch={dispatch} />
        <Board
          problem={problem}
          gridId={now.gridId}
          result={drawn}
          field={field}
          tool={tool.name}
          dispatch={dispatch}
        />
      </section>
      <aside>
        <ResultCard problem={problem} result={result} lastResult={lastResult} dispatch={dispatch}>
          {found?.hasField && (
            <FieldAnimation problem={problem} method={found.method} field={field} dispatch={dispatch} />
          )}
        </ResultCard>
        <RuleFields problem={problem} tool={tool} dispatch={dispatch} />
        <ExportCard problem={problem} result={result} />
      </aside>
    </main>
  );
}
