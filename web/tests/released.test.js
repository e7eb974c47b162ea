/**
 * Links and stored work that the page of release 0.1.0 wrote. They must open, whole, in every later page.
 *
 * Never make the files in `stored` again: their worth is that an old page wrote them.
 */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { copied, follow, launch, press, saved, shows, total, visit } from "./page.js";

const browser = await launch();
after(() => browser.close());

const fixture = (name) => readFileSync(new URL(`stored/${name}`, import.meta.url));
const GRID = "3, 8, 14, 19, 2\n17, 5, nan, 6, 23.5\n20, 16, 4, 21, 9\n7, 22, 18, 10, 13\n";

/** Runs in the browser, and fills its storage. JSON holds a typed array as `{ Type: [...] }`, and NaN as null. */
function restore(json) {
  // Firefox also runs this in the blank page that a tab begins with.
  if (location.protocol !== "file:") return;
  const entries = JSON.parse(json, (_, value) => {
    const type = ["Float64Array", "Uint8ClampedArray"].find((name) => value?.[name]);
    return type ? globalThis[type].from(value[type], (number) => number ?? Number.NaN) : value;
  });
  const request = indexedDB.open("keyval-store");
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore("keyval");
    for (const [key, value] of Object.entries(entries)) store.put(value, key);
  };
}

function withStored(json, work) {
  return visit(browser, work, { prepare: (page) => page.addInitScript(restore, json.toString()) });
}

async function assertProblem(page, expected) {
  assert.equal(Number(await total(page)).toPrecision(12), Number(expected.total).toPrecision(12));
  const rules = page.getByRole("region", { name: "Rules" });
  const labels = ["Goal", "Moves", "Cost", "Turn cost", "From", "To"];
  const fields = labels.map((label) => rules.getByLabel(new RegExp(`^${label}`)).first());
  const shown = (field) => field.evaluate((field) => field.value || field.placeholder);
  assert.deepEqual(await Promise.all(fields.map(shown)), expected.rules);
  assert.equal(String(await saved(page, "Grid")), GRID);
}

test("each link of version 1 opens", () => {
  const links = JSON.parse(fixture("links.json"));
  const openAll = async (page) => {
    for (const link of links) {
      if (link !== links[0]) await follow(page, link.hash);
      await shows(page, ".total", new RegExp(`^≈?${link.total.slice(0, 4)}`));
      await assertProblem(page, link);
    }
  };
  return visit(browser, openAll, { hash: links[0].hash });
});

test("the stored settings, problem and lessons open", () =>
  withStored(fixture("work.json"), async (page) => {
    await total(page);
    const { lang, scheme } = await page.evaluate(() => ({
      lang: document.documentElement.lang,
      scheme: document.documentElement.style.colorScheme,
    }));
    assert.deepEqual([lang, scheme], ["ko", "dark"]);
    await press(page, "EN");
    const rules = ["min", "dtw", "distance", "1.5", "cell", "cell"];
    await assertProblem(page, { total: "34.17031021678297", rules });
    assert.match(await copied(page, "Command"), /hills\.csv.*--header.no/);

    await press(page, "Learn");
    await shows(page, ".sentence", "7. A path with 8 exists");
    assert.equal(await page.getByRole("textbox").inputValue(), "2 2\n1 2\n3 4\n");
    await follow(page, "#learn=descent");
    await press(page, "Watch the method");
    await shows(page, "output", "18 6");
    assert.equal(await page.getByRole("slider").inputValue(), "2");
  }));

test("a stored photograph opens", () =>
  withStored(gunzipSync(fixture("photo.json.gz")), async (page) => {
    await press(page, "Play");
    assert.equal(await total(page), "674");
    // A photograph is shown in place of the values, so there is no scale of colours.
    assert.equal(await page.locator(".ramp").count(), 0);
    await press(page, "Numbers");
    await page.locator(".ramp").waitFor();
  }));
