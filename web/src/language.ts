/** The choice between English and Korean. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";

export type Words = [english: string, korean: string];
export type Translate = (...words: Words) => string;

export const IsKorean = createContext(false);

/** Picks a text by the language. Both are written at each call, so that they are edited together. */
export function useTranslate(): Translate {
  const isKorean = useContext(IsKorean);
  return (english, korean) => (isKorean ? korean : english);
}
