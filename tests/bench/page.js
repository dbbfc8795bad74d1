// npm run bench -- page [PATTERN]. It prints the tables of docs/page.md whose rows match the pattern.
import { startServer } from "../page/support/site.js";
import { launchChromium } from "../support/chromium.js";
import { machineDescription } from "./markdown.js";
import { measureFirstLoad } from "./page/first-load.js";
import { measureLargeInputs } from "./page/large-inputs.js";
import { measureSamples } from "./page/samples.js";

/** The time that a user spends on the first screen. */
const READING_DELAY_MS = 1000;

const pattern = new RegExp(process.argv[2] ?? "");
const site = await startServer();
const browser = await launchChromium();

async function openPage() {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(20_000);
  await page.goto(site.url);
  await page.mouse.move(5, 5);
  await page.waitForTimeout(READING_DELAY_MS);
  return page;
}

try {
  console.log(`Chromium ${browser.version()} on ${machineDescription}`);
  if (pattern.test("first load")) await measureFirstLoad(browser, site);
  if (pattern.test("samples")) await measureSamples(openPage);
  await measureLargeInputs(openPage, pattern);
} finally {
  await browser.close();
  site.close();
}
