/** Where a grid comes from: a preset, a file or a link. */

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { type Translate, useTranslate, type Words } from "../language";
import type { ReadingOption } from "../protocol";
import { describeCause } from "../remarks";
import { Button, FaultMessage, Select } from "../widgets";
import { openFile } from "./file";
import { PRESETS } from "./presets";
import { type Source, withEdges } from "./problem";
import type { Dispatch, State } from "./state";

interface Props {
  state: State;
  dispatch: Dispatch;
}

const PRESET_NAMES: [keyof typeof PRESETS, ...Words][] = [
  ["terrain", "Terrain", "지형"],
  ["maze", "Maze", "미로"],
  ["dungeon", "Dungeon", "던전"],
  ["seam", "Seam", "심 카빙"],
  ["numbers", "Numbers", "숫자"],
  ["hard", "NP-hard", "NP-난해"],
  ["blank", "Blank", "빈 격자"],
];

const OPTIONS: Record<string, { label: Words; values: string[] }> = {
  header: { label: ["Header", "머리글 줄"], values: ["yes", "no"] },
  labels: { label: ["Labels", "이름 열"], values: ["yes", "no"] },
  decimal: { label: ["Decimal", "소수점"], values: ["point", "comma"] },
  band: { label: ["Band", "밴드"], values: ["1", "2", "3", "4"] },
  format: { label: ["Format", "형식"], values: ["text", "digits", "chars", "triangle"] },
};

const KOREAN_VALUES: Record<string, string> = {
  auto: "자동",
  yes: "있음",
  no: "없음",
  point: "점",
  comma: "쉼표",
  text: "수의 표",
  digits: "한 자리 숫자",
  chars: "문자 미로",
  triangle: "삼각형",
};

function nameOfValue(value: string, t: Translate): string {
  return t(value, KOREAN_VALUES[value] ?? value);
}

function nameOfHint([name, value]: ReadingOption, t: Translate): string {
  const label = OPTIONS[name]?.label;
  if (label) return `${t(...label)}: ${nameOfValue(value, t)}`;
  const [letter] = value;
  return value.endsWith("=wall")
    ? t(`“${letter}” is a wall`, `“${letter}”: 벽`)
    : t(`“${letter}” is 1`, `“${letter}”: 1`);
}

/** A legend grows by one character at a time. Any other option replaces its earlier value. */
function withOption(options: ReadingOption[], [name, value]: ReadingOption): ReadingOption[] {
  const all = Object.fromEntries(options);
  all[name] = name === "legend" && all.legend ? `${all.legend},${value}` : value;
  return Object.entries(all).filter(([, value]) => value !== "auto");
}

function FileDetails({ source, dispatch }: { source: Source; dispatch: Dispatch }): VNode {
  const t = useTranslate();
  const { name, options, content, notes = [], warnings = [] } = source;
  const remarks = [...warnings, ...notes];
  return (
    <details class="source">
      <summary>
        {name}
        {notes.length > 0 && t(` · notes: ${notes.length}`, ` · 참고 ${notes.length}건`)}
        {warnings.length > 0 && (
          <b class="bad">{t(` · warnings: ${warnings.length}`, ` · 경고 ${warnings.length}건`)}</b>
        )}
      </summary>
      <ul class="quiet">
        {remarks.map(({ cause, text }) => (
          <li key={text}>{cause ? t(...describeCause(cause)) : text}</li>
        ))}
      </ul>
      <fieldset class="row" disabled={!content}>
        {Object.entries(OPTIONS).map(([option, { label, values }]) => (
          <Select
            key={option}
            label={t(...label)}
            value={Object.fromEntries(options)[option] ?? "auto"}
            options={["auto", ...values].map((value) => [value, nameOfValue(value, t)])}
            onChange={(value) =>
              content && openFile({ file: content, options: withOption(options, [option, value]) }, dispatch)
            }
          />
        ))}
        {!content && (
          <span class="quiet">
            {t("Open the file again to change these.", "바꾸려면 파일을 다시 여세요.")}
          </span>
        )}
      </fieldset>
    </details>
  );
}

/** A file that is being read, is waiting or was refused. */
function Opening({
  opening,
  dispatch,
}: {
  opening: NonNullable<State["opening"]>;
  dispatch: Dispatch;
}): VNode {
  const t = useTranslate();
  const { reading, opened, fault } = opening;
  const { file, options } = reading;
  if (fault) {
    const hints = fault.kind === "unreadable" ? fault.hints : [];
    return (
      <>
        <FaultMessage fault={fault} file={file.name}>
          {hints.map((hint) => (
            <Button
              key={String(hint)}
              label={nameOfHint(hint, t)}
              onClick={() => openFile({ file, options: withOption(options, hint) }, dispatch)}
            />
          ))}
        </FaultMessage>
        <FileDetails source={{ name: file.name, options, content: file }} dispatch={dispatch} />
      </>
    );
  }
  return (
    <div class="row notice" role="status">
      {opened
        ? t(
            `${file.name} is ready, but you have changed the grid meanwhile.`,
            `${file.name}: 다 읽었지만, 그 사이에 격자가 바뀌었습니다.`,
          )
        : t(`Reading ${file.name}…`, `${file.name} 읽는 중…`)}
      {opened && (
        <Button
          primary
          label={t("Open it now", "지금 열기")}
          onClick={() => dispatch({ type: "fileAccepted" })}
        />
      )}
      <Button label={t("Cancel", "취소")} onClick={() => dispatch({ type: "fileDismissed" })} />
    </div>
  );
}

export function Open({ state: { now, kept, opening, linkFault }, dispatch }: Props): VNode {
  const t = useTranslate();
  const picker = useRef<HTMLInputElement>(null);
  const { file, photo, hasEdges } = now.problem;
  const picked = (input: HTMLInputElement): void => {
    if (input.files?.[0]) openFile({ file: input.files[0], options: [] }, dispatch);
    input.value = "";
  };
  return (
    <section class="open" aria-busy={Boolean(opening && !opening.fault && !opening.opened)}>
      <div class="row presets">
        {PRESET_NAMES.map(([name, ...label]) => (
          <Button
            key={name}
            label={t(...label)}
            onClick={() => dispatch({ type: "presetChosen", problem: PRESETS[name]() })}
          />
        ))}
        <Button primary label={t("Open a file", "파일 열기")} onClick={() => picker.current?.click()} />
        <span class="quiet">{t("or drop one here", "끌어다 놓아도 됩니다")}</span>
        <input ref={picker} type="file" hidden onChange={(event) => picked(event.currentTarget)} />
      </div>
      <FaultMessage fault={linkFault} />
      {kept.length > 0 && (
        <div class="row notice">
          {t("A link has replaced your grid, which is kept.", "링크를 열기 전의 격자를 보관해 두었습니다.")}
          <Button
            primary
            label={t("Back to my grid", "내 격자로 돌아가기")}
            onClick={() => dispatch({ type: "keptRestored" })}
          />
          <Button label={t("Discard it", "버리기")} onClick={() => dispatch({ type: "keptDiscarded" })} />
        </div>
      )}
      {opening && <Opening opening={opening} dispatch={dispatch} />}
      {file && !opening?.fault && <FileDetails source={file} dispatch={dispatch} />}
      {photo && !hasEdges && (
        <div class="row notice">
          {t("A cell's value is its brightness in the photo.", "칸의 값은 사진의 밝기입니다.")}
          <Button
            label={t("Use its edges as the costs", "윤곽선을 비용으로 쓰기")}
            onClick={() => dispatch({ type: "problemEdited", edit: withEdges })}
          />
        </div>
      )}
    </section>
  );
}
