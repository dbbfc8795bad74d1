// The gzipped size of all that the server sends during a first visit.
import { getGzippedSize } from "../../page/support/site.js";
import { startTable } from "../markdown.js";

const IDLE_DELAY_MS = 1000;

const VISITS = {
  "The first screen": { serviceWorkers: "block", run() {} },
  "With the library, after the first input": {
    serviceWorkers: "block",
    run: (page) => page.mouse.move(5, 5),
  },
  "With all that offline use needs": {
    serviceWorkers: "allow",
    run: (page) => page.evaluate(() => navigator.serviceWorker.ready),
  },
};

export async function measureFirstLoad(browser, site) {
  console.log();
  const printRow = startTable([
    ["First load", 40],
    ["kB, gzipped", 0],
  ]);
  for (const [title, { serviceWorkers, run }] of Object.entries(VISITS)) {
    site.requests.length = 0;
    const page = await browser.newPage({ serviceWorkers });
    await page.goto(site.url);
    await run(page);
    await page.waitForTimeout(IDLE_DELAY_MS);
    await page.close();
    printRow([title, (getGzippedSize(site.requests.map(({ file }) => file)) / 1000).toFixed(0)]);
  }
}
