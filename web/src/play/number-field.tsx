/** A text box for a number. */

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { useTranslate } from "../language";
import { isInRange, type Range } from "./rules";
import type { Gesture } from "./state";

interface Props {
  label: string;
  value: number | undefined;
  range: Range;
  /** What an empty box means. Without this, the box needs a number. */
  placeholder?: string;
  /** All that is typed until the box loses the focus is one gesture. */
  onChange(value: number | undefined, gesture: Gesture): void;
}

function parse(text: string, range: Range): number | null {
  const ascii = text.trim().replace("−", "-");
  const number = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(ascii) ? Number(ascii) : Number.NaN;
  return isInRange(number, range) ? number + 0 : null;
}

/** Reports each number as it is typed. While the text is not valid, the value is the one from before the typing. */
export function NumberField({ label, value, range, placeholder, onChange }: Props): VNode {
  const t = useTranslate();
  /** The typed text is shown only as long as the value is the one that it led to. */
  const [typed, setTyped] = useState<{ text: string; value?: number; isValid: boolean } | null>(null);
  const typing = useRef<{ gesture: Gesture; before?: number } | null>(null);
  const draft = typed && typed.value === value ? typed : null;
  const onInput = (text: string): void => {
    typing.current ??= { gesture: Symbol(), before: value };
    const number = placeholder && !text.trim() ? undefined : parse(text, range);
    const next = number === null ? typing.current.before : number;
    setTyped({ text, value: next, isValid: number !== null });
    if (next !== value) onChange(next, typing.current.gesture);
  };
  const finish = (): void => {
    typing.current = null;
    if (draft?.isValid !== false) setTyped(null);
  };
  const [least, most] = [range.least, range.most].map((limit) =>
    Math.abs(limit) === 1e15 ? `${limit < 0 ? "-" : ""}10¹⁵` : limit,
  );
  const stays = value ?? placeholder;
  return (
    <div class="number">
      <label class="field">
        <span>{label}</span>
        <input
          type="text"
          inputMode={range.least < 0 ? "text" : "decimal"}
          value={draft?.text ?? value ?? ""}
          placeholder={placeholder}
          aria-invalid={draft?.isValid === false}
          onInput={(event) => onInput(event.currentTarget.value)}
          onBlur={finish}
          onKeyDown={(event) => event.key === "Enter" && finish()}
        />
      </label>
      {draft?.isValid === false && (
        <p class="bad" role="alert">
          {t(
            `Use a ${range.isWhole ? "whole " : ""}number from ${least} to ${most}. Until then it is ${stays}.`,
            `${least} 이상 ${most} 이하의 ${range.isWhole ? "정수" : "수"}를 쓰세요. 지금 쓰는 값: ${stays}`,
          )}
        </p>
      )}
    </div>
  );
}
