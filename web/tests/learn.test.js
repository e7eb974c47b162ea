/** The Learn tab's course, lessons and drawn paths. */

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  button,
  copied,
  follow,
  hold,
  launch,
  PAGE,
  press,
  settled,
  shell,
  shows,
  stored,
  visit,
} from "./page.js";

const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 320, height: 568 } };

function learn(problem, work, options) {
  const begin = async (page) => {
    await settled(page);
    await work(page);
  };
  return visit(browser, begin, { hash: `#learn=${problem}`, ...options });
}

async function enter(page, text) {
  await page.getByRole("textbox").fill(text);
  await settled(page);
}

/** Clicks cells of the path's table, whose grid has `cols` columns. */
async function pick(page, cols, ...cells) {
  for (const [row, col] of cells) {
    await page
      .locator("[role=application] .cell")
      .nth(row * cols + col)
      .click({ force: true });
    await settled(page);
  }
}

function sentence(page) {
  return page.locator(".sentence").textContent();
}

test("every problem of the command has a link and a lesson that ends in its answer, in both languages", () =>
  learn("14430", async (page) => {
    const problems = JSON.parse(shell("bestpath list --format json"));
    await page.locator(".current").click();
    const links = await page.locator(".topics a").evaluateAll((all) => all.map((link) => link.hash));
    assert.deepEqual(
      links,
      problems.map(({ id }) => `#learn=${id}`),
    );
    assert.equal(await copied(page, "Copy this problem's link"), `${PAGE}#learn=14430`);
    await page.getByRole("link", { name: "Sweets on the way" }).click();
    await shows(page, ".current", "Problem 2 of");
    await follow(page, "#learn=2169");
    await shows(page, ".current", "robot");

    for (const isKorean of [false, true]) {
      for (const { id, name } of problems) {
        await follow(page, `#learn=${id}`);
        await settled(page);
        const shown = await page.evaluate(async () => {
          document.querySelectorAll(".player button")[4].click();
          await new Promise((resume) => setTimeout(resume));
          const texts = [".current b", "output", ".sentence", ".story"].map(
            (part) => document.querySelector(part).textContent,
          );
          return [...texts, document.querySelector("textarea").value];
        });
        const [title, answer, last, story, input] = shown;
        if (isKorean) {
          for (const text of [last, story]) assert.match(text, /[가-힣]/, id);
          continue;
        }
        assert.deepEqual([title, answer], [name, shell(`bestpath answer ${id}`, { input }).trim()]);
        const expected =
          { coaster: "95", descent: "24", 4485: "is 8", 14940: "the table" }[id] ?? answer.split("\n")[0];
        assert.ok(last.includes(expected), `${id}: ${last}`);
      }
      await press(page, isKorean ? "EN" : "한국어");
    }
  }));

test("a search shows its queue, its layers side by side, and a key to its colours", () =>
  learn("2206", async (page) => {
    await press(page, "Step on");
    assert.deepEqual(await page.locator("figcaption").allTextContents(), [
      "grid",
      "walls broken: 0",
      "walls broken: 1",
    ]);
    const queue = await page.locator(".queue li").allTextContents();
    assert.deepEqual(queue.sort(), ["0,1: 2walls broken: 1", "1,0: 2walls broken: 0"]);
    assert.equal(await page.locator(".cell.queued").count(), 2);
    const key = ["start", "end", "wall", "worked out now", "looked at now", "in the queue", "best path"];
    assert.deepEqual(await page.locator(".key li").allTextContents(), key);

    await follow(page, "#learn=aoc-2023-17b");
    await settled(page);
    assert.equal(await page.locator("figure").count(), 2);
    await page.getByLabel(/^Show all \d+ layers/).check();
    assert.ok((await page.locator("figure").count()) > 10);
  }));

