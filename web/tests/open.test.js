/** Opening files and links in the Play tab. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { agrees, browser, load, play, pointOf, SMALL, setRule, stroke } from "./board.js";
import {
  choose,
  copied,
  follow,
  hold,
  open,
  PAGE,
  press,
  ROOT,
  saved,
  settled,
  shows,
  stored,
  total,
  visit,
} from "./page.js";

const OLD_LINK =
  "#v1=eJwljDsOgCAQRO8y9RZqqGg9hrEgSpRkgYSfhfHuLtq9zMybGyleGXoibJF_aIarFVxGCpWZJlIr4YiGoeFdAMHH1hdQ6F4ugptl8QmlpjB_kVzlYlIvBxqksmEXTu44C54X5LYkzQ";
/** Three rows of three pixels. The middle column is white, and the others are dark red. */
const PHOTO = `P3 3 3 255\n${"90 0 0 255 255 255 90 0 0\n".repeat(3)}`;

test("files are read as the command reads them, under any name", () =>
  play(async (page) => {
    const files = [
      "examples/valley/height.tif",
      "crates/bestpath-io/tests/files/walls-grey16.png",
      "crates/bestpath-cli/tests/cases/files/maze.txt",
    ];
    for (const [index, file] of files.entries()) {
      await load(page, readFileSync(ROOT + file), `<b>it's $(exit ${index})`);
      await agrees(page);
    }
    assert.equal(await page.locator(".open b:not(.bad)").count(), 0);
  }));

test("a maze is solved from the best of its starts", () =>
  play(async (page) => {
    assert.equal(await load(page, "S.......#\n.######.#\n.......SE\n", "maze.txt"), "2");
    await agrees(page);
  }));

test("a bad file is refused in the page's words, and what was there stays", () =>
  play(async (page) => {
    await load(page);
    await open(page, "ragged.csv", "1,2,3\n4,5,6\n7,8\n");
    await shows(page, ".error > p", "ragged.csv: Line 3: This row's length is 2");
    const shape = "{'descr': '|u1', 'fortran_order': False, 'shape': (65537, 65537), }".padEnd(117);
    await open(
      page,
      "huge.npy",
      Buffer.from(`\x93NUMPY\x01\x00\x76\x00${shape}\n${"1".repeat(131073)}`, "latin1"),
    );
    await shows(page, ".error", "huge.npy");
    await open(page, "wide.csv", `${"1,".repeat(20000)}1\n`);
    await shows(page, ".error", "sides up to 16384");
    assert.equal(await total(page), "5");

    await press(page, "한국어");
    await open(page, "two.txt", "2 2\n1 2\n3 4\n");
    await shows(page, ".error > p", "1번째 줄: 두 가지로 읽을 수 있습니다");
    await press(page, "머리글 줄: 있음");
    await shows(page, ".total", /^7$/);
    await page.locator(".source summary").click();
    await shows(page, ".source li", "1번째 줄은 제목");
    await open(page, "lake.txt", "S.~.\n#..E\n....\n");
    await press(page, "“~”: 벽");
    await shows(page, ".total", /^5$/);
  }));

test("a slow file waits if the user has gone on working", () =>
  play(async (page) => {
    await load(page);
    const release = await hold(page, "file");
    await choose(page, "slow.csv", "1,2,3\n4,5,60\n");
    await shows(page, ".notice", "Reading slow.csv");
    await setRule(page, "Moves", "8");
    await release();
    await shows(page, ".notice", "slow.csv is ready");
    assert.equal(await total(page), "4");
    await press(page, "Open it now");
    assert.equal(await total(page), "63");
  }));

