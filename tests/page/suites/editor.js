import { describe as describeField } from "tensorproto/descriptions";
import { describe, expect, test } from "vitest";
import { dropFiles } from "../support/site.js";
import {
  getButton,
  pollClipboard,
  downloadFile,
  appendInEditor,
  chooseType,
  getEditor,
  getEditorStatus,
  getTypeButton,
  getHeading,
  pasteText,
  writeTemporaryFile,
  getTab,
  pollText,
  pollTexts,
  openPage,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

const TEXT = "# Mine\ngpu_options {\n  allow_growth: true\n}\n";

const pollHex = (page) =>
  pollText(page.getByRole("region", { name: "Bytes" }).locator("pre").first());
const getCompletionLabels = (page) => page.getByRole("option").locator(".cm-completionLabel");

async function openEditor() {
  const page = await openPageWithFiles(writeTemporaryFile("mine.pbtxt", TEXT));
  await appendInEditor(page, "");
  return page;
}

async function acceptCompletion(page, typed, name) {
  await page.keyboard.type(typed);
  await page.getByRole("option").filter({ hasText: name }).first().click();
}

describe("the editor", () => {
  test("completes fields and enum values, and the bytes follow", async () => {
    const page = await openEditor();
    await pollText(getEditor(page)).toContain("# Mine");
    await pollHex(page).toBe("32022001");
    await acceptCompletion(page, "graph_o", "graph_options");
    await acceptCompletion(page, "optimizer_o", "optimizer_options");
    await acceptCompletion(page, "global_j", "global_jit_level");
    await pollTexts(getCompletionLabels(page)).toEqual(["DEFAULT", "OFF", "ON_1", "ON_2"]);
    await acceptCompletion(page, "", "ON_2");
    await pollHex(page).toBe("3202200152041a022802");
    await getButton(page, "Copy Base64").click();
    await pollClipboard(page).toBe("MgIgAVIEGgIoAg==");
  });

  test("describes a field on hover, and marks an error as it is typed", async () => {
    const page = await openEditor();
    await pollHex(page).toBe("32022001");
    await getEditor(page)
      .getByText("allow_growth")
      .hover({ position: { x: 40, y: 8 } });
    const description = describeField("tensorflow.GPUOptions", "allow_growth").replace(/\s+/g, " ");
    await pollText(page.locator(".cm-tooltip-hover")).toBe(`bool allow_growth ${description}`);

    await page.keyboard.type("alow_soft_placement: true ");
    await pollText(page.getByText("Line 5, column 1")).toContain("allow_soft_placement");
    await pollText(page.locator(".cm-lintRange-error")).toBe("alow_soft_placement");
    expect(await getButton(page, "Copy Hex").isDisabled()).toBe(true);
  });

  test("pasted bytes fill it, but a pasted number is only a number", async () => {
    const page = await openEditor();
    await page.keyboard.type("intra_op_parallelism_threads: ");
    await pasteText(page, "3801");
    await pollHex(page).toBe("10d91d32022001");
    await pasteText(page, "b'8\\x01'");
    await pollText(getEditor(page)).toBe("allow_soft_placement: true");
    await page.getByText("pasted as python").waitFor();
    await getTab(page, "Message").click();
    await getTab(page, "Editor").click();
    await getEditor(page).press("ControlOrMeta+Z");
    await pollText(getEditor(page)).toContain("intra_op_parallelism_threads: 3801");
  });

  test("a name or a value that is pasted beside an error is not decoded as bytes", async () => {
    const page = await openEditor();
    await pasteText(page, "allow_soft_placement");
    await pollText(getEditorStatus(page)).toMatch(/^Line 5, column 21: /);
    await page.keyboard.type(": true oops: 1 intra_op_parallelism_threads: ");
    await pasteText(page, "3801");
    // The worker handles the download after any request about the paste.
    await downloadFile(page, "Text format");
    await pollText(getEditor(page)).toMatch(/^# Mine .* intra_op_parallelism_threads: 3801$/);
  });

  test("invalid text can be saved, though not as bytes", async () => {
    const page = await openEditor();
    await page.keyboard.type("oops: 1");
    await getButton(page, "Download").click();
    await getButton(page, "Binary .pb").click();
    await pollText(page.getByRole("dialog")).toMatch(/^Nothing was downloaded line 5/);
    await getButton(page, "Close").click();
    const { name, bytes } = await downloadFile(page, "Text format");
    expect([name, String(bytes)]).toEqual(["mine.pbtxt", `${TEXT}oops: 1`]);
  });

  test("a file with a typo can be fixed in it", async () => {
    const page = await openPageWithFiles(
      writeTemporaryFile("unclosed.pbtxt", "allow_soft_placement: true\r\ngpu_options {"),
    );
    await getButton(page, "Fix it in the editor").click();
    await page.getByText(/^Line 2, column/).waitFor();
    await getEditor(page).press("ControlOrMeta+End");
    await page.keyboard.type("}");
    await pollHex(page).toBe("32003801");
  });

  test("a link shares the config in its fragment", async () => {
    const page = await openEditor();
    await page.keyboard.type("log_device_placement: true # 100% & é");
    await pollHex(page).toBe("320220014001");
    await getButton(page, "Copy link").click();
    await pollClipboard(page).toContain("#type=");
    const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));
    expect(link.href.split("#")[0]).toBe(page.url());

    const other = await openPage({ fragment: link.hash });
    await pollText(getEditor(other)).toContain("log_device_placement: true # 100% & é");
    await pollHex(other).toBe("320220014001");
  });

  test("edits reach the other views and downloads, and a new file does not discard them without a confirmation", async () => {
    const page = await openEditor();
    await page.keyboard.type("log_device_placement: true ");
    await getTab(page, "Message").click();
    await pollText(page.getByRole("tree")).toContain("log_device_placement true");

    await dropFiles(page, getFixturePath("image-tensor.pb"));
    await getButton(page, "Keep editing").click();
    await getTab(page, "Editor").click();
    await pollText(getEditor(page)).toContain("log_device_placement");
    expect((await downloadFile(page, "Binary")).bytes.toString("hex")).toBe("320220014001");
    expect(String((await downloadFile(page, "Text format")).bytes)).toBe(
      `${TEXT}log_device_placement: true `,
    );

    await getEditor(page).pressSequentially("# more");
    await dropFiles(page, getFixturePath("image-tensor.pb"));
    await getButton(page, "Discard edits").click();
    await pollText(getHeading(page)).toBe("image-tensor.pb");
  });

  test.for(["1000", "{}", "[]", "3801", "[56, 1]", "AAAA", "0x1000", "10 10", "56, 1"])(
    "pasting %s inserts it, and keeps the config",
    async (pasted) => {
      const page = await openEditor();
      await pasteText(page, pasted);
      await pollText(getEditorStatus(page)).toContain("Line 5");
      // The first download waits for the worker's requests about the paste.
      await downloadFile(page, "Text format");
      expect(String((await downloadFile(page, "Text format")).bytes)).toBe(TEXT + pasted);
    },
  );

  test("an ambiguous paste is decoded on request, or if it is the entire text", async () => {
    const page = await openEditor();
    await pasteText(page, "3801");
    await page.getByRole("button", { name: "Read the paste as hex" }).click();
    await pollText(getEditor(page)).toBe("allow_soft_placement: true");
    await getEditor(page).press("ControlOrMeta+A");
    await pasteText(page, "4001");
    await pollText(getEditor(page)).toBe("log_device_placement: true");
  });

  test("a change of type keeps the edits and their undo history", async () => {
    const page = await openEditor();
    await page.keyboard.type("log_device_placement: true ");
    await chooseType(page, "tensorflow.RunOptions");
    await pollText(getTypeButton(page)).toBe("tensorflow.RunOptions");
    await pollText(getEditorStatus(page)).toMatch(/^Line 2, column 1: .*gpu_options/);
    await getTypeButton(page).click();
    await getButton(page, "Detect the type").click();
    await pollHex(page).toBe("320220014001");
    await pollText(getEditor(page)).toContain("# Mine");

    await dropFiles(page, getFixturePath("image-tensor.pb"));
    await getButton(page, "Keep editing").click();
    await getEditor(page).press("ControlOrMeta+Z");
    await pollText(getEditor(page)).not.toContain("log_device_placement: true");
  });

  test("skipping unknown fields keeps the edits, and skipped fields are not called valid", async () => {
    const page = await openEditor();
    await page.keyboard.type("log_device_placement: true alow_soft_placement: true ");
    await getTab(page, "Message").click();
    await getButton(page, "Skip unknown fields").click();
    await pollHex(page).toBe("320220014001");
    await pollText(getEditorStatus(page)).toMatch(
      /^The bytes omit 1 unknown field. Line 5, .*did you mean allow_soft_placement/,
    );

    await appendInEditor(page, "another_typo: 1 ");
    await pollTexts(page.locator(".cm-lintRange-warning")).toEqual([
      "alow_soft_placement",
      "another_typo",
    ]);
    await downloadFile(page, "Binary");
    await pollText(page.getByRole("dialog")).toMatch(/alow_soft_placement.*another_typo/);
    await getButton(page, "Close").click();
    await getButton(page, "Stop skipping").click();
    await pollTexts(page.locator(".cm-lintRange-error")).toEqual(["alow_soft_placement"]);
    await pollText(getEditor(page)).toContain("another_typo");
  });
});
