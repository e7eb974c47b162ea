/** Keeps the work across a reload. A key's number changes with the shape of what it holds. */

import { get, set } from "idb-keyval";
import { useEffect } from "preact/hooks";

type Key = "bestpath-settings-1" | "bestpath-learn-1" | "bestpath-play-1";

/** A browser may refuse storage, and the page must still work. */
export async function recall<T>(key: Key): Promise<T | undefined> {
  try {
    return await get<T>(key);
  } catch {
    return undefined;
  }
}

export function useKept(key: Key, value: object, delay = 0): void {
  useEffect(() => {
    const keep = async (): Promise<void> => {
      try {
        await set(key, value);
      } catch (error) {
        console.warn("the work is not kept", error);
      }
    };
    const timer = setTimeout(keep, delay);
    // Tabs share the store, so the one that is in use writes its own work back.
    addEventListener("focus", keep);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", keep);
    };
  }, [key, value, delay]);
}
