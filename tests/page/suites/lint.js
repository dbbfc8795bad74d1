import { describe, expect, test } from "vitest";
import {
  downloadFile,
  getButton,
  getEditor,
  getEditorStatus,
  openPageWithFiles,
  pollText,
  writeTemporaryFile,
} from "../support/browser.js";

const getWarnings = (page) => page.getByRole("list", { name: "Warnings" });

describe("lint", () => {
  test("findings have their lines, and their fixes are in the download", async () => {
    const text = '\uFEFF# One GPU\r\ngpu_options { visible_device_list: "0,0" }\r\n';
    const page = await openPageWithFiles(writeTemporaryFile("gpu.pbtxt", text));
    await pollText(getWarnings(page)).toMatch(/Line 1.*byte order mark.*Line 2.*repeats an id/);
    await getButton(page, "Apply fix").first().click();
    await pollText(getEditorStatus(page)).toBe("Parses, with 1 warning");
    await getButton(page, "Apply fix").click();
    await pollText(getEditorStatus(page)).toBe("Valid, and edited");
    const { bytes } = await downloadFile(page, "Text format");
    expect(Buffer.from(bytes).toString()).toBe(text.slice(1).replace("0,0", "0"));
  });

  test("a pipeline config is compared with the label map that is dropped with it", async () => {
    const page = await openPageWithFiles(
      writeTemporaryFile("pets.pbtxt", 'item { id: 1 name: "cat" }'),
      writeTemporaryFile("pipeline.config", "model { ssd { num_classes: 90 } } # pets"),
    );
    await getButton(page, "Apply fix").click();
    await pollText(getEditor(page)).toContain("{ num_classes: 1 } } # pets");
    await getButton(page, "Format").click();
    await expect.poll(() => getEditor(page).innerText()).toContain("\n    num_classes: 1\n");
  });
});
