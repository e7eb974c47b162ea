/** Sends requests to the solver, which runs in a web worker. */

import { Refusal } from "./faults";
import type { Bytes, Grid, Operations, Reply, Request } from "./protocol";
import { unpackElement } from "./transfer";

declare const WORKER: string;

export type Answer<Op extends keyof Operations> = [Operations[Op][1], Bytes];

export class Stopped extends Error {}

interface PendingRequest {
  receive(reply: Reply): void;
  reject(error: Error): void;
}

const script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
let module: WebAssembly.Module;

export async function compileSolver(): Promise<void> {
  module = await WebAssembly.compile(await unpackElement("solver"));
}

export class SolverClient {
  #worker: Worker | null = null;
  #pending: PendingRequest[] = [];
  #grid: Grid | null = null;

  request<Op extends keyof Operations>(
    op: Op,
    fields: Operations[Op][0],
    bytes: Bytes = new Uint8Array(),
    onProgress?: (answer: Answer<Op>) => void,
  ): Promise<Answer<Op>> {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ json: JSON.stringify({ op, ...fields }), bytes } satisfies Request);
    return new Promise((resolve, reject) => {
      const receive = (reply: Reply): void => {
        const value = JSON.parse(reply.json);
        if (value?.fault) reject(new Refusal(value.fault));
        else (reply.isLast ? resolve : onProgress)?.([value, reply.bytes]);
      };
      this.#pending.push({ receive, reject });
    });
  }

  get isBusy(): boolean {
    return this.#pending.length > 0;
  }

  /** Sends the grid that later requests refer to, unless the worker has it already. */
  withGrid(grid: Grid): this {
    if (this.#grid !== grid) {
      this.#grid = grid;
      const sent = this.request(
        "grid",
        { rows: grid.rows, cols: grid.cols },
        new Uint8Array(grid.values.buffer),
      );
      sent.catch((error: Error) => error instanceof Stopped || this.stop(error));
    }
    return this;
  }

  /** Terminates the worker, because a busy one cannot receive a message. The next request starts a new one. */
  stop(error: Error = new Stopped()): void {
    this.#worker?.terminate();
    [this.#worker, this.#grid] = [null, null];
    for (const pending of this.#pending.splice(0)) pending.reject(error);
  }

  #start(): Worker {
    const worker = new Worker(script);
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (worker === this.#worker) (data.isLast ? this.#pending.shift() : this.#pending[0])?.receive(data);
    };
    worker.onerror = (event): void => {
      event.preventDefault();
      // The solver stops like this only where an allocation that it does not check has failed.
      this.stop(new Refusal({ kind: "outOfMemory" }));
    };
    worker.postMessage(module);
    return worker;
  }
}

/** A separate worker for short jobs, so that they do not wait for a search. */
export const quickSolver = new SolverClient();
