/**
 * Mutates links for SECONDS. Each must be refused as broken or as newer, or give a problem that is
 * unchanged by encoding and decoding it again.
 *
 *   node tests/fuzz.js [SECONDS]
 */

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { buildSync } from "esbuild";

const entryPoints = [fileURLToPath(new URL("../src/play/link.ts", import.meta.url))];
const code = buildSync({ entryPoints, bundle: true, format: "esm", write: false }).outputFiles[0].text;
const { decode, encode } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

const VALID = {
  rows: 2,
  cols: 2,
  values: [1, null, -3.5, 4],
  goal: "max",
  moves: "8",
  cost: "distance",
  turnCost: 0,
  start: "0,0",
  end: "bottom",
};
const { rows, cols, values } = VALID;
const RULES = {
  goal: "min",
  moves: "4",
  cost: "steps",
  start: [[0, 0]],
  end: "any",
  keys: [[[[1, 0]], [[1, 1]]]],
  breaks: 1,
  longest_run: 2,
  cut_corners: false,
};
const NUMBERS = [0, 1, 2, 4, -1, 0.5, 1e308, 40_000];
const TEXTS = ["", "4", "abcd", "1,1", "-1,0", "0,9", "1e0,0", " 0,0", "0,0,0", "top", "min", "__proto__"];
const OTHERS = [
  null,
  true,
  [],
  {},
  { length: 4 },
  [1],
  [[0, 2]],
  ["max"],
  [[1], 2, 3, 4],
  ["1", 2, 3, 4],
  [0, 0, 0, 0],
];

let state = 1;
function randomBelow(count) {
  state = (state * 48271) % 0x7fffffff;
  return state % count;
}
const pick = (among) => among[randomBelow(among.length)];

function garble(text) {
  const at = randomBelow(text.length + 1);
  return text.slice(0, at) + pick(["", "", ...'09e-.,"[]{}_=%A']) + text.slice(at + pick([0, 1, 1, 9]));
}

function link() {
  const [version, rules] = [1 + randomBelow(2), { ...RULES }];
  const fields = version === 1 ? { ...VALID } : { rows, cols, values, rules };
  for (let left = randomBelow(4); left > 0; left--) {
    const part = version === 1 ? fields : pick([fields, rules]);
    part[pick(Object.keys(part))] = pick(pick([NUMBERS, TEXTS, OTHERS]));
  }
  const json = randomBelow(3) ? JSON.stringify(fields) : garble(JSON.stringify(fields));
  const hash = `#v${version}=${deflateSync(json).toString("base64url")}`;
  return randomBelow(8) ? hash : garble(hash);
}

const end = Date.now() + 1000 * Number(process.argv[2] ?? 60);
let [tried, accepted] = [0, 0];
for (; Date.now() < end; tried++) {
  const hash = link();
  const problem = await decode(hash).catch((error) =>
    assert.match(error.fault?.kind, /^(broken|newer)Link$/, hash),
  );
  if (!problem) continue;
  accepted++;
  assert.equal(problem.grid.values.length, problem.grid.rows * problem.grid.cols, hash);
  const again = await decode(await encode(problem));
  assert.equal(JSON.stringify(again), JSON.stringify(problem), hash);
}
assert.ok(accepted > 0 && accepted < tried);
console.log(`${tried} links, of which ${accepted} were accepted`);
