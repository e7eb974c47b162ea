/** The Play tab's rules and results. */

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { agrees, folder, load, play, pointOf, rule, run, SMALL, setRule, stroke } from "./board.js";
import { button, copied, hold, open, press, ROOT, saved, shows, stored, total } from "./page.js";

const PYTHON = `${ROOT}.venv/bin/python`;

test("presets and rules give the command's totals", () =>
  play(async (page) => {
    for (const preset of ["Maze", "Dungeon", "Seam", "Terrain", "Numbers"]) {
      await press(page, preset);
      await agrees(page);
    }
    for (const [label, value] of [
      ["Cost", "bottleneck"],
      ["Cost", "steepest"],
      ["Moves", "knight"],
      ["Cost", "entered"],
      ["Moves", "sweep"],
      ["Goal", "max"],
      ["Moves", "ridge"],
      ["Turn cost", 2.5],
    ]) {
      await setRule(page, label, value);
      await agrees(page);
    }
    await shows(page, ".status", "Proven best");
  }));

test("each further rule changes the total, as it does for the command and through a link", () =>
  play(async (page) => {
    const changes = async (label, value, off) => {
      const before = await total(page);
      await setRule(page, label, value);
      await agrees(page);
      const [own, link] = [await total(page), await copied(page, "Link")];
      assert.notEqual(own, before, label);
      await setRule(page, label, off);
      assert.equal(await total(page), before, label);
      await page.goto(link);
      await shows(page, ".notice", "A link has replaced");
      assert.equal(await total(page), own, label);
      await press(page, "Back to my grid");
    };
    await press(page, "Numbers");
    await changes("Shortest run", 2, "");
    await changes("Longest run", 1, "");
    await setRule(page, "Moves", "8");
    await changes("Sharpest turn (°)", 45, "");
    await press(page, "Terrain");
    await changes("Clearance", 2, "");
    await load(page, "1,6,1\n3,5,3\n", "hill.csv");
    await changes("Lowest rise", -3, "");
    await changes("Highest rise", 2, "");
    await load(page, "1,#,1\n1,#,1\n1,9,1\n");
    await changes("Walls to break", 1, "");
    await setRule(page, "Moves", "8");
    await changes("A step may cut a wall's corner", false, true);
  }));

test("straight lines and alternatives are the command's", () =>
  play(async (page) => {
    await setRule(page, "Straight lines", true);
    await setRule(page, "Routes", 3);
    await setRule(page, "Cells apart", 12);
    const { alternatives } = await agrees(page);
    const listed = (await page.locator(".routes li").allTextContents()).map((text) =>
      text.match(/[\d.]{5,}/g).map(Number),
    );
    const rounded = (route) =>
      [route.total, route.line_total].map((number) => Number(number.toPrecision(10)));
    assert.equal(listed.length, 3);
    assert.deepEqual(listed, alternatives.map(rounded));
  }));

test("keys and doors are placed, obeyed and erased", () =>
  play(async (page) => {
    await load(page, "1,1,1\n1,1,1\n1,1,1\n");
    await setRule(page, "To", "right");
    assert.equal(await total(page), "3");
    await page.getByText("Keys and doors").click();
    await press(page, "Door");
    await stroke(page, SMALL, [0, 1], [2, 1]);
    await shows(page, ".status", "there is no path");
    await press(page, "Key");
    await stroke(page, SMALL, [2, 0]);
    await shows(page, ".readout", "2,0: 1 · key 1");
    assert.equal((await agrees(page)).total, 5);
    await press(page, "Erase");
    await stroke(page, SMALL, [0, 1]);
    assert.equal(await total(page), "3");
  }));

test(
  "the copied Python gives the same total",
  { skip: spawnSync(PYTHON, ["-c", "import bestpath"]).status !== 0 && "run ./test.sh first" },
  () =>
    play(async (page) => {
      const matches = async () => {
        const own = await total(page);
        const printed = execFileSync(PYTHON, { input: await copied(page, "Python"), encoding: "utf8" });
        assert.equal(Number(printed.split("\n")[0]), Number(own));
      };
      await press(page, "Dungeon");
      await setRule(page, "Longest run", 3);
      await setRule(page, "Highest rise", 1);
      await setRule(page, "A step may cut a wall's corner", false);
      await matches();
      await press(page, "Terrain");
      await setRule(page, "Routes", 2);
      await matches();
    }),
);

