/** The part of Node.js that contest programs use for input and output, so that one source runs here and there. */

type Listener = (text?: string) => void;

export interface Streams {
  input: string;
  print(text: string): void;
  log(text: string): void;
}

/** Thrown by `process.exit`. */
export class Exit {
  constructor(readonly code: unknown) {}
}

/** Node.js prints an `n` after a BigInt, and brackets round an array. A judge rejects both, and so must this one. */
function show(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return `[ ${Array.from(value as unknown[], show).join(", ")} ]`;
  if (value?.constructor === Object)
    return `{ ${Object.entries(value)
      .map(([key, part]) => `${key}: ${show(part)}`)
      .join(", ")} }`;
  return Object.is(value, -0) ? "-0" : String(value);
}

function line(...values: unknown[]): string {
  const rest = values.slice(1);
  const fill = (mark: string): string => (rest.length ? show(rest.shift()) : mark);
  const first =
    typeof values[0] === "string" ? [values[0].replace(/%[ds]/g, fill)] : values.slice(0, 1).map(show);
  return `${[...first, ...rest.map(show)].join(" ")}\n`;
}

function missing(what: string): never {
  throw new Error(`${what} is not available in the page`);
}

class Emitter {
  #listeners: [event: string, listener: Listener][] = [];

  on(event: string, listener: Listener): this {
    this.#listeners.push([event, listener]);
    return this;
  }

  emit(event: string, text?: string): void {
    for (const [wanted, listener] of this.#listeners) if (wanted === event) listener(text);
  }
}

class LineReader extends Emitter {
  #isClosed = false;

  constructor(readonly lines: string[]) {
    super();
  }

  deliver(): void {
    for (const text of this.lines) this.emit("line", text);
    this.close();
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.emit("close");
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    yield* this.lines;
  }
}

/** The globals for one run. `deliver` sends the input to the listeners that the program has added. */
export function nodeGlobals({ input, print, log }: Streams): { globals: object; deliver(): void } {
  const readers: LineReader[] = [];
  const stdin = Object.assign(new Emitter(), {
    fd: 0,
    resume: () => stdin,
    setEncoding: (): Emitter => stdin,
  }) as Emitter;
  const process = {
    stdin,
    stdout: { write: (text: unknown): void => print(String(text)) },
    stderr: { write: (text: unknown): void => log(String(text)) },
    platform: "linux",
    env: {},
    exit(code = 0): never {
      throw new Exit(code);
    },
  };
  const modules: Record<string, object> = {
    process,
    fs: {
      readFileSync(file: unknown, encoding?: unknown): string | Uint8Array {
        if (file !== 0 && file !== "/dev/stdin") missing(`the file ${file}`);
        return encoding
          ? input
          : Object.assign(new TextEncoder().encode(input), { toString: (): string => input });
      },
    },
    readline: {
      createInterface(): LineReader {
        const reader = new LineReader(input.replace(/\n$/, "").split("\n"));
        readers.push(reader);
        return reader;
      },
    },
  };
  const timers = ["setTimeout", "setInterval", "setImmediate"].map((name) => [
    name,
    (): never => missing(name),
  ]);
  const globals = {
    ...Object.fromEntries(timers),
    process,
    require: (name: string): object => modules[name.replace(/^node:/, "")] ?? missing(`the module ${name}`),
    console: {
      log: (...values: unknown[]): void => print(line(...values)),
      error: (...values: unknown[]): void => log(line(...values)),
    },
  };
  const deliver = (): void => {
    stdin.emit("data", input);
    for (const reader of readers) reader.deliver();
    stdin.emit("end");
  };
  return { globals, deliver };
}
