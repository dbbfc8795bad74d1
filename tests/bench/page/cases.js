// The large inputs of the page's benchmark. `views` use each view, and `tasks` start long work.
// Locators are CSS selectors, because a query by role is itself a long task of the main thread.
import { dropFiles } from "../../page/support/site.js";
import { writeConfig, writeDataset, writeGraph, writeRuns, writeTensors } from "./inputs.js";

const waitForSelector = (page, selector) => page.locator(selector).first().waitFor();
const clickButton = (page, text) => page.locator(`button:has-text("${text}")`).first().click();
const selectTab = (page, name) => page.locator(`[role=tab]:text-is("${name}")`).last().click();

async function scrollElement(page, selector) {
  await page.locator(selector).first().hover();
  for (let i = 0; i < 10; i++) await page.mouse.wheel(2000, 20_000);
}

/** Returns a view's action, which selects its tab and scrolls once `selector` matches. */
const scrollTab = (name, selector) => async (page) => {
  await selectTab(page, name);
  await scrollElement(page, selector);
};

const createRunsCase = (tagCount) => ({
  writeInput: (directory) => writeRuns(directory, tagCount),
  firstViewSelector: ".plot canvas",
  goalMs: 1000,
  views: {
    loading: (page) => page.locator(".task").waitFor({ state: "detached" }),
    async smoothing(page) {
      await page.getByLabel("Smoothing").first().press("End");
      await page.waitForTimeout(500);
    },
    async "log scale"(page) {
      await page.getByLabel("Log scale").check();
      await page.waitForTimeout(500);
    },
    async zoom(page) {
      const plot = page.locator(".u-over").first();
      await plot.dragTo(plot, {
        sourcePosition: { x: 40, y: 40 },
        targetPosition: { x: 120, y: 40 },
      });
      await page.waitForTimeout(500);
    },
    async scrolling(page) {
      await scrollElement(page, "[aria-label=Cards]");
      await page.waitForTimeout(500);
    },
  },
});

export const CASES = {
  "100 runs, a million points in 10 tags": createRunsCase(10),
  "100 runs, a million points in 1 tag": createRunsCase(1),
  "5 GB dataset in 50 shards": {
    writeInput: writeDataset,
    firstViewSelector: ".record-table [role=gridcell]",
    goalMs: 1000,
    views: {
      async Table(page) {
        await scrollElement(page, ".record-table");
        await clickButton(page, "Next");
      },
      Gallery: scrollTab("Gallery", ".tile img"),
      Records: scrollTab("Records", ".record"),
      // Its reads would count as those of a canceled task.
      verification: (page) => page.getByText("checksums verified").waitFor(),
    },
    tasks: {
      async search(page) {
        await selectTab(page, "Table");
        await page.getByLabel("Filter records").fill("label = 99");
        await page.keyboard.press("Enter");
      },
      async statistics(page) {
        await selectTab(page, "Features");
        await waitForSelector(page, ".feature");
      },
      async download(page) {
        await clickButton(page, "Download");
        await clickButton(page, "Parquet");
      },
    },
  },
  "500 MB tensor": {
    writeInput: (directory) => writeTensors(directory, [5, 5000, 5000], [0]),
    firstViewSelector: "canvas",
    views: {
      "Heat map": (page) => page.locator("[type=range]").first().press("End"),
      Grid: scrollTab("Grid", ".grid"),
      async Message(page) {
        await selectTab(page, "Message");
        await page.locator(".tree .name", { hasText: "tensor_content" }).click();
        await waitForSelector(page, "mark");
      },
      Hex: scrollTab("Hex", ".lines"),
    },
    tasks: { opening: (page, paths) => dropFiles(page, ...paths) },
  },
  "Two tensors of 64 MB that differ everywhere": {
    writeInput: (directory) => writeTensors(directory, [4000, 4000], [0, 1]),
    firstViewSelector: "[role=gridcell]",
    views: {
      async Differences(page) {
        await scrollElement(page, "[aria-label='Elements that differ']");
      },
      async "Heat map"(page) {
        await selectTab(page, "Heat map");
        await waitForSelector(page, "canvas");
      },
    },
  },
  "100,000-node graph": {
    writeInput: writeGraph,
    firstViewSelector: "[role=gridcell]",
    views: {
      async Model(page) {
        await page.locator("[role=columnheader] button").first().click();
        await scrollElement(page, "[role=grid]");
      },
      async Message(page) {
        await scrollTab("Message", ".tree")(page);
        await page.locator("[type=search]").fill("block_99999");
        await waitForSelector(page, "mark");
      },
      Text: scrollTab("Text", ".lines"),
      JSON: scrollTab("JSON", ".lines"),
    },
  },
  "1,000-line config": {
    writeInput: writeConfig,
    firstViewSelector: ".literals pre",
    views: {
      async Editor(page) {
        await page.locator(".editor").click();
        await page.keyboard.press("ControlOrMeta+End");
        await page.keyboard.type("allow_soft_placement: true", { delay: 30 });
        await page.locator("button:text-is('Format')").click();
      },
    },
  },
};
