/** Stores the user's work across a reload. A change to the shape of a stored value needs a new key. */

import { get, set, update } from "idb-keyval";
import { useEffect, useMemo, useRef } from "preact/hooks";

type Key = `bestpath-${"settings-1" | "learn-1" | "learn-2" | "play-1" | "play-2"}`;

/** A browser may refuse storage, and the page must still work. */
export async function loadSaved<T>(key: Key): Promise<T | undefined> {
  try {
    return await get<T>(key);
  } catch {
    return undefined;
  }
}

/** Combines what another browser tab has `stored` with what this one has changed from `before` to `now`. */
type Merge<T> = (stored: T, before: T, now: T) => T;

/**
 * Saves the value at most `delay` milliseconds after it changes, even if it keeps changing. Without `merge`, it replaces
 * whatever is stored.
 */
export function useAutosave<T>(
  key: Key,
  value: T,
  { delay = 0, merge }: { delay?: number; merge?: Merge<T> } = {},
): void {
  const values = useRef({ loaded: value, saved: value, latest: value });
  values.current.latest = value;
  const saver = useMemo(() => {
    const save = async (): Promise<void> => {
      const { loaded, saved, latest } = values.current;
      // What this tab has only loaded may be older than what another has stored since.
      if (latest === loaded) return;
      values.current.saved = latest;
      try {
        await (merge
          ? update<T>(key, (stored) => (stored ? merge(stored, saved, latest) : latest))
          : set(key, latest));
      } catch (error) {
        console.warn("the work is not kept", error);
      }
    };
    return { save, isDue: false };
  }, [key, merge]);
  useEffect(() => {
    if (saver.isDue) return;
    saver.isDue = true;
    setTimeout(() => {
      saver.isDue = false;
      saver.save();
    }, delay);
  }, [saver, value, delay]);
  useEffect(() => {
    // Browser tabs share the store, so a tab saves its own work again when it gets the focus.
    addEventListener("focus", saver.save);
    return () => removeEventListener("focus", saver.save);
  }, [saver]);
}
