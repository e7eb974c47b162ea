/** The page's side of a worker. */

import type { Bytes, Grid, Operations, Reply, Request } from "./protocol";
import { fromBase64, inflate } from "./transfer";

declare const WORKER: string;
declare const SOLVER: string;

export type Answer<Op extends keyof Operations> = [Operations[Op][1], Bytes];

export class Stopped extends Error {}

interface Waiting {
  take(reply: Reply): void;
  fail(error: Error): void;
}

const script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
let module: WebAssembly.Module;

export async function compileSolver(): Promise<void> {
  module = await WebAssembly.compile(await inflate(fromBase64(SOLVER), "gzip"));
}

export class Engine {
  #worker: Worker | null = null;
  #waiting: Waiting[] = [];
  #grid: Grid | null = null;

  ask<Op extends keyof Operations>(
    op: Op,
    fields: Operations[Op][0],
    bytes: Bytes = new Uint8Array(),
    onProgress?: (answer: Answer<Op>) => void,
  ): Promise<Answer<Op>> {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ json: JSON.stringify({ op, ...fields }), bytes } satisfies Request);
    return new Promise((resolve, fail) => {
      const take = (reply: Reply): void => {
        const value = JSON.parse(reply.json);
        if (value?.error) fail(new Error(value.error));
        else (reply.isLast ? resolve : onProgress)?.([value, reply.bytes]);
      };
      this.#waiting.push({ take, fail });
    });
  }

  /** Makes later requests be about this grid. */
  on(grid: Grid): this {
    if (this.#grid !== grid) {
      this.#grid = grid;
      const sent = this.ask("grid", { rows: grid.rows, cols: grid.cols }, new Uint8Array(grid.values.buffer));
      sent.catch((error: Error) => error instanceof Stopped || this.stop(error));
    }
    return this;
  }

  /** A busy worker hears no message, so it is ended. The next request starts another. */
  stop(error: Error = new Stopped()): void {
    this.#worker?.terminate();
    [this.#worker, this.#grid] = [null, null];
    for (const waiting of this.#waiting.splice(0)) waiting.fail(error);
  }

  #start(): Worker {
    const worker = new Worker(script);
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (worker === this.#worker) (data.isLast ? this.#waiting.shift() : this.#waiting[0])?.take(data);
    };
    worker.onerror = (event): void => {
      event.preventDefault();
      this.stop(new Error(`this is more than the page can hold (${event.message}); use the command`));
    };
    worker.postMessage(module);
    return worker;
  }
}

/** For short jobs, which must not wait for a search. */
export const helper = new Engine();

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
