// The time from a click on a sample until it is displayed, on a first visit.
import { getSampleButton } from "../../page/support/controls.js";
import { startTable } from "../markdown.js";
import { timeUntilShown } from "./timing.js";

const ROUND_COUNT = 3;
/** The time between hovering and clicking. */
const HOVER_DELAY_MS = 200;

/** For each sample, the selector of an element that exists once it is displayed. */
const SAMPLES = {
  Tensor: "canvas",
  "Image tensor": "canvas",
  "Session config": ".literals pre",
  "Serving request": "[role=gridcell]",
  Model: "[role=gridcell]",
  Dataset: ".record-table img",
  "Training log": "canvas",
  "Two files": "ins",
  "Two sets of weights": "[role=gridcell]",
};

async function timeSample(page, title) {
  await getSampleButton(page, title).hover();
  await page.waitForTimeout(HOVER_DELAY_MS);
  const time = await timeUntilShown(page, "click", SAMPLES[title], async () => {
    await page.mouse.down();
    await page.mouse.up();
  });
  await page.close();
  return time;
}

export async function measureSamples(openPage) {
  console.log();
  const printRow = startTable([
    ["Sample", 20],
    ["Median, ms", 0],
  ]);
  for (const title of Object.keys(SAMPLES)) {
    const times = [];
    while (times.length < ROUND_COUNT) times.push(await timeSample(await openPage(), title));
    printRow([title, times.sort((a, b) => a - b)[ROUND_COUNT >> 1].toFixed(0)]);
  }
}
