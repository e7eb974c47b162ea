/** The same problem as a command line, and as Python. */

import type { Cell, ReadingOption, RuleSpec } from "../protocol";
import { lines } from "./csv";
import type { Problem } from "./problem";
import { questionOf } from "./rules";

/** The code refers to a larger grid by a file name instead of listing it. */
const MAX_INLINE = 40_000;
const BARE_GRID_OPTIONS: ReadingOption[] = [
  ["header", "no"],
  ["labels", "no"],
  ["decimal", "point"],
  ["format", "text"],
];

/** The file that the code names, if it names one. */
function fileOf({ grid, file }: Problem): Problem["file"] {
  if (file || grid.values.length <= MAX_INLINE) return file;
  return { name: "grid.csv", options: BARE_GRID_OPTIONS };
}

function quote(word: string): string {
  return /^[\w.,=/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function given(spec: Partial<RuleSpec>): [key: string, value: unknown][] {
  return Object.entries(spec).filter(([, value]) => value !== undefined);
}

function flagsOf(spec: RuleSpec): string[] {
  return given(spec).flatMap(([key, value]) => {
    if (key === "goal") return `--${value}`;
    if (key === "cut_corners") return "--no-corner-cutting";
    const flag = `--${key.replace("_", "-")}`;
    return value === true ? flag : (Array.isArray(value) ? value : [value]).map((part) => `${flag}=${part}`);
  });
}

/** `paths` are the files that follow the grid. */
function command(
  name: string,
  problem: Problem,
  paths: string[],
  { keys, ...spec }: RuleSpec,
  more: string[],
): string {
  const file = fileOf(problem);
  const reading = (file?.options ?? BARE_GRID_OPTIONS).map(
    ([option, text]) => `--${option === "format" ? "read" : option}=${text}`,
  );
  const words = [
    "bestpath",
    name,
    file ? `./${file.name}` : "-",
    ...paths,
    ...flagsOf(spec),
    ...more,
    ...reading,
  ];
  // A flag names one cell of a door, so the keys go into a rules file. JSON's lists are TOML's too.
  const documents = [
    keys && { opening: " --rules=/dev/fd/3 3<<'RULES'", body: `keys = ${JSON.stringify(keys)}\nRULES\n` },
    !file && { opening: " <<'END'", body: `${lines(problem.grid, " ").join("\n")}\nEND\n` },
  ].flatMap((document) => document || []);
  const [openings, bodies] = [documents.map(({ opening }) => opening), documents.map(({ body }) => body)];
  return `${words.map(quote).join(" ")}${openings.join("")}\n${bodies.join("")}`;
}

export function solveCommand(problem: Problem): string {
  const { rules, alternatives, seconds } = questionOf(problem.rules);
  const routes = alternatives ? [`--alternatives=${alternatives[0]}`, `--apart=${alternatives[1]}`] : [];
  return command("solve", problem, [], rules, [...routes, `--time-limit=${seconds}`]);
}

/** Checks the path in `path.csv`, and compares it with the best. */
export function scoreCommand(problem: Problem): string {
  const { rules, seconds } = questionOf(problem.rules);
  return command("score", problem, ["path.csv"], { ...rules, straighten: undefined }, [
    `--time-limit=${seconds}`,
  ]);
}

function pythonPlace(cells: Cell[]): string {
  const pairs = cells.map((cell) => `(${cell.join(", ")})`);
  return pairs.length > 1 ? `[${pairs.join(", ")}]` : (pairs[0] ?? "None");
}

function pythonValue(key: string, value: unknown): string {
  if (key === "keys") {
    return `[${(value as Cell[][][]).map((pair) => `(${pair.map(pythonPlace).join(", ")})`).join(", ")}]`;
  } else if (key === "run" || key === "rise") {
    return `(${String(value)
      .split("..")
      .map((side) => side || "None")
      .join(", ")})`;
  } else if (typeof value === "boolean") {
    return value ? "True" : "False";
  }
  // A JSON string or number is valid Python too.
  return Array.isArray(value) ? pythonPlace(value) : JSON.stringify(value);
}

function pythonGrid(problem: Problem): string {
  const file = fileOf(problem);
  if (!file)
    return `[\n${lines(problem.grid, ", ")
      .map((line) => `    [${line}],\n`)
      .join("")}]`;
  const options = file.options.map(
    ([name, text]) => `, ${name}=${name === "band" ? Number(text) : JSON.stringify(text)}`,
  );
  return `bestpath.read(${JSON.stringify(file.name)}${options.join("")})`;
}

export function asPython(problem: Problem): string {
  const { rules, alternatives, seconds } = questionOf(problem.rules);
  const { goal, moves, ...options } = rules;
  const grid = pythonGrid(problem);
  const names = ["inf", "nan"].filter((name) => !fileOf(problem) && grid.includes(name)).join(", ");
  const keywords = given(options).map(([key, value]) => `${key}=${pythonValue(key, value)}`);
  const common = `grid, "${goal}", "${moves}", ${keywords.join(", ")}`;
  return [
    ...(names ? [`from math import ${names}\n`] : []),
    "import bestpath\n",
    `grid = ${grid}`,
    alternatives
      ? `for route in bestpath.alternatives(${common}, k=${alternatives[0]}, apart=${alternatives[1]}):\n    print(route.total)\n`
      : `best = bestpath.solve(${common}, time_limit=${seconds})\nprint(best.total)\n`,
  ].join("\n");
}
