import { describe, expect, test } from "vitest";
import {
  downloadFile,
  getButton,
  getEditor,
  getEditorStatus,
  getTab,
  openPage,
  openPageWithFiles,
  pollClipboard,
  pollText,
  pollValue,
  writeTemporaryFile,
} from "../support/browser.js";

describe("configs", () => {
  test("a new config is typed, fixed, formatted and downloaded", async () => {
    const page = await openPage();
    await getButton(page, "New config").click();
    await page.getByRole("button", { name: /^tensorflow.ConfigProto/ }).click();
    await pollText(getEditorStatus(page)).toMatch(/^Empty/);
    await page.keyboard.type("allow_soft_placement: true");
    await page.getByRole("option", { name: "true" }).waitFor();
    // CodeMirror ignores Enter for the first 75 ms of a list.
    await page.waitForTimeout(100);
    await page.keyboard.press("Enter");
    await page.keyboard.insertText("gpu_optons { allow_growth: yes } # shared");
    await getButton(page, "Apply fix: Replace gpu_optons with gpu_options").press("Enter");
    await getButton(page, "Apply fix: Replace yes with true").press("Enter");
    await pollText(getEditorStatus(page)).toBe("Valid, and edited");
    expect(await page.evaluate(() => document.activeElement.className)).toBe("editor");
    expect(await getEditor(page).innerText()).toMatch(/^allow_soft_placement: true\ngpu_options/);
    await getButton(page, "Format").click();
    await pollValue(() => getEditor(page).innerText()).toContain("\n  allow_growth: true\n");
    const { name, bytes } = await downloadFile(page, "Text format");
    expect(name).toBe("New_config.pbtxt");
    expect(Buffer.from(bytes).toString()).toMatch(
      /^allow_soft_placement: true\ngpu_options \{\n.*\n\} +# shared\n$/,
    );
  });

  test("typing replaces an underlined selection within the Content-Security-Policy", async () => {
    const page = await openPage({ fragment: "#type=tensorflow.ConfigProto&text=" });
    await getEditor(page).fill("unknown: 1");
    await page.locator(".cm-lintRange").waitFor();
    await getEditor(page).press("ControlOrMeta+a");
    await page.keyboard.type("12");
    await pollText(getEditor(page)).toBe("12");
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type('"');
    await pollText(getEditor(page)).toBe('"12"');
  });

  test("text and JSON are searched and copied beyond the rendered lines", async () => {
    const nodes = Array.from({ length: 300 }, (_, index) => `node {\n  name: "n${index}"\n}\n`);
    const text = `${nodes.join("")}node {\n  name: "${"x".repeat(2000)}Needle (1)"\n}\n`;
    const page = await openPageWithFiles(writeTemporaryFile("long.pbtxt", text));
    await getTab(page, "Message").click();
    for (const tab of ["JSON", "Text"]) {
      await getTab(page, tab).click();
      await page.keyboard.press("ControlOrMeta+f");
      await page.keyboard.insertText("needle (");
      await pollText(page.locator("mark")).toBe("Needle (");
      await pollText(page.getByRole("search")).toBe("1 of 1");
    }
    await page.getByRole("group", { name: "Lines" }).press("ControlOrMeta+a");
    await page.keyboard.press("ControlOrMeta+c");
    await pollClipboard(page).toBe(text);
    await getTab(page, "JSON").click();
    await getButton(page, "Copy all").click();
    await pollClipboard(page).toMatch(/^\{\n[^]*"n0"[^]*Needle[^]*\}\n$/);
  });
});
