/** The language, and the controls that both halves of the page use. */

import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

export const Korean = createContext(false);

export type Say = (english: string, korean: string) => string;

/** The two texts stand side by side, so that neither is changed alone. */
export function useSay(): Say {
  const isKorean = useContext(Korean);
  return (english, korean) => (isKorean ? korean : english);
}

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

/** With an icon, the label is for hovering and for screen readers. */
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

export function Segments<T extends string>({ label, value, options, onChange }: ChoiceProps<T>): VNode {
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

export function Fault({ children }: { children: ComponentChildren }): VNode | null {
  return children ? (
    <p class="fault" role="alert">
      {children}
    </p>
  ) : null;
}

/** Where the clipboard is refused, the text is shown to be copied by hand. */
export function Copy({ label, text }: { label: string; text(): Promise<string | null> | string }): VNode {
  const say = useSay();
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
  return <Button label={done ? say("✓ Copied", "✓ 복사함") : label} onClick={copy} />;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Where an arrow key takes a cursor. With Shift it goes ten cells. */
export function moved(
  [row, col]: [number, number],
  event: KeyboardEvent,
  { rows, cols }: { rows: number; cols: number },
): [number, number] | null {
  const step = ARROWS[event.key];
  const go = (at: number, by: number, side: number): number =>
    Math.max(0, Math.min(side - 1, at + by * (event.shiftKey ? 10 : 1)));
  return step ? [go(row, step[0], rows), go(col, step[1], cols)] : null;
}
