/** Drawing on the Play tab's board, and looking at it. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { BLANK, load, play, pointOf, SMALL, setRule, stroke } from "./board.js";
import { copied, press, saved, shows, stored, total } from "./page.js";

test("a slanted wall has no gap, even if its stroke begins and ends in the margin", () =>
  play(async (page) => {
    await press(page, "Blank");
    for (const [from, to] of [
      [
        [0, 20],
        [29, 21],
      ],
      [
        [-1, 14],
        [30, 29],
      ],
    ]) {
      await stroke(page, BLANK, from, to);
      await shows(page, ".status", "there is no path");
      await press(page, "Undo");
      assert.equal(await total(page), "33");
    }
  }));

test("painting, erasing, dragging and undo move the path, and a reload keeps it", () =>
  play(async (page) => {
    await load(page);
    await stroke(page, SMALL, [2, 1]);
    assert.equal(await total(page), "13");
    await press(page, "Move");
    await stroke(page, SMALL, [2, 2], [0, 2]);
    assert.equal(await total(page), "11");
    await page.keyboard.press("Control+z");
    assert.equal(await total(page), "13");
    await press(page, "Wall");
    await stroke(page, SMALL, [0, 1], [1, 1]);
    await press(page, "Erase");
    await stroke(page, SMALL, [0, 1], [2, 1]);
    assert.equal(String(await saved(page, "Grid")), SMALL.text.replaceAll(",", ", "));

    await page.getByLabel("Value", { exact: true }).fill("0.5");
    await page.locator("canvas").focus();
    for (const key of ["Shift+ArrowUp", "Shift+ArrowLeft", "ArrowDown", "Space"])
      await page.keyboard.press(key);
    assert.equal(await total(page), "4.5");
    await stored(page, "bestpath-play-2", ({ now }) => now.problem.grid.values[3] === 0.5);
    await page.reload();
    assert.equal(await total(page), "4.5");
  }));

test("a stroke from the start uses the tool, and does not move the start", () =>
  play(async (page) => {
    await load(page);
    await stroke(page, SMALL, [0, 0], [0, 2]);
    assert.match(String(await saved(page, "Grid")), /^1, nan, nan/);
    assert.match(await copied(page, "Command"), /--start=0,0/);
  }));

/** Runs in the browser, and records the texts of the canvas's latest frame with the positions at which they stand. */
function recordCanvas() {
  const { clearRect, fillText, strokeRect } = CanvasRenderingContext2D.prototype;
  const recorded = (original, record) =>
    function (...parts) {
      record(this, ...parts);
      original.apply(this, parts);
    };
  Object.assign(CanvasRenderingContext2D.prototype, {
    clearRect: recorded(clearRect, () => Object.assign(window, { frame: { texts: [] } })),
    fillText: recorded(fillText, (_, text) => frame.texts.push(text)),
    strokeRect: recorded(strokeRect, (context, x, y, side) =>
      Object.assign(frame, { side }, context.lineWidth === 2 && { cursor: [x, y] }),
    ),
  });
}
const RECORDED = { prepare: (page) => page.addInitScript(recordCanvas) };

test("the readout is exact, and a cell that is rounded says so", () =>
  play(async (page) => {
    await load(page, "1975.9,1234567\n0.123456789012345,123456789012345\n");
    for (const [cell, text] of [
      [[0, 0], "0,0: 1975.9"],
      [[0, 1], "0,1: 1234567"],
      [[1, 0], "1,0: 0.123456789012345"],
    ]) {
      await page.mouse.move(...(await pointOf(page, { rows: 2, cols: 2 }, cell)));
      await shows(page, ".readout", new RegExp(`^${text}$`));
    }
    assert.deepEqual(await page.evaluate(() => frame.texts.slice(0, 4)), [
      "1975.9",
      "1234567",
      "≈0.1234568",
      "≈1.2346e14",
    ]);
  }, RECORDED));

test("zooming by key keeps the cursor in view, and a new grid is shown whole", () =>
  play(async (page) => {
    await load(page);
    await pointOf(page, SMALL, [0, 0]);
    await press(page, "Zoom in");
    await page.waitForFunction(() => frame.side === 120);
    await load(page, "5,2,3\n4,5,6\n7,8,1\n", "other.csv");
    await page.waitForFunction(() => frame.texts[0] === "5");
    assert.equal(await page.evaluate(() => frame.side), 90);

    await press(page, "Blank");
    await pointOf(page, BLANK, [0, 0]);
    await page.locator("canvas").focus();
    for (const key of ["Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowUp", ..."======"])
      await page.keyboard.press(key);
    await page.waitForFunction(() => frame.side === 120);
    const { width, height } = await page.locator("canvas").boundingBox();
    const [x, y] = await page.evaluate(() => frame.cursor);
    assert.ok(x + 60 > 0 && x + 60 < width && y + 60 > 0 && y + 60 < height, `${x}, ${y}`);
  }, RECORDED));

test("the right button pans, and opens no menu", () =>
  play(async (page) => {
    await load(page);
    await page.evaluate(() =>
      addEventListener("contextmenu", (event) => Object.assign(window, { hasMenu: !event.defaultPrevented })),
    );
    await page.mouse.move(...(await pointOf(page, SMALL, [1, 1])));
    await page.mouse.down({ button: "right" });
    const [x, y] = await pointOf(page, SMALL, [1, 2]);
    await page.mouse.move(x, y);
    await page.mouse.up({ button: "right" });
    await page.mouse.move(x + 1, y);
    await shows(page, ".readout", "1,1: 9");
    assert.equal(await page.evaluate(() => window.hasMenu), false);
  }));

test("a phone on its side has room beside the board, and a tap updates the readout", () =>
  play(
    async (page) => {
      await load(page);
      await setRule(page, "Moves", "8");
      const { width, height } = await page.locator("canvas").boundingBox();
      assert.ok(width < 0.7 * 740 && height < 0.7 * 360, `${width} x ${height}`);
      await press(page, "Move");
      const [clientX, clientY] = await pointOf(page, SMALL, [1, 1]);
      // A finger sends no move before it lands, and Firefox cannot be given a real tap.
      await page.locator("canvas").evaluate(
        (canvas, point) => {
          canvas.setPointerCapture = () => {};
          for (const type of ["pointerdown", "pointerup"])
            canvas.dispatchEvent(new PointerEvent(type, { ...point, pointerType: "touch" }));
        },
        { clientX, clientY },
      );
      await shows(page, ".readout", "1,1: 9");
    },
    { viewport: { width: 740, height: 360 } },
  ));
