/** The part of Node.js that contest programs use for input and output, so that one source runs here and there. */

type Listener = (text?: string) => void;

export interface Host {
  input: string;
  print(text: string): void;
  log(text: string): void;
  exit(code: unknown): never;
}

/** Node.js shows a value to this depth, which also ends a value that holds itself. */
const MAX_DEPTH = 2;

/** Node.js prints an `n` after a BigInt, and brackets round an array. A judge rejects both, and so must this one. */
function show(value: unknown, depth = 0): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null || value instanceof Error)
    return Object.is(value, -0) ? "-0" : String(value);
  if (depth > MAX_DEPTH) return "[…]";
  const inner = (part: unknown): string => show(part, depth + 1);
  if (Symbol.iterator in value) return `[ ${Array.from(value as Iterable<unknown>, inner).join(", ")} ]`;
  const fields = Object.entries(value).map(([key, part]) => `${key}: ${inner(part)}`);
  return `{ ${fields.join(", ")} }`;
}

function line(...values: unknown[]): string {
  const [first = "", ...rest] = values.map((value) => show(value));
  const filled = first.replace(/%[dis]/g, (mark) => rest.shift() ?? mark);
  return `${[filled, ...rest].join(" ")}\n`;
}

/** Node.js refuses to write a number, so a program that tries must not be accepted here. */
function writable(data: unknown): string {
  if (typeof data === "string") return data;
  if (data instanceof Uint8Array) return new TextDecoder().decode(data);
  throw new TypeError(`only a string or bytes can be written, and this is of type ${typeof data}`);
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

  once(event: string, listener: Listener): this {
    let isSpent = false;
    return this.on(event, (text) => {
      if (isSpent) return;
      isSpent = true;
      listener(text);
    });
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
export function nodeGlobals({ input, print, log, exit }: Host): { globals: object; deliver(): void } {
  const readers: LineReader[] = [];
  const stdin = Object.assign(new Emitter(), {
    fd: 0,
    resume: () => stdin,
    setEncoding: (): Emitter => stdin,
    async *[Symbol.asyncIterator](): AsyncGenerator<string> {
      yield input;
    },
  }) as Emitter;
  const process = {
    stdin,
    stdout: { fd: 1, write: (data: unknown): void => print(writable(data)) },
    stderr: { write: (data: unknown): void => log(writable(data)) },
    platform: "linux",
    env: {},
    argv: ["node", "solution.js"],
    exit,
  };
  const writeFile = (file: unknown, data: unknown): void =>
    file === 1 || file === "/dev/stdout" ? process.stdout.write(data) : missing(`the file ${file}`);
  const modules: Record<string, object> = {
    process,
    os: { EOL: "\n" },
    // Many programs name a file for their own computer, which they then do not read under Linux.
    path: { join: (...parts: string[]): string => parts.join("/") },
    fs: {
      writeFileSync: writeFile,
      writeSync: writeFile,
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
  const module = { exports: {} };
  const require = (name: string): object =>
    modules[name.replace(/^node:/, "")] ?? missing(`the module ${name}`);
  const printLine = (...values: unknown[]): void => print(line(...values));
  const logLine = (...values: unknown[]): void => log(line(...values));
  const globals = {
    ...Object.fromEntries(timers),
    process,
    module,
    exports: module.exports,
    require: Object.assign(require, { main: module }),
    global: globalThis,
    __dirname: ".",
    console: { log: printLine, info: printLine, debug: printLine, error: logLine, warn: logLine },
  };
  const deliver = (): void => {
    stdin.emit("data", input);
    for (const reader of readers) reader.deliver();
    stdin.emit("end");
  };
  return { globals, deliver };
}
