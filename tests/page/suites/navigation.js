import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import {
  appendInEditor,
  dropNextFile,
  getButton,
  getEditor,
  getFaultPath,
  getFixturePath,
  getHeading,
  getTab,
  openPage,
  openPageWithFiles,
  pollText,
  pollValue,
  writeTemporaryFile,
} from "../support/browser.js";

const pollSelectedTabs = (page) =>
  pollValue(() => page.getByRole("tab", { selected: true }).allInnerTexts());
// Playwright's own methods wait for a navigation, which the page may undo.
const goBack = (page) => page.evaluate(() => history.back());
const goForward = (page) => page.evaluate(() => history.forward());

describe("navigation", () => {
  test("tabs, Back and Forward keep the selection, the collapsed nodes and the search", async () => {
    const page = await openPageWithFiles(getFixturePath("int64-tensor.pbtxt"));
    await getTab(page, "Message").click();
    await page.getByLabel("Search names and values").fill("dtype");
    await pollText(page.getByRole("treeitem", { selected: true })).toContain("DT_INT64");
    const shapeRow = page.getByRole("treeitem", { name: /^tensor_shape/ });
    await shapeRow.click();
    await page.keyboard.press("ArrowLeft");
    const expectTreeState = async () => {
      await pollText(page.getByRole("treeitem", { selected: true, expanded: false })).toMatch(
        /^tensor_shape/,
      );
      expect(await page.getByLabel("Search names and values").inputValue()).toBe("dtype");
    };
    await expectTreeState();
    await getTab(page, "Tensor").click();
    await getTab(page, "Message").click();
    await expectTreeState();

    await getTab(page, "JSON").click();
    await dropNextFile(page, getFixturePath("session-config.pb"));
    await goBack(page);
    await pollSelectedTabs(page).toEqual(["Message", "JSON"]);
    await goBack(page);
    await expectTreeState();
    await page.evaluate(() => history.go(-4));
    await pollText(getHeading(page)).toMatch(/^Drop any/);
    await page.evaluate(() => history.go(6));
    await pollText(getHeading(page)).toBe("session-config.pb");
  });

  test("Back asks before it discards edits, and stays if the user declines", async () => {
    const page = await openPageWithFiles(getFixturePath("session-config.pb"));
    await appendInEditor(page, "# mine");
    await getTab(page, "Message").click();
    await goBack(page);
    await pollText(getEditor(page)).toContain("# mine");
    await goBack(page);
    await getButton(page, "Keep editing").click();
    await pollValue(() => page.evaluate(() => history.state.index)).toBe(1);
    await pollText(getEditor(page)).toContain("# mine");
    await goBack(page);
    await getButton(page, "Discard edits").click();
    await pollText(getHeading(page)).toMatch(/^Drop any/);
    await goForward(page);
    await pollText(getEditor(page)).toMatch(/allow_growth(?!.*mine)/);
  });
});

describe("choosing a source", () => {
  const copyCheckpoint = (directory, prefix) =>
    ["index", "data-00000-of-00001"].map((suffix) => {
      const content = readFileSync(
        getFaultPath(`model-other-weights/variables/variables.${suffix}`),
      );
      return writeTemporaryFile(`${directory}/${prefix}.${suffix}`, content);
    });

  test("a checkpoint's files open as the checkpoint, with its state file or its graph", async () => {
    const page = await openPage();
    for (const [prefix, companion] of [
      ["ckpt-1", "checkpoint"],
      ["ckpt-2", "ckpt-2.meta"],
    ]) {
      const third = writeTemporaryFile(`picked/${companion}`, `model_checkpoint_path: "${prefix}"`);
      await page
        .getByLabel("Open files")
        .setInputFiles([third, ...copyCheckpoint("picked", prefix)]);
      await pollText(getHeading(page)).toBe(`${prefix}.index`);
      await pollSelectedTabs(page).toEqual(["Tensors"]);
    }
  });

  test("a training directory opens as its logs, and its checkpoints can be opened and compared", async () => {
    const args = writeTemporaryFile("training/args.json", "{}");
    writeTemporaryFile("training/train/events.out.tfevents.1.host", "");
    for (const prefix of ["ckpt-1", "ckpt-2"]) copyCheckpoint("training", prefix);
    const page = await openPageWithFiles(path.dirname(args));
    await pollText(page.locator(".file-bar")).toMatch(/^training log directory · 1 file/);
    await getButton(page, "Other files (4)").click();
    await getButton(page, "training/ckpt-1.index checkpoint").click();
    await pollText(getHeading(page)).toBe("training/ckpt-1.index");
    await getButton(page, "Other files (4)").click();
    await getButton(page, "Compare with training/ckpt-2.index").click();
    await pollSelectedTabs(page).toContain("Differences");
  });

  test("a saved_model.pb prompts for its directory, which then opens", async () => {
    const page = await openPageWithFiles(getFaultPath("model-other-weights/saved_model.pb"));
    await pollText(page.getByRole("note")).toContain("without its weights");
    await page
      .getByLabel("Choose the model's directory")
      .setInputFiles(getFaultPath("model-other-weights"));
    await pollText(getHeading(page)).toBe("model-other-weights");
    expect(await page.getByRole("note").count()).toBe(0);
  });
});
