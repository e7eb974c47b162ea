/** The same problem as a command line, as Python, and as files. */

import type { Grid } from "../protocol";
import { cellOf, type Problem, valueAt } from "./problem";

/** A larger grid is named as a file. */
const MOST_INLINE = 40_000;
const PLAIN: [string, string][] = [
  ["header", "no"],
  ["labels", "no"],
  ["decimal", "point"],
  ["format", "text"],
];

function spell(value: number): string {
  if (Number.isNaN(value)) return "nan";
  return Number.isFinite(value) ? String(value) : value > 0 ? "inf" : "-inf";
}

function rowOf({ cols, values }: Grid, row: number, joint: string): string {
  return Array.from(values.subarray(row * cols, (row + 1) * cols), spell).join(joint);
}

function lines(grid: Grid, joint: string): string[] {
  return Array.from({ length: grid.rows }, (_, row) => rowOf(grid, row, joint));
}

/** The file that the code names, if it names one. */
function fileOf({ grid, file }: Problem): Problem["file"] {
  return file ?? (grid.values.length > MOST_INLINE ? { name: "grid.csv", options: PLAIN } : undefined);
}

function quote(word: string): string {
  return /^[\w.,=/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function asCommand(problem: Problem): string {
  const { goal, moves, cost, turnCost, start, end } = problem.rules;
  const file = fileOf(problem);
  const words = ["bestpath", "solve", ...(file ? [`./${file.name}`] : []), `--${goal}`, "--moves", moves];
  words.push(
    "--cost",
    cost,
    "--start",
    start,
    "--end",
    end,
    ...(turnCost ? [`--turn-cost=${turnCost}`] : []),
  );
  words.push(
    ...(file?.options ?? PLAIN).map(([name, text]) => `--${name === "format" ? "read" : name}=${text}`),
  );
  const line = words.map(quote).join(" ");
  return file ? `${line}\n` : `${line} <<'END'\n${lines(problem.grid, " ").join("\n")}\nEND\n`;
}

export function asPython(problem: Problem): string {
  const { goal, moves, cost, turnCost, start, end } = problem.rules;
  const file = fileOf(problem);
  // A string of JSON is one of Python too.
  const place = (text: string): string =>
    cellOf(text) ? `(${cellOf(text)?.join(", ")})` : JSON.stringify(text);
  const option = ([name, text]: [string, string]): string =>
    `, ${name}=${name === "band" ? Number(text) : JSON.stringify(text)}`;
  const grid = file
    ? `grid = bestpath.read(${JSON.stringify(file.name)}${file.options.map(option).join("")})`
    : `grid = [\n${lines(problem.grid, ", ")
        .map((line) => `    [${line}],\n`)
        .join("")}]`;
  const names = ["inf", "nan"].filter((name) => !file && grid.includes(name)).join(", ");
  const rules = `"${goal}", "${moves}", cost="${cost}", start=${place(start)}, end=${place(end)}`;
  return [
    ...(names ? [`from math import ${names}\n`] : []),
    "import bestpath\n",
    grid,
    `best = bestpath.solve(grid, ${rules}${turnCost ? `, turn_cost=${turnCost}` : ""})`,
    "print(best.total)\n",
  ].join("\n");
}

/** Lines of a file, made in slices so that the page stays alive. */
async function sliced(count: number, line: (index: number) => string): Promise<string[]> {
  const made: string[] = [];
  for (let pause = performance.now() + 30; made.length < count; ) {
    made.push(`${line(made.length)}\n`);
    if (performance.now() > pause) {
      await new Promise((resume) => setTimeout(resume));
      pause = performance.now() + 30;
    }
  }
  return [made.join("")];
}

export function gridFile(grid: Grid): Promise<string[]> {
  return sliced(grid.rows, (row) => rowOf(grid, row, ", "));
}

/** As `solve --format csv` prints it. */
export async function pathFile(grid: Grid, path: Uint32Array): Promise<string[]> {
  const line = (index: number): string => {
    const [row = 0, col = 0] = path.subarray(2 * index, 2 * index + 2);
    return `${row},${col},${spell(valueAt(grid, [row, col]))}`;
  };
  return ["row,col,value\n", ...(await sliced(path.length / 2, line))];
}
