/** The judge in the browser, and the check of pasted outputs. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { copied, launch, press, settled, shell, shows, stored, visit } from "./page.js";

const browser = await launch();
const folder = mkdtempSync(`${tmpdir()}/bestpath-`);
after(() => browser.close());
after(() => rmSync(folder, { recursive: true }));

/** A breadth-first search for the problem 2178, given the `lines` of its input. */
const search = (moves = "[[0, 1], [1, 0], [0, -1], [-1, 0]]") => `
  const maze = lines.slice(1).map((line) => [...line]), queue = [[0, 0, 1]];
  let answer = -1;
  maze[0][0] = "0";
  for (const [row, col, cells] of queue) {
    if (row === maze.length - 1 && col === maze[0].length - 1) answer = cells;
    for (const [down, right] of ${moves}) {
      if (maze[row + down]?.[col + right] !== "1") continue;
      maze[row + down][col + right] = "0";
      queue.push([row + down, col + right, cells + 1]);
    }
  }`;
const READ = `const lines = require("fs").readFileSync("/dev/stdin").toString().trim().split("\\n");`;
const RIGHT = `${READ}${search()}\nconsole.log(answer);`;

function coding(work, options) {
  const begin = async (page) => {
    await press(page, "Write JavaScript");
    await work(page);
  };
  return visit(browser, begin, { hash: "#learn=2178", ...options });
}

async function submit(page, code) {
  await page.locator(".cm-content").press("Control+a");
  await page.locator(".cm-content").evaluate((editor, code) => {
    const event = Object.defineProperty(new Event("paste", { cancelable: true }), "clipboardData", {
      value: { getData: () => code },
    });
    editor.dispatchEvent(event);
  }, code);
  await press(page, "Judge");
}

/** Returns the verdict's line. */
async function judged(page, code) {
  await submit(page, code);
  await settled(page);
  return page.locator(".verdict").textContent();
}

test("a right program passes the command's suite, however it reads its input, and is kept", () =>
  coding(async (page) => {
    const suite = shell(`bestpath gen 2178 --suite ${folder}/suite 2>/dev/null; ls ${folder}/suite/*.in`);
    const cases = suite.trim().split("\n").length;
    const byEvents = `const lines = [];
      require("readline").createInterface({ input: process.stdin }).on("line", (line) => lines.push(line))
        .on("close", () => { ${search()}\nprocess.stdout.write(answer + "\\n"); process.exit(); });`;
    const byPromises = `(async () => { const lines = [];
      for await (const line of require("node:readline").createInterface({ input: process.stdin })) lines.push(line);
      ${search()}\nconsole.log("%d", answer); })();`;
    for (const code of [byEvents, byPromises, RIGHT]) {
      assert.equal(await judged(page, code), "✓ accepted");
      assert.equal(await page.locator(".tally").textContent(), `${cases} of ${cases} cases passed`);
    }
    await stored(
      page,
      "bestpath-learn-2",
      ({ progress }) => progress[2178].isAccepted && progress[2178].code.includes("/dev/stdin"),
    );
    await page.reload();
    await shows(page, ".cm-content", "/dev/stdin");
    await page.locator(".current").click();
    await shows(page, ".topics a", "Through the maze ✓ accepted");
  }));

test("a program that is right under Node.js is accepted, and one that fails there is not", () =>
  coding(
    async (page) => {
      const solved = `${READ}${search()}\n`;
      const right = [
        `${solved}try { console.log(answer); process.exit(); } catch { console.log(-1); }`,
        `${solved}(async () => { console.log(answer); process.exit(0); })().catch(() => process.exit(1));`,
        `${solved}process.stdout.write(new TextEncoder().encode(answer + "\\n"));`,
        `${solved}if (typeof memo === "undefined") memo = answer;\nconsole.log(memo);`,
        `${solved}const file = require("path").join(__dirname, "input.txt"), node = Object.create(null);
        node.next = node;
        console.warn(node);
        if (require.main === module) require("fs").writeFileSync(1, answer + require("os").EOL);`,
        `(async () => { let text = "";
        for await (const chunk of process.stdin) text += chunk;
        const lines = text.trim().split("\\n"); ${search()}\nconsole.info("%i", answer); })();`,
        `const lines = [], reader = require("readline").createInterface({ input: process.stdin });
        reader.on("line", (line) => lines.push(line)).once("close", () => { ${search()}\nconsole.log(answer); });`,
      ];
      const underNode = (code) => {
        writeFileSync(`${folder}/program.js`, code);
        return shell("printf '2 2\\n11\\n01\\n' > in; node program.js < in", { cwd: folder, stdio: "pipe" });
      };
      for (const code of right) {
        assert.equal(underNode(code), "3\n");
        assert.equal(await judged(page, code), "✓ accepted", code);
      }
      const writesNumber = `${solved}process.stdout.write(answer);`;
      assert.throws(() => underNode(writesNumber));
      assert.match(await judged(page, writesNumber), /crash: .*only a string or bytes can be written/);
      await judged(page, "console.error(new Set([1, 2]), new (class { row = 3; })());");
      await shows(page, ".texts", "[ 1, 2 ] { row: 3 }");
    },
    // One program exits inside a promise. Firefox reports that rejection, although the worker handles it.
    { allowsErrors: true },
  ));

