/** Where a grid comes from: a preset, a file or a link. */

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { helper, messageOf } from "../engine";
import { Button, Fault, type Say, Select, useSay } from "../parts";
import type { Editor } from "./history";
import { decode } from "./link";
import { PRESETS } from "./presets";
import { type Problem, placesFor } from "./problem";

const MOST_BYTES = 200e6;
/** The longest side of an image that every browser draws. */
const MOST_SIDE = 16_384;

type Options = Record<string, string>;

export interface Opener {
  fault: string;
  isReading: boolean;
  notes: string[];
  file: File | null;
  options: Options;
  open(file: File, options?: Options): void;
  clear(): void;
}

async function read(file: File, chosen: Options, { rules }: Problem, say: Say): Promise<[Problem, string[]]> {
  const command = say("use the command", "명령줄 도구를 쓰세요");
  if (file.size > MOST_BYTES)
    throw new Error(`${say("the page takes files up to 200 MB", "파일은 200 MB까지 받습니다")}; ${command}`);
  const options = Object.entries(chosen).filter(([, text]) => text !== "auto");
  const [{ rows, cols, start, end, notes }, bytes] = await helper.ask(
    "read",
    { options },
    new Uint8Array(await file.arrayBuffer()),
  );
  if (Math.max(rows, cols) > MOST_SIDE) {
    throw new Error(
      `${say(`the page takes sides up to ${MOST_SIDE}`, `한 변은 ${MOST_SIDE}칸까지 받습니다`)}; ${command}`,
    );
  }
  const grid = { rows, cols, values: new Float64Array(bytes.buffer) };
  const places = placesFor(grid, rules.moves);
  const marks = { start: String(start ?? places.start), end: String(end ?? places.end) };
  return [{ grid, rules: { ...rules, ...marks }, file: { name: file.name, options } }, notes];
}

/** A file or a link can come at any time, so this listens even while the other half is shown. */
export function useOpener(editor: Editor, show: () => void): Opener {
  const say = useSay();
  const empty = {
    fault: "",
    isReading: false,
    notes: [] as string[],
    file: null as File | null,
    options: {} as Options,
  };
  const [state, setState] = useState(empty);
  const open = async (file: File, options: Options = {}): Promise<void> => {
    show();
    setState({ ...empty, file, options, isReading: true, notes: [say("Reading…", "읽는 중…")] });
    try {
      const [problem, notes] = await read(file, options, editor.latest(), say);
      editor.change(problem);
      setState({ ...empty, notes, file, options });
    } catch (error) {
      setState({ ...empty, fault: `${file.name}: ${messageOf(error)}`, file, options });
    }
  };
  const follow = async (): Promise<void> => {
    const { hash } = location;
    if (hash.length < 2) return;
    // The link has done its work, and a reload must keep what is changed from here on.
    history.replaceState(null, "", location.href.split("#")[0]);
    show();
    try {
      editor.change(await decode(hash, say));
      setState(empty);
    } catch (error) {
      setState({ ...empty, fault: messageOf(error) });
    }
  };
  const latest = useRef({ open, follow });
  latest.current = { open, follow };
  useEffect(() => {
    const listening = new AbortController();
    const drop = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop" && event.dataTransfer.files[0])
        latest.current.open(event.dataTransfer.files[0]);
    };
    addEventListener("dragover", drop, { signal: listening.signal });
    addEventListener("drop", drop, { signal: listening.signal });
    addEventListener("hashchange", () => latest.current.follow(), { signal: listening.signal });
    latest.current.follow();
    return () => listening.abort();
  }, []);
  return { ...state, open, clear: () => setState(empty) };
}

export function Open({ opener, editor }: { opener: Opener; editor: Editor }): VNode {
  const say = useSay();
  const picker = useRef<HTMLInputElement>(null);
  const { file, options } = opener;
  // After an undo, the grid can be another file's.
  const isCurrent = opener.fault || opener.isReading || editor.latest().file?.name === file?.name;
  const presets: [keyof typeof PRESETS, string][] = [
    ["terrain", say("Terrain", "지형")],
    ["maze", say("Maze", "미로")],
    ["seam", say("Seam", "심 카빙")],
    ["numbers", say("Numbers", "숫자")],
    ["hard", say("NP-hard", "NP-난해")],
    ["blank", say("Blank", "빈 격자")],
  ];
  const start = (name: keyof typeof PRESETS): void => {
    opener.clear();
    editor.change(PRESETS[name]());
  };
  const picked = (input: HTMLInputElement): void => {
    if (input.files?.[0]) opener.open(input.files[0]);
    input.value = "";
  };
  // These keep the names by which the readers' messages call them.
  const reading = {
    header: ["yes", "no"],
    labels: ["yes", "no"],
    decimal: ["point", "comma"],
    band: ["1", "2", "3", "4"],
    format: ["text", "digits", "chars"],
  };
  return (
    <section class="open">
      <div class="row presets">
        {presets.map(([name, label]) => (
          <Button key={name} label={label} onClick={() => start(name)} />
        ))}
        <Button primary label={say("Open a file", "파일 열기")} onClick={() => picker.current?.click()} />
        <span class="quiet">
          {say("or drop a CSV, PNG or GeoTIFF here", "CSV, PNG, GeoTIFF를 끌어다 놓아도 됩니다")}
        </span>
        <input ref={picker} type="file" hidden onChange={(event) => picked(event.currentTarget)} />
      </div>
      <Fault>{opener.fault}</Fault>
      {file && isCurrent && (
        <details open={Boolean(opener.fault)}>
          <summary>{[file.name, ...opener.notes].join(" · ")}</summary>
          <div class="row">
            {Object.entries(reading).map(([name, words]) => (
              <Select
                key={name}
                label={name}
                value={options[name] ?? "auto"}
                options={["auto", ...words].map((word) => [word, word])}
                onChange={(word) => opener.open(file, { ...options, [name]: word })}
              />
            ))}
          </div>
        </details>
      )}
    </section>
  );
}
