/** The worker inside the sandbox. It runs the learner's `program` once for each message. */

import type { Bytes } from "../protocol";
import { nodeGlobals } from "./node";

declare const program: () => void;

export interface Job {
  input: Bytes;
  mostOutput: number;
  /** How many lines the program has. The lines after them in this worker are not the learner's. */
  lines: number;
}

/** So much of the end of standard error is kept. */
const LOG_LENGTH = 2000;
/** The program gets no timers, so this one is put aside first. */
const schedule = setTimeout.bind(self);
/** Any other global is one that a run has left behind. */
const BUILT_IN = new Set(Object.keys(self));

/** It is thrown to leave the program. */
class Exit {
  constructor(readonly code: unknown) {}
}

function describe(error: unknown, lines: number): string | null {
  if (error instanceof Exit) return error.code ? `process.exit(${error.code})` : null;
  const frames = [...String((error as Error | null)?.stack).matchAll(/:(\d+):\d+\)?$/gm)];
  const line = frames.map((frame) => Number(frame[1])).find((line) => line <= lines);
  return `${String(error).slice(0, 300)}${line ? ` (solution.js:${line})` : ""}`;
}

async function run({ input, mostOutput, lines }: Job): Promise<object> {
  let [output, log] = ["", ""];
  const errors: unknown[] = [];
  // The program may catch what this throws, so the run ends here and whatever it does later is ignored.
  const exit = (code: unknown): never => {
    errors.push(new Exit(code));
    throw errors[0];
  };
  const { globals, deliver } = nodeGlobals({
    input: new TextDecoder().decode(input),
    exit,
    print(text) {
      if (errors.length) throw errors[0];
      output += text;
      // The judge rejects an output of this length, so the rest is not needed.
      if (output.length > mostOutput) exit(0);
    },
    log(text) {
      if (!errors.length) log = (log + text).slice(-LOG_LENGTH);
    },
  });
  for (const name of Object.keys(self)) if (!BUILT_IN.has(name)) Reflect.deleteProperty(self, name);
  Object.assign(self, globals);
  self.onunhandledrejection = (event): void => {
    event.preventDefault();
    errors.push(event.reason);
  };
  // After each part, the program's promises get their turn. The last pause lets the browser report those that failed.
  for (const part of [program, deliver, (): void => {}]) {
    try {
      if (!errors.length) part();
    } catch (error) {
      errors.push(error);
    }
    await new Promise((resume) => schedule(resume));
  }
  return { output, log, crash: errors.length ? describe(errors[0], lines) : null };
}

addEventListener("message", ({ ports: [port] }) => {
  if (!port) return;
  port.onmessage = async ({ data }: MessageEvent<Job>): Promise<void> => port.postMessage(await run(data));
  port.postMessage("ready");
});
