import axe from "axe-core";
import { describe, expect, test } from "vitest";
import { dropFiles, getGzippedSize, listBuiltFiles } from "../support/site.js";
import { visitEveryView } from "../support/tour.js";
import {
  getButton,
  dropNextFile,
  pollValue,
  pollProperties,
  getHeading,
  getSampleButton,
  stallReads,
  getTab,
  pollText,
  openPage,
  openPageWithFiles,
  runOffline,
  getFixturePath,
  listRequestedFiles,
} from "../support/browser.js";

const FIRST_SCREEN_BUDGET_BYTES = 40_000;
/** The service worker downloads every file. */
const OFFLINE_BUDGET_BYTES = 1_100_000;

const DISPLAYS = {
  "wide and light": { viewport: { width: 1280, height: 800 }, colorScheme: "light" },
  "narrow and dark": { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
};

describe("usability", () => {
  test.for(Object.keys(DISPLAYS))(
    "%s, no view overflows, and axe finds no violation",
    { timeout: 180_000 },
    async (display) => {
      const page = await openPage(DISPLAYS[display]);
      await page.evaluate(axe.source);
      const problems = [];
      await visitEveryView(page, async (view) => {
        const viewProblems = await page.evaluate(async () => {
          const { violations } = await window.axe.run({
            preload: false,
            resultTypes: ["violations"],
          });
          const overflows = document.documentElement.scrollWidth > innerWidth;
          const descriptions = violations.map(({ id, nodes }) => `${id} at ${nodes[0].html}`);
          return overflows ? ["overflows", ...descriptions] : descriptions;
        });
        problems.push(...viewProblems.map((problem) => `${view}: ${problem}`));
      });
      expect(problems).toEqual([]);
    },
  );

  test("the first screen loads no view or library, and every download is within its budget", async () => {
    const page = await openPage({ serviceWorkers: "block" });
    await getSampleButton(page, "Tensor").waitFor();
    const firstScreen = listRequestedFiles();
    expect(firstScreen.join()).toMatch(/\.js/);
    expect(firstScreen.join()).not.toMatch(/View/);
    expect(page.workers()).toEqual([]);
    expect(getGzippedSize(firstScreen)).toBeLessThan(FIRST_SCREEN_BUDGET_BYTES);
    expect(getGzippedSize(listBuiltFiles())).toBeLessThan(OFFLINE_BUDGET_BYTES);

    await page.mouse.move(5, 5);
    await pollValue(() => page.workers().length).toBe(1);
  });

  test("once loaded it works offline, through a reload too", async () => {
    const page = await openPage({ serviceWorkers: "allow" });
    await pollValue(() => page.evaluate(() => navigator.serviceWorker.controller !== null)).toBe(
      true,
    );
    await runOffline(page, async () => {
      await dropNextFile(page, getFixturePath("examples-zlib.tfrecord"));
      await getTab(page, "Records").click();
      await getButton(page, "Record 0").waitFor();
      await dropNextFile(page, getFixturePath("session-config.pb"));
      await pollText(page.getByRole("textbox")).toContain("allow_growth");
      await page.reload();
      await dropNextFile(page, getFixturePath("bfloat16-tensor.pb"));
      await pollProperties(page).toMatchObject({ dtype: "bfloat16" });
    });
  });

  test("on a phone, a sample from the bottom of the first screen opens at its top", async () => {
    const page = await openPage({ viewport: { width: 360, height: 500 } });
    await getSampleButton(page, "Model").click();
    await page.getByText("serving_default").waitFor();
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });

  test("the keyboard reaches a sample and moves between views", async () => {
    const page = await openPage();
    const focused = page.locator(":focus");
    for (let i = 0; i < 10; i++) await page.keyboard.press("Tab");
    await pollText(focused).toMatch(/^Training log /);
    await getSampleButton(page, "Tensor").focus();
    await page.keyboard.press("Enter");
    await pollText(focused).toBe("waves.pb");
    await getTab(page, "Tensor").press("ArrowRight");
    await pollText(focused).toBe("Message");
    await page.getByRole("tree").press("ArrowDown");
    await pollText(page.getByRole("treeitem", { selected: true })).toContain("dtype DT_FLOAT");
  });

  test("opening shows progress and can be canceled, which keeps the open file", async () => {
    const page = await openPageWithFiles(getFixturePath("int64-tensor.pbtxt"));
    await pollText(getHeading(page)).toBe("int64-tensor.pbtxt");
    // The next file goes to the spare worker.
    await pollValue(() => page.workers().length).toBe(2);
    await stallReads(page.workers()[1]);
    await dropFiles(page, getFixturePath("image-tensor.pb"));
    await page.getByRole("progressbar").waitFor();
    await pollText(page.getByRole("status").last()).toContain("Opening image-tensor.pb");
    await getButton(page, "Cancel").click();
    await page.getByRole("progressbar").waitFor({ state: "detached" });
    await getTab(page, "Message").click();
    await pollText(page.getByRole("tree")).toContain("DT_INT64");
    await dropNextFile(page, getFixturePath("image-tensor.pb"));
  });
});
