/** The code editor. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  /** The editor takes this text when it opens, and then keeps its own. */
  firstCode: string;
  onChange(code: string): void;
  onSubmit(): void;
}

export function Editor(props: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    const submit = (): boolean => {
      latest.current.onSubmit();
      return true;
    };
    const view = new EditorView({
      parent: element.current ?? undefined,
      doc: latest.current.firstCode,
      extensions: [
        lineNumbers(),
        history(),
        javascriptLanguage,
        syntaxHighlighting(classHighlighter),
        indentOnInput(),
        bracketMatching(),
        keymap.of([{ key: "Mod-Enter", run: submit }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
        EditorView.contentAttributes.of(() => ({ "aria-label": latest.current.label })),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && latest.current.onChange(state.doc.toString()),
        ),
      ],
    });
    return () => view.destroy();
  }, []);
  return <div class="editor" ref={element} />;
}
