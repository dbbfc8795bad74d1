// The features of the page that depend on the browser. tests/page covers them in Chromium.
import { readFileSync } from "node:fs";
import path from "node:path";
import { Key } from "selenium-webdriver";
import { decodeTensor, fromNpy, openDataset } from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory } from "../support/data.js";
import * as firefox from "./support/firefox.js";
import { setUpPage } from "./support/page.js";
import * as webkit from "./support/webkit.js";

const getDataPath = (name) => path.join(dataDirectory, name);
const CONFIG_PATH = getDataPath("written/session-config.pb");

for (const [name, browser] of Object.entries({ Firefox: firefox, WebKit: webkit })) {
  describe.skipIf(!browser.isAvailable)(name, () => {
    const page = setUpPage(browser);

    test("a chosen directory opens as a model, with the files of its subdirectories", async () => {
      await page.chooseDirectory("Choose a directory", getDataPath("faults/model"));
      await page.pollText("h1").toBe("model");
      await page.pollText("main").toContain("checksums verified");
    });

    test("a chosen log directory has a chart of its runs", async () => {
      await page.chooseDirectory("Choose a directory", getDataPath("faults/nested-runs"));
      await page.findElement(".plot canvas");
      await page.pollText(".point-table").toContain("validation");
    });

    test("a chosen directory of shards downloads as JSON Lines", async () => {
      await page.chooseDirectory("Choose a directory", getDataPath("faults/parts"));
      await page.findElement(".record-table [role=gridcell]");
      const saved = await page.downloadFile("Features as JSON Lines", "parts.jsonl");
      const dataset = await openDataset(getDataPath("faults/parts"));
      const examples = (await Array.fromAsync(dataset.readRecords())).flat();
      expect(saved.toString().trim().split("\n")).toHaveLength(examples.length);
    });

    test("a model is compared with a chosen directory", async () => {
      await page.chooseDirectory("Choose a directory", getDataPath("faults/model"));
      await page.chooseDirectory(
        "Compare with a directory",
        getDataPath("faults/model-other-weights"),
      );
      await page.pollText("[role=tabpanel]").toMatch(/\d+ differences?/);
    });

    test("copied bytes and copied text open when they are pasted", async () => {
      await page.chooseFiles("Choose files", CONFIG_PATH);
      await page.click("Copy Hex");
      await page.pollText("main").toContain("Copied");
      await page.click("tensorproto");
      await page.findElement(".welcome");
      await page.pressShortcut("v");
      await page.pollText("main").toMatch(/Pasted text tensorflow.ConfigProto.*read as hex/);

      // The worker prints this text after the click.
      await page.selectTab("Message");
      await page.selectTab("JSON");
      await page.pollText("main").toContain("allowGrowth");
      await page.click("Copy all");
      await page.pollText("main").toContain("Copied");
      await page.click("tensorproto");
      await page.findElement(".welcome");
      await page.pressShortcut("v");
      await page.pollText("main").toMatch(/Pasted text tensorflow.ConfigProto.*JSON/);
    });

    test("a tensor downloads as .npy", async () => {
      const file = getDataPath("written/image-tensor.pb");
      await page.chooseFiles("Choose files", file);
      await page.findElement("canvas");
      const saved = await page.downloadFile("NumPy", "image-tensor.npy");
      expect(fromNpy(saved)).toEqual(decodeTensor(readFileSync(file)));
    });

    test("an edit is in the download", async () => {
      await page.chooseFiles("Choose files", CONFIG_PATH);
      await page.pollText(".editor-status").toContain("Valid");
      await page.findElement(".editor").click();
      await page.pressShortcut("a");
      await page.type("log_device_placement: true", Key.ENTER, "placement_period: 7");
      await page.pollText(".literals").toContain("18074001");
      const saved = await page.downloadFile("Binary", "session-config.pb");
      expect(saved.toHex()).toBe("18074001");
    });

    test("every sample opens", async () => {
      const driver = page.getDriver();
      const { length } = await driver.findElements({ css: ".samples button" });
      for (let i = 1; i <= length; i++) {
        await page.findElement(`.samples li:nth-child(${i}) button`).click();
        await page.findElement("main:not(:has(.loading)) [role=tabpanel]");
        await page.pollText(".notice.error").toBe(null);
        await page.click("tensorproto");
      }
    });
  });
}
