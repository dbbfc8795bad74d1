import { readFileSync } from "node:fs";
import { GraphDef, TensorProto } from "tensorproto";
import { describe as describeField } from "tensorproto/descriptions";
import { describe, expect, test } from "vitest";
import { concatBytes, encodeDelimited, encodeInteger } from "../../support/wire.js";
import {
  getButton,
  pollClipboard,
  pollValue,
  writeTemporaryFile,
  getTab,
  pollText,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

async function openTree(file) {
  const page = await openPageWithFiles(file);
  await getTab(page, "Message").click();
  return page;
}

const getRow = (page, name) => page.getByRole("treeitem", { name: new RegExp(`^${name}`) });
const getSelectedRow = (page) => page.getByRole("treeitem", { selected: true });
const getFieldPane = (page) => page.getByRole("region", { name: "Selected field" });
const pollMarkedBytes = (page) =>
  pollValue(async () => (await page.locator("mark").allInnerTexts()).join(" "));

describe("the message view", () => {
  test("fields have descriptions, defaults are optional, and a selected field shows its bytes", async () => {
    const page = await openTree(getFixturePath("session-config.pb"));
    const description = describeField("tensorflow.GPUOptions", "allow_growth").replace(/\s+/g, " ");
    await pollText(getRow(page, "allow_growth")).toBe(`allow_growth true ${description}`);

    await getRow(page, "visible_device_list").click();
    await pollText(getFieldPane(page)).toContain(
      "gpu_options.visible_device_list string visible_device_list = 5",
    );
    await pollMarkedBytes(page).toBe("2a 03 30 2c 31");
    await getRow(page, '\\["GPU"\\]').click();
    await pollMarkedBytes(page).toBe("0a 07 0a 03 47 50 55 10 04");
    await getTab(page, "Hex").click();
    await pollMarkedBytes(page).toBe("0a 07 0a 03 47 50 55 10 04");
    await getTab(page, "Tree").click();

    expect(await getRow(page, "allocator_type").count()).toBe(0);
    await page.getByLabel("Show defaults").check();
    await pollText(getRow(page, "allocator_type")).toContain('allocator_type "" default');
  });

  test("text and JSON show and copy", async () => {
    const page = await openTree(getFixturePath("session-config.pb"));
    const text = readFileSync(getFixturePath("session-config.txt"), "utf8");
    await getTab(page, "Text").click();
    await pollText(page.getByRole("group", { name: "Lines" })).toBe(
      text.replace(/\s+/g, " ").trim(),
    );
    await getButton(page, "Copy all").click();
    await pollClipboard(page).toBe(text);
    await getTab(page, "JSON").click();
    await pollValue(async () =>
      JSON.parse(await page.getByRole("group", { name: "Lines" }).innerText()),
    ).toEqual(JSON.parse(readFileSync(getFixturePath("session-config.json"), "utf8")));
  });

  test("unknown fields are marked, and JSON drops them only after a confirmation", async () => {
    const known = readFileSync(getFixturePath("session-config.pb"));
    const page = await openPageWithFiles(
      writeTemporaryFile("newer.pb", concatBytes(known, encodeDelimited(999, encodeInteger(1, 7)))),
    );
    await pollText(getRow(page, "999")).toBe("999 unknown");
    await getRow(page, "1 7").click();
    await pollMarkedBytes(page).toBe("08 07");
    await getTab(page, "JSON").click();
    await pollText(page.getByRole("alert")).toContain("unknown");
    await getButton(page, "Skip unknown fields").click();
    await page.getByText("unknown fields skipped").waitFor();
  });

  test("search finds a node far down a large graph, and the keyboard navigates the tree", async () => {
    const node = Array.from({ length: 70_000 }, (_, i) => ({ name: `n${i}`, op: "NoOp" }));
    node[12].device = node[69_000].device = "/device:needle:0";
    const page = await openTree(writeTemporaryFile("large.pb", GraphDef.encode({ node })));
    await page.getByRole("searchbox").fill("NEEDLE");
    await pollText(page.getByRole("search")).toContain("1 of 2");
    await pollText(getFieldPane(page)).toContain("node[12].device");
    await page.keyboard.press("Enter");
    await pollText(getFieldPane(page)).toContain("node[69000].device");
    await pollText(getSelectedRow(page)).toContain('device "/device:needle:0"');
    expect(await page.getByRole("treeitem").count()).toBeLessThan(100);

    await page.getByRole("tree").press("ArrowLeft");
    await pollText(getSelectedRow(page)).toBe("[69000]");
    await page.keyboard.press("ArrowLeft");
    await pollText(getSelectedRow(page)).toBe(
      '[69000] { name: "n69000", op: "NoOp", device: "/device:needle:0" }',
    );
    await page.keyboard.press("End");
    await pollText(getSelectedRow(page)).toContain("[69999]");
  });

  test("an element of a packed list shows its own bytes", async () => {
    const tensor = {
      dtype: "DT_FLOAT",
      tensorShape: { dim: [{ size: 3 }] },
      floatVal: [0.1, 1, 2],
    };
    const page = await openTree(writeTemporaryFile("packed.pb", TensorProto.encode(tensor)));
    await pollText(getRow(page, "float_val")).toContain("float_val [0.1, 1, 2]");
    await getRow(page, "float_val").click();
    await getRow(page, "\\[1\\] 1").click();
    await pollMarkedBytes(page).toBe("00 00 80 3f");
  });
});