test("steps go back and forth, and a reload keeps the place", () =>
  learn("descent", async (page) => {
    await enter(page, "3\n1 2 3\n4 5 6\n4 9 0\n");
    await press(page, "Play the steps");
    await press(page, "Pause");
    await page.getByRole("slider").fill("1");
    await shows(
      page,
      ".sentence",
      "Add 4 to the largest total above, 2, to get 6, and to the smallest, 1, to get 5.",
    );
    assert.equal(await page.locator(".cell.empty").count(), 10);
    await press(page, "Step on");
    await press(page, "한국어");
    await shows(page, ".sentence", "최대 점수 3에 5만큼 더하면 8");
    await stored(page, "bestpath-learn-2", ({ progress }) => progress.descent?.step === 2);
    await stored(page, "bestpath-settings-1", (settings) => settings.korean);
    await page.reload();
    await shows(page, ".sentence", "최대 점수 3에 5만큼 더하면 8");
    await press(page, "이전 단계");
    await shows(page, ".sentence", "최대 점수 2에 4만큼");
  }));

test("the active cell stays in view on a phone, and nothing covers it", () =>
  learn(
    "robot",
    async (page) => {
      await enter(page, shell("bestpath gen robot --size 20x12"));
      for (const step of [3, 200, 450, 40]) {
        await page.getByRole("slider").fill(String(step));
        await press(page, "Step on");
        const isOnTop = await page.locator(".cell.active").evaluate((cell) => {
          const { x, y, width, height } = cell.getBoundingClientRect();
          return cell.ownerSVGElement.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        });
        assert.ok(isOnTop, `step ${step}`);
      }
    },
    PHONE,
  ));

test("nothing is wider than a phone, in either language", () =>
  learn(
    "1194",
    async (page) => {
      for (const names of [
        ["Draw a path", "Write JavaScript", "Play", "한국어"],
        ["배우기", "직접 그리기", "풀이 보기"],
      ]) {
        for (const name of names) {
          await press(page, name);
          await settled(page);
          const overflow = await page.evaluate(() => {
            const { scrollWidth, clientWidth } = document.documentElement;
            const header = document.querySelector("header");
            return [scrollWidth - clientWidth, header.scrollWidth - header.clientWidth];
          });
          assert.deepEqual(overflow, [0, 0], name);
        }
      }
    },
    PHONE,
  ));

test(
  "a finger draws a path, and the table does not flash",
  { skip: process.env.BROWSER_NAME === "firefox" },
  () =>
    learn(
      "2206",
      async (page) => {
        await press(page, "Draw a path");
        const table = page.getByRole("application");
        for (const index of [0, 1]) await table.locator(".cell").nth(index).tap({ force: true });
        await settled(page);
        assert.equal(await table.locator(".visited").count(), 2);
        assert.equal(
          await table.evaluate((svg) => getComputedStyle(svg).webkitTapHighlightColor),
          "rgba(0, 0, 0, 0)",
        );
      },
      { ...PHONE, hasTouch: true },
    ),
);

