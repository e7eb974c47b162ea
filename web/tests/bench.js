/** Times the page: a change on 200², and a route across 2048² beside the command on one thread. */

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { launch, open, press, shell, total, visit } from "./page.js";

function median(times) {
  return times.sort((a, b) => a - b)[times.length >> 1];
}

/** Rolling ground with some noise, as a .npy file of float32. */
function terrain(side) {
  const cost = (_, i) => {
    const [row, col] = [Math.floor(i / side), i % side];
    return (
      30 +
      15 * Math.sin(row / 61 + 2 * Math.sin(col / 97)) +
      9 * Math.cos(col / 23 + row / 41) +
      4 * Math.sin(i * i)
    );
  };
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${side}, ${side}), }`.padEnd(117);
  const values = Float32Array.from({ length: side * side }, cost);
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1"),
    Buffer.from(values.buffer),
  ]);
}

/** From an event of this type until the frame with the new result has been drawn. */
async function timed(page, type, act) {
  await page.evaluate((type) => {
    window.took = new Promise((resolve) => {
      addEventListener(
        type,
        ({ timeStamp }) => {
          const outcome = document.querySelector(".outcome");
          const watcher = new MutationObserver(() => {
            if (outcome.ariaBusy !== "false") return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
          });
          watcher.observe(outcome, { attributeFilter: ["aria-busy"] });
        },
        { once: true, capture: true },
      );
    });
  }, type);
  await act();
  return page.evaluate(() => window.took);
}

const browser = await launch();
const folder = mkdtempSync(`${tmpdir()}/bestpath-`);
await visit(browser, async (page) => {
  await press(page, "Play");
  await page.getByLabel("Moves", { exact: true }).selectOption("8");
  await open(page, "small.npy", terrain(200));
  await total(page);
  const strokes = [];
  for (let i = 0; i < 41; i++) {
    strokes.push(
      await timed(page, "pointerdown", () =>
        page.locator("canvas").click({ position: { x: 300 + 6 * i, y: 200 } }),
      ),
    );
  }
  console.log(`a change on 200²: ${median(strokes).toFixed(0)} ms, at most ${strokes.at(-1).toFixed(0)} ms`);

  writeFileSync(`${folder}/large.npy`, terrain(2048));
  await open(page, "large.npy", terrain(2048));
  await total(page);
  const [own, native] = [[], []];
  for (let i = 0; i < 5; i++) {
    await page.getByLabel("Cost", { exact: true }).selectOption("cells");
    await total(page);
    await page.waitForTimeout(1500);
    own.push(
      await timed(page, "change", () => page.getByLabel("Cost", { exact: true }).selectOption("distance")),
    );
    await page.waitForTimeout(1500);
    const began = performance.now();
    const printed = shell(
      "bestpath solve large.npy --min --moves 8 --cost distance --threads 1 --format json",
      { cwd: folder, profile: "release" },
    );
    native.push(performance.now() - began);
    assert.equal(JSON.parse(printed).total, Number(await total(page)));
  }
  const [ours, theirs] = [median(own), median(native)];
  console.log(
    `a route across 2048²: ${ours.toFixed(0)} ms; the command ${theirs.toFixed(0)} ms; ${(ours / theirs).toFixed(1)}x`,
  );
});
await browser.close();
rmSync(folder, { recursive: true });
