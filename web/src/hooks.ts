/** Hooks that both tabs use. */

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { faultOf } from "./faults";
import type { Fault } from "./protocol";

export interface Answered<Q, A> {
  question: Q;
  answer?: A;
  fault?: Fault;
}

/**
 * Asks whenever the question changes, and returns the latest answer. That comes with its own question, which is an
 * earlier one until the new answer arrives.
 */
export function useAnswer<Q, A>(question: Q | null, ask: (question: Q) => Promise<A>): Answered<Q, A> | null {
  const [answered, setAnswered] = useState<Answered<Q, A> | null>(null);
  useLayoutEffect(() => {
    if (question === null) return;
    let isWanted = true;
    ask(question).then(
      (answer) => isWanted && setAnswered({ question, answer }),
      (error) => isWanted && setAnswered({ question, fault: faultOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [question, ask]);
  return answered;
}

/** Listens for keys anywhere on the page, except where the user is typing. */
export function useShortcuts(listener: (event: KeyboardEvent) => void): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (!(event.target as Element).closest?.("input[type=text], textarea, [contenteditable]"))
        listener(event);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [listener]);
}

/** The width and the height of an element's content, in CSS pixels. */
export function useSize(element: RefObject<Element | null>): [width: number, height: number] {
  const [size, setSize] = useState<[number, number]>([1, 1]);
  useLayoutEffect(() => {
    if (!element.current) return;
    setSize([element.current.clientWidth, element.current.clientHeight]);
    const observer = new ResizeObserver(
      ([entry]) => entry && setSize([entry.contentRect.width, entry.contentRect.height]),
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
