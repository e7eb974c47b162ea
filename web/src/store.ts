/** Stores the user's work across a reload. A change to the shape of a stored value needs a new key. */

import { get, set } from "idb-keyval";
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

/** Saves the value at most `delay` milliseconds after it changes, even if it keeps changing. */
export function useAutosave(key: Key, value: object, delay = 0): void {
  const latest = useRef(value);
  latest.current = value;
  const saver = useMemo(() => {
    const save = async (): Promise<void> => {
      try {
        await set(key, latest.current);
      } catch (error) {
        console.warn("the work is not kept", error);
      }
    };
    return { save, isDue: false };
  }, [key]);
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
