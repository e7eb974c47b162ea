/**
 * A problem in a link: `#v2=`, and deflated JSON in base64url.
 *
 * Users keep links, so what a version means never changes. A new rule gets a new version.
 */

import * as v from "valibot";
import { isInside } from "../cells";
import { Refusal } from "../faults";
import { deflate, fromBase64, inflate, toBase64 } from "../transfer";
import type { Problem } from "./problem";
import { COSTS, cellsOf, GOALS, MOVES, Rules, upgraded } from "./rules";

const MAX_CELLS = 40_000;
const MAX_CHARACTERS = 32_000;

const Side = v.pipe(v.number(), v.integer(), v.minValue(1));
const GRID = {
  rows: Side,
  cols: Side,
  values: v.pipe(v.array(v.nullable(v.pipe(v.number(), v.finite()))), v.maxLength(MAX_CELLS)),
};
const Version2 = v.object({ ...GRID, rules: Rules });
const Version1 = v.pipe(
  v.object({
    ...GRID,
    goal: v.picklist(GOALS),
    moves: v.picklist(MOVES),
    cost: v.picklist(COSTS),
    turnCost: v.number(),
    start: v.string(),
    end: v.string(),
  }),
  v.transform(({ rows, cols, values, ...rules }) => ({ rows, cols, values, rules: upgraded(rules) })),
  Version2,
);

/** Returns null if the problem is too large. */
export async function encode({ grid, rules }: Problem): Promise<string | null> {
  const { rows, cols, values } = grid;
  if (values.length > MAX_CELLS || values.some((value) => Math.abs(value) === Infinity)) return null;
  const text = toBase64(await deflate(JSON.stringify({ rows, cols, values: [...values], rules })));
  return text.length > MAX_CHARACTERS
    ? null
    : `#v2=${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function decode(hash: string): Promise<Problem> {
  if (hash.startsWith("#learn=")) throw new Refusal({ kind: "unknownLesson" });
  const [, version, text = ""] = /^#v(\d+)=(.*)$/.exec(hash) ?? [];
  if (Number(version) > 2) throw new Refusal({ kind: "newerLink" });
  const problem = await unpack(version === "1" ? Version1 : Version2, text).catch(() => null);
  if (!problem) throw new Refusal({ kind: "brokenLink" });
  return problem;
}

async function unpack(schema: typeof Version1 | typeof Version2, text: string): Promise<Problem | null> {
  if (text.length > MAX_CHARACTERS) return null;
  const json = await inflate(fromBase64(text.replaceAll("-", "+").replaceAll("_", "/")), "deflate");
  const { rows, cols, values, rules } = v.parse(schema, JSON.parse(new TextDecoder().decode(json)));
  const cells = [rules.start, rules.end, ...(rules.keys ?? []).flat()].flatMap(cellsOf);
  if (values.length !== rows * cols || !cells.every((cell) => isInside({ rows, cols }, cell))) return null;
  return { grid: { rows, cols, values: Float64Array.from(values, (value) => value ?? Number.NaN) }, rules };
}
