/** Puts the page, its workers and the solver into one file. */

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const MAX_BYTES = 3_500_000;
const SOLVER = "../target/wasm/wasm32-unknown-unknown/web/bestpath_web.wasm";

function bundle(entry: string, constants: Record<string, string> = {}): string {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, text]) => [name, JSON.stringify(text)]),
  );
  const options = {
    bundle: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    target: "es2022",
    define,
  } as const;
  return buildSync({ ...options, entryPoints: [entry], write: false }).outputFiles[0]?.text ?? "";
}

function packed(id: string, content: string | Buffer): string {
  return `<script type="text/plain" id="${id}">${gzipSync(content, { level: 9 }).toString("base64")}</script>`;
}

const frame = bundle("src/judge/frame.ts");
const script = bundle("src/main.tsx", {
  WORKER: bundle("src/worker.ts"),
  FRAME: frame,
  RUNTIME: bundle("src/judge/runtime.ts"),
});
const loader = bundle("src/loader.ts");
// This Content Security Policy makes the browser block every request and every other script. The judge's frame inherits it.
const hashes = [loader, script, frame].map(
  (code) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`,
);
const policy = `default-src 'none'; script-src ${hashes.join(" ")} 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:`;
const parts: Record<string, string> = {
  policy,
  style: `<style>${bundle("src/style.css")}</style>`,
  script: packed("script", script) + packed("solver", readFileSync(SOLVER)),
  loader: `<script type="module">${loader}</script>`,
};
const page = readFileSync("src/page.html", "utf8").replace(
  /@@(\w+)/g,
  (_, name: string) => parts[name] ?? "",
);

const bytes = Buffer.byteLength(page);
if (bytes > MAX_BYTES) throw new Error(`the page has ${bytes} bytes, which is more than ${MAX_BYTES}`);
mkdirSync("dist", { recursive: true });
writeFileSync("dist/index.html", page);
console.log(`web/dist/index.html: ${(bytes / 1e6).toFixed(2)} MB`);
