/** Opens the built page from disk in the browser that $BROWSER_NAME names, and runs the command beside it. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const PAGE = new URL("../dist/index.html", import.meta.url).href;
/** A wait ends as soon as it can, so this is reached only by a test that fails. */
const PATIENCE_MS = 90_000;

export function launch() {
  const find = (script) => execFileSync("sh", ["-c", script], { encoding: "utf8" }).trim();
  if (process.env.BROWSER_NAME !== "firefox") {
    return chromium.launch({ executablePath: process.env.CHROMIUM ?? find("command -v chromium") });
  }
  // This channel drives a stock Firefox through WebDriver BiDi. Playwright is pinned, since 1.66 needs a newer Firefox than ESR 153.
  const executablePath = process.env.FIREFOX ?? find("command -v firefox-esr || command -v firefox");
  return firefox.launch({ channel: "moz-firefox", executablePath });
}

/** Runs a shell script with `bestpath` on its path. */
export function shell(script, { profile = "debug", ...options } = {}) {
  const env = { ...process.env, PATH: `${ROOT}target/${profile}:${process.env.PATH}` };
  return execFileSync("sh", ["-c", script], { env, cwd: ROOT, encoding: "utf8", maxBuffer: 1e9, ...options });
}

/**
 * Runs in the browser. It catches what the page copies and saves, and lets a test hold back a kind of request to the
 * solver, or the reading of a file. So a test can act "during" slow work without racing it.
 */
function instrument() {
  const probe = { copied: null, saved: null, held: new Map() };
  window.probe = probe;
  const gate = (name, go) => (probe.held.has(name) ? probe.held.get(name).push(go) : go());
  if (navigator.clipboard)
    navigator.clipboard.writeText = async (text) => Object.assign(probe, { copied: text });
  const [{ createObjectURL }, blobs] = [URL, new Map()];
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = function () {
    probe.saved = blobs.get(this.href);
  };
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (...parts) {
    gate(parts[0]?.json && JSON.parse(parts[0].json).op, () => postMessage.apply(this, parts));
  };
  File.prototype.arrayBuffer = function () {
    return new Promise((resolve) => gate("file", () => resolve(Blob.prototype.arrayBuffer.call(this))));
  };
}

/** Holds back the requests of one operation, or "file" for reading. Returns a function that lets them go. */
export async function hold(page, name) {
  await page.evaluate((name) => void probe.held.set(name, []), name);
  return () =>
    page.evaluate((name) => {
      for (const go of probe.held.get(name)) go();
      probe.held.delete(name);
    }, name);
}

/** Runs `work` on a fresh page, and fails on any uncaught error or network request, unless `allowsErrors`. `prepare` runs before it loads. */
export async function visit(browser, work, { hash = "", prepare, allowsErrors, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    locale: "en-US",
    ...options,
  });
  const [page, errors] = [await context.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on(
    "request",
    (request) => /^(file|blob|data|about):/.test(request.url()) || errors.push(request.url()),
  );
  try {
    await page.addInitScript(instrument);
    await prepare?.(page);
    await page.goto(PAGE + hash);
    await page.locator("main").waitFor();
    await work(page);
    if (!allowsErrors) assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function press(page, name) {
  return button(page, name).click();
}

export function shows(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

/** Waits until nothing on the page is busy. */
export function settled(page) {
  return page.waitForFunction(
    () => document.querySelector("main") && !document.querySelector('[aria-busy="true"]'),
  );
}

export function follow(page, hash) {
  return page.evaluate((hash) => {
    const changed = new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true }));
    location.hash = hash;
    return changed;
  }, hash);
}

async function caught(page, name, kind) {
  await page.evaluate((kind) => void Object.assign(probe, { [kind]: null }), kind);
  await press(page, name);
  await page.waitForFunction((kind) => probe[kind] !== null, kind);
}

export async function copied(page, name) {
  await caught(page, name, "copied");
  return page.evaluate(() => probe.copied);
}

export async function saved(page, name) {
  await caught(page, name, "saved");
  const read = async () =>
    Array.from(new Uint8Array(await probe.saved.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
  return Buffer.from(await page.evaluate(read), "latin1");
}

/** Waits for the current solve, and returns its total with all its digits. */
export async function total(page) {
  await page.locator('.outcome[aria-busy="false"]').waitFor();
  return page.locator(".total").getAttribute("title");
}

export function choose(page, name, buffer) {
  return page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(buffer) });
}

export async function open(page, name, buffer) {
  await choose(page, name, buffer);
  await shows(page, '.open[aria-busy="false"] .source summary', name);
}

/** Waits until the value under `key` in the browser's storage satisfies `predicate`, which runs in the browser. */
export async function stored(page, key, predicate) {
  const check = `new Promise((resolve) => {
    indexedDB.open("keyval-store").onsuccess = ({ target: { result: database } }) => {
      database.transaction("keyval").objectStore("keyval").get("${key}").onsuccess = ({ target: { result } }) => {
        database.close();
        resolve(Boolean(result && (${predicate})(result)));
      };
    };
  })`;
  for (const end = Date.now() + PATIENCE_MS; !(await page.evaluate(check)); await page.waitForTimeout(20)) {
    assert.ok(Date.now() < end, `the storage never satisfied ${predicate}`);
  }
}
