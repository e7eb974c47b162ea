/** Opens the page that its argument names in Chromium, and fails unless it solves an input. */

import { pathToFileURL } from "node:url";
import { launch, shows } from "../web/tests/page.js";

const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(`${pathToFileURL(process.argv[2])}#learn=descent`);
  await page.getByRole("textbox").fill("2\n7 8 9\n4 5 6\n");
  await shows(page, "output", "15 11");
  console.log("ok:", process.argv[2]);
} finally {
  await browser.close();
}