test("an illegal step is marked, and the rule that it breaks is named", () =>
  learn("robot", async (page) => {
    await press(page, "Draw a path");
    assert.deepEqual(await page.locator(".badge").allTextContents(), ["S", "E"]);
    await pick(page, 4, [1, 1]);
    assert.match(await sentence(page), /1,1: A path cannot start there/);
    await pick(page, 4, [0, 0], [1, 0], [1, 1], [0, 1]);
    assert.match(await sentence(page), /0,1: That is not one of the moves.*18 so far/);
    assert.match(await page.locator(".cell").nth(1).getAttribute("class"), /barred/);
    await pick(page, 4, [1, 0]);
    assert.match(await sentence(page), /1,0: .*may not visit a cell twice/);
    await press(page, "한국어");
    await shows(page, ".sentence", "이미 지난 칸");
    await press(page, "1,0 칸으로 되돌리기");
    await shows(page, ".sentence", /^지금까지 10점/);
    await press(page, "EN");

    await follow(page, "#learn=1194");
    await settled(page);
    await pick(page, 5, [2, 2], [1, 2]);
    assert.match(await sentence(page), /door is locked/);
    await pick(page, 5, [2, 1], [2, 0], [1, 0], [0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [1, 2]);
    assert.match(await sentence(page), /^9 so far/);
  }));

test("a drawn path stops at the end, knows when it is stuck, and states its shortfall", () =>
  learn("coaster", async (page) => {
    await press(page, "Draw a path");
    await pick(page, 4, [0, 0], [1, 0], [1, 1], [1, 2], [0, 2], [0, 1]);
    assert.match(await sentence(page), /can no longer finish/);
    await press(page, "Clear");
    await pick(page, 4, [0, 0], [0, 1], [0, 2], [0, 3], [1, 3], [2, 3], [3, 3], [3, 2]);
    assert.match(
      await sentence(page),
      /3,2: The path has reached its end.* 42\. A path with 95 exists, so this is 53 short/,
    );
  }));

test("a path is drawn by keys or by a drag, and white space in the input does not erase it", () =>
  learn("robot", async (page) => {
    await enter(page, "2 2\n1 2\n3 4\n");
    await press(page, "Draw a path");
    await page.getByRole("application").focus();
    for (const key of ["Space", "ArrowDown", "Space", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    await shows(page, ".sentence", "✓ 8");
    await press(page, "Clear");
    for (const index of [0, 1, 3]) {
      await page.locator(".cell").nth(index).hover({ force: true });
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
    await shows(page, ".sentence", "7. A path with 8 exists");
    for (const text of ["2 2\n1 2\n3 4\n ", "2 2\n1 2\n3", "2\u00a02\n1\u00a02\u200b\n3\u20034\n"])
      await enter(page, text);
    assert.equal(await page.locator(".error").count(), 0);
    assert.match(await sentence(page), /^7\. /);
  }));

test("the sample and a random grid leave a way back to the learner's input and path", () =>
  learn("robot", async (page) => {
    await enter(page, "1 2\n5 6\n");
    await press(page, "Draw a path");
    await pick(page, 2, [0, 0]);
    await press(page, "Sample");
    const sample = await page.getByRole("textbox").inputValue();
    await press(page, "Random grid");
    await page.waitForFunction((sample) => document.querySelector("textarea").value !== sample, sample);
    await stored(page, "bestpath-learn-2", ({ progress }) => progress.robot?.replaced);
    await page.reload();
    await press(page, "Back to my input");
    assert.equal(await page.getByRole("textbox").inputValue(), "1 2\n5 6\n");
    await shows(page, ".sentence", "5 so far");
  }));

test("two browser tabs keep each other's work", () =>
  learn("robot", async (page) => {
    const other = await page.context().newPage();
    await other.goto(`${PAGE}#learn=descent`);
    await enter(other, "1\n1 2 3\n");
    await stored(other, "bestpath-learn-2", ({ progress }) => progress.descent?.text);
    await other.close();
    await enter(page, "1 1\n5\n");
    await stored(page, "bestpath-learn-2", ({ progress }) => progress.robot?.text && progress.descent?.text);
  }));

test("a long answer is shown whole, or says how much is left out", () =>
  learn("coaster", async (page) => {
    const answerTo = async (size) => {
      const input = shell(`bestpath gen coaster --size ${size} --kind lowest`);
      await enter(page, input);
      return shell("bestpath answer coaster", { input });
    };
    const answer = await answerTo("31x31");
    assert.equal(await page.locator("output").textContent(), answer.trim());
    await shows(page, ".sentence", "31 x 31 input is solved");
    const longer = await answerTo("151x151");
    await shows(page, ".answer", "… and 2800 more characters");
    assert.equal(await copied(page, "Copy the answer"), longer);
  }));

test("an old answer never stands beside a new input unmarked", () =>
  learn("descent", async (page) => {
    const release = await hold(page, "lesson");
    await page.getByRole("textbox").fill("1\n1 2 3\n");
    await press(page, "한국어");
    assert.equal(await page.locator("output").textContent(), "… 푸는 중");
    await release();
    await shows(page, "output", /^3 1$/);

    await enter(page, "1\n1 <img> 3");
    assert.equal(await page.locator(".error").textContent(), '2번째 줄: 정수가 아닙니다: "<img>"');
    await press(page, "EN");
    await shows(page, ".error", 'line 2: "<img>" is not an integer');
    await shows(page, ".answer", "Old answer, to the last valid input3 1");
    assert.equal(await button(page, "Copy the answer").count(), 0);
    await shows(page, ".notice", "the last valid input");
  }));

test("an input that the solver refuses is explained in Korean too", () =>
  learn("robot", async (page) => {
    await press(page, "한국어");
    await enter(page, `1 2\n${"9223372036854775807 ".repeat(2)}`);
    assert.doesNotMatch(await page.locator(".error").textContent(), /[a-z]/);
  }));