test("a refusal is in the page's words and language, and its buttons fix it", () =>
  play(async (page) => {
    await open(page, "negative.csv", "1,2,3\n4,-5,6\n7,8,9\n");
    await shows(page, ".error", "A detour can pay here");
    await press(page, "Make walls of negative cells");
    await agrees(page);
    await press(page, "Terrain");
    await setRule(page, "Goal", "max");
    await press(page, "한국어");
    await shows(page, ".error", "돌아가는 길이 이득");
    assert.doesNotMatch(await page.locator(".error").textContent(), /[a-z]/);
    await press(page, "최소 점수 찾기");
    await shows(page, ".status", "최적임이 증명됨");
    await press(page, "EN");

    await press(page, "Numbers");
    await setRule(page, "Straight lines", true);
    await shows(page, ".error", "Straight lines need");
    await press(page, "Use value × length");
    await shows(page, ".routes", "straight");

    await load(page);
    await setRule(page, "Moves", "seam");
    await stroke(page, SMALL, [0, 0]);
    await setRule(page, "Moves", "4");
    assert.equal(await total(page), "");
    assert.equal(await page.locator(".error p").textContent(), "The start 0,0 is a wall.");
    await press(page, "Open that cell");
    assert.equal(await total(page), "5");
  }));

test("passing through seam keeps the start and the end", () =>
  play(async (page) => {
    await press(page, "Blank");
    const before = await total(page);
    for (const moves of ["seam", "ridge", "sweep", "8"]) await setRule(page, "Moves", moves);
    assert.equal(await total(page), before);
    assert.match(await copied(page, "Command"), /--start=15,5 --end=15,38/);
  }));

test("a typed number is one step to undo, an empty box is off, and a bad number is refused in words", () =>
  play(async (page) => {
    await load(page);
    await stroke(page, SMALL, [0, 2]);
    const box = await rule(page, "Turn cost");
    await box.pressSequentially("125");
    assert.equal(await total(page), "130");
    await box.blur();
    await press(page, "Undo");
    assert.deepEqual([await total(page), await box.inputValue()], ["5", ""]);
    await press(page, "Redo");
    await box.focus();
    for (const key of ["End", "Backspace", "Backspace", "Backspace"]) await box.press(key);
    assert.equal(await total(page), "5");
    await box.blur();

    await box.fill("−3");
    await shows(page, ".number [role=alert]", "Use a number from 0");
    assert.equal(await total(page), "5");
    await box.blur();
    for (const _ of ["cleared", "typed"]) await press(page, "Undo");
    await page.getByLabel("Value", { exact: true }).press("Control+z");
    assert.match(String(await saved(page, "Grid")), /^1, 9, nan/);
    await page.locator("canvas").press("Control+z");
    assert.match(String(await saved(page, "Grid")), /^1, 9, 1/);
  }));

test("the field holds the best totals", () =>
  play(async (page) => {
    await load(page);
    await press(page, "Show the field spreading");
    await page.getByRole("slider").press("End");
    await page.mouse.move(...(await pointOf(page, SMALL, [1, 1])));
    await shows(page, ".readout", "1,1: 9 · total 11");
  }));

test("an NP-hard result outlives a reload and an idle click, and its search goes on from it", () =>
  play(async (page) => {
    await press(page, "NP-hard");
    await page.locator(".chart").waitFor();
    await press(page, "Stop");
    await shows(page, ".status", "Not proven: no path beats");
    const [found, path] = [await total(page), await saved(page, "Path")];
    const isKept = async () => {
      await button(page, "Continue").waitFor();
      assert.deepEqual(await saved(page, "Path"), path);
    };
    await stroke(page, { rows: 36, cols: 52 }, [0, 0]);
    await press(page, "NP-hard");
    await isKept();
    await stroke(page, { rows: 36, cols: 52 }, [9, 9]);
    await press(page, "Undo");
    await isKept();
    await stored(page, "bestpath-play-2", `({ now }) => now.result?.found.routes[0].total === "${found}"`);
    await page.reload();
    await isKept();

    writeFileSync(`${folder}/path.csv`, path);
    assert.match(await copied(page, "Command"), /--time-limit=60/);
    const score = (await copied(page, "Score command")).replace(
      "--time-limit=60",
      "--time-limit=0.01 --format=json",
    );
    assert.equal(String(JSON.parse(run(score)).total), found);
    assert.match(String(await saved(page, "SVG")), /^<svg.*bounded/s);

    const time = await page.locator(".outcome > .quiet").textContent();
    await press(page, "Continue");
    await page.locator(".outcome > .quiet", { hasNotText: time }).waitFor();
    assert.ok(Number(await total(page)) >= Number(found));
    assert.equal(await load(page), "5");
  }));

test("a picture cannot be saved until it has its path", () =>
  play(async (page) => {
    await load(page);
    const release = await hold(page, "solve");
    await setRule(page, "Moves", "8");
    await shows(page, ".status", "Solving");
    assert.deepEqual(
      [await button(page, "PNG").isDisabled(), await button(page, "SVG").isDisabled()],
      [true, true],
    );
    await release();
    assert.equal((await saved(page, "PNG")).toString("latin1", 1, 4), "PNG");
    assert.match(String(await saved(page, "SVG")), /total 4, optimal/);
  }));
