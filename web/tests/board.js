/** Helpers for the tests of the Play tab. */

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after } from "node:test";
import { copied, launch, open, press, settled, shell, total, visit } from "./page.js";

export const browser = await launch();
/** The copied commands run here. */
export const folder = mkdtempSync(`${tmpdir()}/bestpath-`);
after(() => browser.close());
after(() => rmSync(folder, { recursive: true }));

export const SMALL = { rows: 3, cols: 3, text: "1,9,1\n1,9,1\n1,1,1\n" };
export const BLANK = { rows: 30, cols: 44 };

export function play(work, options) {
  const begin = async (page) => {
    await press(page, "Play");
    await work(page);
  };
  return visit(browser, begin, options);
}

/** Opens a file under the simplest rules, and returns its total. */
export async function load(page, text = SMALL.text, name = "small.csv") {
  await press(page, "Numbers");
  writeFileSync(`${folder}/${name}`, text);
  await open(page, name, text);
  return total(page);
}

/** The control of a rule, with its group opened. */
export async function rule(page, label) {
  const control = page.getByLabel(label, { exact: true });
  await control.evaluate((element) => element.closest("details")?.setAttribute("open", ""));
  return control;
}

export async function setRule(page, label, value) {
  const control = await rule(page, label);
  if (typeof value === "boolean") await control.setChecked(value);
  else if (typeof value === "number" || value === "") await control.fill(String(value));
  else await control.selectOption(value);
  await control.blur();
}

/** Where a cell is in the window, while the whole grid is shown. The cell may be off the grid. */
export async function pointOf(page, { rows, cols }, [row, col]) {
  await settled(page);
  await page.locator("canvas").evaluate((canvas) => canvas.scrollIntoView({ block: "nearest" }));
  await page.waitForFunction(() => {
    const { width, height, clientWidth, clientHeight } = document.querySelector("canvas");
    return Math.abs(width - clientWidth) + Math.abs(height - clientHeight) < 3;
  });
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const zoom = Math.min(90, (width - 36) / cols, (height - 36) / rows);
  return [x + width / 2 + zoom * (col + 0.5 - cols / 2), y + height / 2 + zoom * (row + 0.5 - rows / 2)].map(
    Math.round,
  );
}

/** Drags straight from one cell to another, or clicks one. */
export async function stroke(page, shape, from, to = from) {
  const [first, last] = [await pointOf(page, shape, from), await pointOf(page, shape, to)];
  await page.mouse.move(...first);
  await page.mouse.down();
  await page.mouse.move(...last);
  await page.mouse.up();
}

export function run(command) {
  writeFileSync(`${folder}/run.sh`, command);
  return shell("sh run.sh", { cwd: folder, stdio: "pipe" });
}

/** Runs the copied command, compares its total, and returns its JSON. */
export async function agrees(page) {
  const own = await total(page);
  const command = (await copied(page, "Command")).replace("solve", "solve --format=json");
  const printed = JSON.parse(run(command));
  assert.equal(printed.total, Number(own), command.slice(0, 300));
  return printed;
}
