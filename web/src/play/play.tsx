/** Any grid under any rules. */

import type { VNode } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { useKept } from "../store";
import { Board, type Tool } from "./board";
import { RuleFields, Tools } from "./controls";
import { useHistory } from "./history";
import type { Field } from "./layers";
import { Open, useOpener } from "./open";
import { Outcome } from "./outcome";
import { PRESETS } from "./presets";
import type { Problem } from "./problem";
import { useSearch } from "./search";
import { Spread } from "./spread";
import { Take } from "./take";

interface Props {
  kept?: Problem;
  shown: boolean;
  show(): void;
}

export function Play({ kept, shown, show }: Props): VNode | null {
  const [history, editor] = useHistory(() => kept ?? PRESETS.terrain());
  const problem = history.now;
  const [tool, setTool] = useState<Tool>({ name: "wall", value: 9, size: 1 });
  const [spread, setSpread] = useState<[Problem, Field | null] | null>(null);
  const showField = useCallback((problem: Problem, field: Field | null) => setSpread([problem, field]), []);
  const [result, stop] = useSearch(problem, shown);
  const opener = useOpener(editor, show);
  // A large grid takes a while to store, so that waits for a pause.
  useKept("bestpath-play-1", problem, Math.min(1000, problem.grid.values.length / 2000));
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const key = event.key.toLowerCase();
      if (!shown || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
      event.preventDefault();
      (key === "y" || event.shiftKey ? editor.redo : editor.undo)();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [shown, editor]);
  if (!shown) return null;

  const field = spread?.[0] === problem ? spread[1] : null;
  // The last path stays until the next comes, unless it is of another grid or the field has yet to reach it.
  const fits =
    result?.problem.grid.rows === problem.grid.rows && result.problem.grid.cols === problem.grid.cols;
  const path = fits && (field?.spread ?? 1) === 1 ? result.path : null;
  const isStale = result?.problem !== problem;
  return (
    <main class="play">
      <Open opener={opener} editor={editor} />
      <section class="card stage">
        <Tools tool={tool} setTool={setTool} history={history} editor={editor} />
        <Board problem={problem} path={path} field={field} tool={tool} editor={editor} />
      </section>
      <aside>
        <Outcome result={result} isStale={isStale} stop={stop}>
          {result?.found?.hasField && (
            <Spread problem={problem} method={result.found.method} field={field} show={showField} />
          )}
        </Outcome>
        <RuleFields history={history} editor={editor} />
        <Take problem={problem} result={isStale ? null : result} />
      </aside>
    </main>
  );
}
