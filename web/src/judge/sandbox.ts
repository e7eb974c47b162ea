/**
 * Runs a learner's program where it can reach nothing.
 *
 * It runs in a worker, so that it can be stopped. That worker belongs to a sandboxed frame, which has an origin of its
 * own, so the browser refuses it the page's storage. Both inherit the page's Content Security Policy, which blocks
 * every request.
 */

import * as v from "valibot";
import type { Bytes, Ending, RunRequest } from "../protocol";
import type { Job } from "./runtime";

declare const FRAME: string;
declare const RUNTIME: string;

/** The learner's code can send anything, so its messages are checked. */
const Outcome = v.object({ output: v.string(), log: v.string(), crash: v.nullable(v.string()) });
const STARTUP_SECONDS = 60;
const TIMED_OUT = Symbol();

function nextMessage(port: MessagePort, seconds: number): Promise<unknown> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 1000 * seconds, TIMED_OUT);
    port.onmessage = ({ data }): void => {
      clearTimeout(timer);
      resolve(data);
    };
  });
}

export class Sandbox {
  #frame = document.createElement("iframe");
  #loaded = new Promise((resolve) => this.#frame.addEventListener("load", resolve));
  #port: MessagePort | null = null;

  /** The code must be free of syntax errors. */
  constructor(readonly code: string) {
    this.#frame.setAttribute("sandbox", "allow-scripts");
    Object.assign(this.#frame, { hidden: true, srcdoc: `<script>${FRAME}</script>` });
    document.documentElement.append(this.#frame);
  }

  async run(input: Bytes, { seconds, mostOutput }: RunRequest): Promise<[Ending, Bytes]> {
    this.#port ??= await this.#startWorker();
    const began = performance.now();
    this.#port.postMessage({ input, mostOutput, lines: this.code.split("\n").length } satisfies Job);
    const message = await nextMessage(this.#port, seconds);
    if (message === TIMED_OUT) {
      this.#port = null;
      return [{ seconds, timedOut: true, crash: null, log: "" }, new Uint8Array()];
    }
    const { output, log, crash } = v.parse(Outcome, message);
    // Half of a surrogate pair, which a program can print, is not valid in the JSON that the solver reads.
    const ending = { timedOut: false, crash: crash?.toWellFormed() ?? null, log: log.toWellFormed() };
    return [{ ...ending, seconds: (performance.now() - began) / 1000 }, new TextEncoder().encode(output)];
  }

  close(): void {
    this.#frame.remove();
  }

  /** Waits until the worker is ready, so that its start does not count against the time limit. */
  async #startWorker(): Promise<MessagePort> {
    await this.#loaded;
    const { port1, port2 } = new MessageChannel();
    // The code begins on the first line, so that an error's line number is the editor's.
    const source = `self.program = function () {${this.code.replace(/^#!/, "//")}\n};\n(() => {${RUNTIME}})();`;
    this.#frame.contentWindow?.postMessage(source, "*", [port2]);
    if ((await nextMessage(port1, STARTUP_SECONDS)) === TIMED_OUT)
      throw new Error("the sandbox did not start");
    return port1;
  }
}
