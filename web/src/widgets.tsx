/** The controls that both tabs use. */

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { describeFault } from "./faults";
import { useTranslate } from "./language";
import type { Fault } from "./protocol";

const ICONS = {
  logo: "M4 4v10h8V8h8v12",
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  next: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  undo: "M9 4L4 9l5 5M4 9h10a5 5 0 010 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5 5 0 000 11h3",
  down: "M5 9l7 7 7-7",
  plus: "M5 12h14M12 5v14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  theme: "M20 14A8 8 0 1110 4a7 7 0 0010 10z",
};

export function Icon({ name }: { name: keyof typeof ICONS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  label: string;
  onClick(): void;
  icon?: keyof typeof ICONS;
  disabled?: boolean;
  primary?: boolean;
}

/** If there is an icon, the label becomes its tooltip and its name for screen readers. */
export function Button({ label, onClick, icon, disabled, primary }: ButtonProps): VNode {
  const named = icon ? { title: label, "aria-label": label } : {};
  return (
    <button type="button" class={primary ? "primary" : ""} onClick={onClick} disabled={disabled} {...named}>
      {icon ? <Icon name={icon} /> : label}
    </button>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: [value: T, text: string][];
  onChange(value: T): void;
}

export function SegmentedControl<T extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<T>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Select<T extends string>({ label, value, options, onChange }: ChoiceProps<T>): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function ErrorMessage({ children }: { children: ComponentChildren }): VNode | null {
  return children ? (
    <div class="error" role="alert">
      {children}
    </div>
  ) : null;
}

interface FaultProps {
  fault: Fault | undefined;
  /** The name of the file that the fault is about. */
  file?: string;
  /** Buttons that fix the fault. */
  children?: ComponentChildren;
}

export function FaultMessage({ fault, file, children }: FaultProps): VNode | null {
  const t = useTranslate();
  if (!fault) return null;
  return (
    <ErrorMessage>
      <p>{`${file ? `${file}: ` : ""}${t(...describeFault(fault))}`}</p>
      <div class="row fixes">{children}</div>
      {(fault.kind === "other" || fault.kind === "unreadable") && (
        <details>
          <summary>{t("Details", "자세한 내용(영어)")}</summary>
          <p lang="en">{fault.text}</p>
        </details>
      )}
    </ErrorMessage>
  );
}

/** More than this would make the page slow. */
const MAX_CHARACTERS = 20_000;

/** Shows a text in a box that scrolls, and says so if it is too long to show whole. */
export function LongText({ label, text }: { label: string; text: string }): VNode {
  const [t, rest] = [useTranslate(), text.trimEnd().length - MAX_CHARACTERS];
  return (
    <>
      <output class="text" aria-label={label} aria-live="off">
        {text.trimEnd().slice(0, MAX_CHARACTERS)}
      </output>
      {rest > 0 && <p class="quiet">{t(`… and ${rest} more characters`, `… ${rest}자 생략`)}</p>}
    </>
  );
}

/** If the browser refuses the clipboard, the text is shown to be copied by hand. */
export function CopyButton({
  label,
  text,
}: {
  label: string;
  text(): Promise<string | null> | string;
}): VNode {
  const t = useTranslate();
  const [done, setDone] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDone(false), done ? 1500 : 0);
    return () => clearTimeout(timer);
  }, [done]);
  const copy = async (): Promise<void> => {
    const content = await text();
    if (content === null) return;
    try {
      await navigator.clipboard.writeText(content);
      setDone(true);
    } catch {
      prompt(label, content);
    }
  };
  return (
    <button type="button" aria-label={label} aria-live="polite" onClick={copy}>
      {done ? t("✓ Copied", "✓ 복사함") : label}
    </button>
  );
}