test("the band that is shown is the band that is used, after Undo too", () =>
  play(async (page) => {
    await load(page, PHOTO, "photo.ppm");
    await page.locator(".source summary").click();
    const band = page.getByLabel("Band");
    for (const [value, expected] of [
      ["1", "615"],
      ["2", "255"],
    ]) {
      await band.selectOption(value);
      await shows(page, ".total", expected);
    }
    await press(page, "Undo");
    assert.deepEqual([await total(page), await band.inputValue()], ["615", "1"]);
    await agrees(page);
  }));

test("a photograph shows in its colours, and offers its edges as the costs", () =>
  play(async (page) => {
    await load(page, PHOTO, "photo.ppm");
    await setRule(page, "Moves", "seam");
    assert.equal(Number(await total(page)).toFixed(2), "80.73");
    const colourAt = async (cell) =>
      page.locator("canvas").evaluate(
        (canvas, [x, y]) => {
          const { left, top } = canvas.getBoundingClientRect();
          return [...canvas.getContext("2d").getImageData(x - left + 38, y - top + 38, 1, 1).data];
        },
        await pointOf(page, SMALL, cell),
      );
    assert.deepEqual(await colourAt([1, 1]), [255, 255, 255, 255]);
    await press(page, "Use its edges as the costs");
    assert.equal(String(await saved(page, "Grid")), "675, 0, 675\n".repeat(3));
    assert.deepEqual(await colourAt([1, 2]), [90, 0, 0, 255]);
    assert.equal((await saved(page, "PNG")).toString("latin1", 1, 4), "PNG");
  }));

test("a link leaves the user's grid to go back to, even after a reload and another link", () =>
  play(async (page) => {
    await press(page, "Dungeon");
    const [dungeon, link] = [await total(page), new URL(await copied(page, "Link")).hash];
    await load(page);
    await stroke(page, SMALL, [2, 1]);
    await follow(page, OLD_LINK);
    await shows(page, ".total", /^9$/);
    await follow(page, link);
    await shows(page, ".total", dungeon);
    await stored(page, "bestpath-play-2", ({ now }) => now.problem.rules.keys);
    await page.reload();
    assert.equal(await total(page), dungeon);
    await press(page, "Back to my grid");
    assert.equal(await total(page), "13");
    assert.equal(await page.locator(".notice").count(), 0);

    const firstVisit = async (other) => {
      await shows(other, ".total", dungeon);
      await settled(other);
      assert.equal(await other.locator(".notice").count(), 0);
    };
    await visit(browser, firstVisit, { hash: link });
  }));

test("a browser tab that has changed nothing leaves another's grid stored", () =>
  visit(browser, async (idle) => {
    const painter = await idle.context().newPage();
    await painter.goto(PAGE);
    await press(painter, "Play");
    const own = await load(painter);
    await stored(painter, "bestpath-play-2", ({ now }) => now.problem.file);
    await painter.close();
    await idle.evaluate(() => void dispatchEvent(new Event("focus")));
    // The store keeps the order of its writes, so any write on the focus is done before this one.
    await press(idle, "Play");
    await press(idle, "Light or dark");
    await stored(idle, "bestpath-settings-1", ({ theme }) => theme);
    await idle.reload();
    assert.equal(await total(idle), own);
  }));

test("a broken link says so, and changes nothing", () =>
  play(async (page) => {
    await load(page);
    const packed = (json) => `#v2=${deflateSync(JSON.stringify(json)).toString("base64url")}`;
    const rules = { goal: "min", moves: "4", cost: "cells", start: [[0, 0]], end: "any" };
    for (const [broken, message] of [
      [OLD_LINK.slice(0, -9), "broken"],
      ["#v3=x", "newer"],
      ["#learn=9999", "not in the course"],
      [packed({ rows: 1e9, cols: 1, values: [1], rules }), "broken"],
      ["#v4=x", "newer"],
      [packed({ rows: 1, cols: 1, values: [1], rules: { ...rules, wrap: "both" } }), "broken"],
    ]) {
      await follow(page, broken);
      await shows(page, ".error", message);
      assert.equal(await total(page), "5");
    }
  }));