test("a wrong program gets a small input, its picture and the hint, in either language", () =>
  coding(async (page) => {
    const code = `${READ}${search("[[0, 1], [1, 0], [0, -1]]")}\nconsole.error("seen", [1, 2n]);\nconsole.log(answer);`;
    assert.match(await judged(page, code), /^✗ wrong answer: expected \d+, got -1$/);
    await shows(page, ".hint", "without the move U");
    await shows(page, ".texts", "seen [ 1, 2n ]");
    const input = await copied(page, "Copy this input");
    writeFileSync(`${folder}/wrong.js`, code);
    const [own, right] = [
      `node ${folder}/wrong.js < ${folder}/in 2>/dev/null`,
      `bestpath answer 2178 ${folder}/in`,
    ].map((command) => shell(`cat > ${folder}/in; ${command}`, { input }).trim());
    assert.deepEqual((await page.locator(".texts output").allTextContents()).slice(1, 3), [own, right]);
    const [rows, cols] = input.split(/\s/).map(Number);
    assert.ok(rows * cols <= 20, input);
    assert.equal(await page.locator(".drawings .cell").count(), rows * cols);
    assert.equal(await page.locator(".drawings .visited").count(), Number(right));
    await press(page, "한국어");
    await shows(page, ".verdict", "오답: 정답은");
    await shows(page, ".hint", /힌트: .*[가-힣]/);
    await press(page, "이 입력의 풀이 보기");
    assert.equal(await page.getByRole("textbox").inputValue(), input);
  }));

test("errors are given with their lines, and an endless program is stopped", () =>
  coding(
    async (page) => {
      assert.match(await judged(page, "let a = 1;\n\nlet b c;"), /syntax error in line 3/);
      await judged(page, 'import fs from "fs";');
      await shows(page, ".notice", 'require("fs")');
      assert.match(
        await judged(page, "\nconst maze = [];\nmaze[1][1] = 0;"),
        /crash: .*TypeError.*solution\.js:3/,
      );
      assert.match(await judged(page, "(async () => { throw new Error('<b>late') })();"), /crash: .*<b>late/);
      await judged(page, "const go = () => 1 + go();\ngo();");
      await shows(page, ".notice", "nested calls");
      await submit(page, "for (;;) {}");
      await shows(page, ".verdict", "time limit: it was still running after 5 s");
      await press(page, "Stop");
      await shows(page, ".tally", "Stopped");
      assert.equal(await judged(page, RIGHT), "✓ accepted");
    },
    { allowsErrors: true },
  ));

test("a problem with state has the command's suite too", () =>
  coding(
    async (page) => {
      const cases = shell(`bestpath gen 1194 --suite ${folder}/keys 2>/dev/null; ls ${folder}/keys/*.in`)
        .trim()
        .split("\n");
      await judged(page, "process.exit(1);");
      assert.equal(await page.locator(".tally").textContent(), `0 of ${cases.length} cases passed`);
    },
    { hash: "#learn=1194" },
  ));

test("a large failing input is drawn as a picture", () =>
  coding(async (page) => {
    await judged(page, `${READ}${search()}\nif (maze.length > 40) process.exit(3);\nconsole.log(answer);`);
    await shows(page, ".verdict", "process.exit(3)");
    await page.waitForFunction(() => document.querySelector(".drawings img")?.naturalWidth > 0);
  }));

test("a program can reach neither the page's storage nor a server", async () => {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader("Access-Control-Allow-Origin", "*").end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const code = `
    const attempts = {
      database: () => indexedDB.deleteDatabase("keyval-store"),
      script: () => importScripts("${url}/script"),
      request: () => { const request = new XMLHttpRequest(); request.open("GET", "${url}/request", false); request.send(); },
    };
    for (const [name, attempt] of Object.entries(attempts)) {
      try { attempt(); console.error(name, "worked"); } catch { console.error(name, "refused"); }
    }
    fetch("${url}/fetch").catch(() => {});
    console.error("origin", self.origin);
    process.exit(1);`;
  const work = async (page) => {
    await judged(page, code);
    const log = await page.getByLabel("console.error").textContent();
    assert.equal(log, "database refused\nscript refused\nrequest refused\norigin null");
    await stored(page, "bestpath-learn-2", ({ progress }) => progress[2178].code.includes("attempts"));
  };
  await coding(work, { allowsErrors: true }).finally(() => server.close());
  assert.deepEqual(requests, []);
});

test("the outputs of a program in another language are checked one by one", () =>
  coding(async (page) => {
    await press(page, "Other languages");
    const check = async (output) => {
      await page.getByRole("textbox", { name: "Your program's output" }).fill(output);
      await press(page, "Check the output");
    };
    await check("7");
    await shows(page, ".verdict", "wrong answer: expected 12, got 7");
    assert.equal(await page.locator(".drawings .visited").count(), 12);
    for (let answered = 0; answered < 10; answered++) {
      await shows(page, ".tally", `${answered} of 10`);
      await check(`\u00a0${shell("bestpath answer 2178", { input: await copied(page, "Copy the input") })}`);
      await press(page, "Next input");
    }
    await shows(page, ".verdict", "Every output was right");
  }));
