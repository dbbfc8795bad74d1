import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { open, toNpz } from "tensorproto";
import { describe, expect, test } from "vitest";
import { concatBytes, encodeDelimited, encodeInteger } from "../../support/wire.js";
import { dropFiles } from "../support/site.js";
import {
  getButton,
  chooseType,
  dropNextFile,
  pollProperties,
  getHeading,
  pasteText,
  getSampleButton,
  writeTemporaryFile,
  getTab,
  pollText,
  pollTexts,
  getTypeButton,
  openPage,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

describe("opening", () => {
  test("a file of weights lists its tensors, and has no type to choose", async () => {
    const chunks = await Array.fromAsync(toNpz({ bias: { data: Float32Array.of(1.5, 2) } }));
    const page = await openPageWithFiles(writeTemporaryFile("w.npz", Buffer.concat(chunks)));
    await pollTexts(page.getByRole("gridcell")).toContain("bias");
    expect(await getTypeButton(page).count()).toBe(0);
  });

  test("a dropped tensor shows its dtype, shape and values, and a dropped config its fields", async () => {
    const page = await openPageWithFiles(getFixturePath("int64-tensor.pbtxt"));
    await pollText(getHeading(page)).toBe("int64-tensor.pbtxt");
    await pollText(getTypeButton(page)).toBe("tensorflow.TensorProto");
    await pollProperties(page).toMatchObject({ dtype: "int64", Shape: "[3, 4]" });
    await pollTexts(page.getByRole("cell")).toEqual("0 13 29 31 0 12 20 0 0 45 13 14".split(" "));

    await dropNextFile(page, getFixturePath("session-config.pb"));
    await pollText(getTypeButton(page)).toBe("tensorflow.ConfigProto");
    await pollText(page.getByRole("textbox")).toContain("allow_growth: true");
  });

  test(
    "the first screen says what it is, and each of its samples opens",
    { timeout: 180_000 },
    async () => {
      const page = await openPage();
      await pollText(page.getByRole("main")).toContain("nothing is uploaded");
      const samples = {
        Tensor: page.getByRole("img", { name: "Heat map of 48 by 64" }),
        "Image tensor": page.getByRole("img", { name: "Image of 96 by 128" }),
        "Session config": page.getByText("[]byte{"),
        "Serving request": page.getByText("request_ids"),
        Model: page.getByText("serving_default"),
        Dataset: page.getByRole("gridcell", { name: "orange circle" }).first(),
        "Training log": page.getByRole("img", { name: "train/loss by step" }),
        "Two files": page.getByText("5 differences"),
        "Two sets of weights": page.getByText("dense/kernel"),
      };
      expect(await page.getByRole("listitem").count()).toBe(Object.keys(samples).length);
      for (const [title, locator] of Object.entries(samples)) {
        await getSampleButton(page, title).click();
        await locator.waitFor();
        await getButton(page, "tensorproto").click();
      }
    },
  );

  test("the first file input picks a file, and the second a directory", async () => {
    const page = await openPage();
    await page
      .locator("input[type=file]")
      .first()
      .setInputFiles(getFixturePath("float-tensor.json"));
    await pollProperties(page).toMatchObject({ dtype: "float32", Shape: "[2, 5]" });
    await page.locator("input[type=file]").nth(1).setInputFiles(getFixturePath("sliced"));
    await pollText(page.getByRole("grid")).toContain("embedding [10, 4] float32 variable 40");
  });

  test("a directory of unrelated files offers each of them", async () => {
    const page = await openPageWithFiles(getFixturePath(""));
    await page.getByRole("button", { name: /^Other files/ }).click();
    await page.getByLabel("Filter files").fill("run-options.pbtxt");
    await page.keyboard.press("Enter");
    await pollText(getTypeButton(page)).toBe("tensorflow.RunOptions");
  });

  test("pasted text and bytes open, and the page says how it read them", async () => {
    const page = await openPage();
    const pastes = {
      "text format": "gpu_options { allow_growth: true }",
      "read as hex": "32 02 20 01",
      "read as base64": "MgIgAQ==",
      "read as go": "[]byte{0x32, 0x2, 0x20, 0x1}",
    };
    for (const [label, text] of Object.entries(pastes)) {
      await pasteText(page, text);
      await pollText(page.getByRole("main")).toContain(label);
      await pollText(page.getByRole("textbox")).toBe("gpu_options { allow_growth: true }");
      await getButton(page, "tensorproto").click();
    }
    await getButton(page, "Paste").click();
    await page.getByLabel("Text or bytes").last().fill('{"dtype": "DT_BOOL", "boolVal": [true]}');
    await getButton(page, "Open").click();
    await pollTexts(page.getByRole("cell")).toEqual(["true"]);
  });

  test("an alternative type, or any other, can be chosen", async () => {
    const ambiguousFile = writeTemporaryFile(
      "ambiguous.bin",
      encodeDelimited(6, encodeInteger(4, 1)),
    );
    const [alternative] = (await open(ambiguousFile)).alternatives;
    const page = await openPageWithFiles(ambiguousFile);
    await pollText(getTypeButton(page)).toBe("tensorflow.ConfigProto");
    await page.getByTitle(`Read as ${alternative}`).click();
    await pollText(getTypeButton(page)).toBe(alternative);

    await dropNextFile(page, writeTemporaryFile("bare.bin", encodeInteger(1, 5)));
    await chooseType(page, "VersionDef");
    await pollText(page.getByRole("tree")).toContain("producer 5");
  });

  test("a descriptor set reads a file of a custom schema", async () => {
    const proto = writeTemporaryFile(
      "pet.proto",
      'syntax = "proto3"; message Pet { string nick = 900; int32 legs = 901; }',
    );
    const set = writeTemporaryFile("pet.binpb", "");
    execFileSync("node_modules/.bin/protoc", [`-I${path.dirname(proto)}`, `-o${set}`, proto]);
    const page = await openPageWithFiles(
      writeTemporaryFile(
        "rex.bin",
        concatBytes(encodeDelimited(900, "Rex"), encodeInteger(901, 4)),
      ),
    );
    await getButton(page, "Show it without a schema").click();
    await pollText(page.getByRole("group", { name: "Lines" })).toBe('900: "Rex" 901: 4');

    await getTypeButton(page).click();
    await page.getByLabel("Add a descriptor set").setInputFiles(set);
    await getButton(page, "Pet").click();
    await pollText(page.getByRole("tree")).toBe('nick "Rex" legs 4');

    await getButton(page, "Forget it").click();
    await getButton(page, "Forget it").waitFor({ state: "detached" });
    await dropNextFile(
      page,
      writeTemporaryFile(
        "tom.bin",
        concatBytes(encodeDelimited(900, "Tom"), encodeInteger(901, 3)),
      ),
    );
    await page.getByLabel("Read it with a descriptor set").setInputFiles(set);
    await pollText(page.getByRole("tree")).toBe('nick "Tom" legs 3');
  });

  test("an invalid file shows the error's location, reason and excerpt, and the next file opens", async () => {
    const page = await openPageWithFiles(
      writeTemporaryFile("typo.pbtxt", "gpu_options {\n  alow_growth: true\n}\n"),
    );
    await pollText(page.getByRole("alert")).toMatch(/line 2, column 3.*allow_growth.*\^/);
    await dropFiles(
      page,
      writeTemporaryFile(
        "truncated.pb",
        readFileSync(getFixturePath("image-tensor.pb")).subarray(0, 5000),
      ),
    );
    await pollText(page.getByRole("alert")).toMatch(/truncated|ends/);
    await dropFiles(page, getFixturePath("string-tensor.bin"));
    await getTab(page, "Text").waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("a paste outside a text field replaces the open file only after a confirmation", async () => {
    const page = await openPageWithFiles(getFixturePath("int64-tensor.pbtxt"));
    await getHeading(page).getByText("int64-tensor.pbtxt").click();
    await pasteText(page, "32 02 20 01");
    await pollText(page.getByRole("dialog")).toContain("closes int64-tensor.pbtxt");
    await getButton(page, "Cancel").click();
    await pollProperties(page).toMatchObject({ dtype: "int64" });

    await page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File(["x"], "screenshot.png"));
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await pollText(page.getByRole("dialog")).toContain("screenshot.png");
    await getButton(page, "Cancel").click();
    await pollText(getHeading(page)).toBe("int64-tensor.pbtxt");

    await pasteText(page, "32 02 20 01");
    await getButton(page, "Open").click();
    await pollText(page.getByRole("textbox")).toBe("gpu_options { allow_growth: true }");
  });

  test("an error's advice names the page's controls, not the library's options", async () => {
    const page = await openPageWithFiles(writeTemporaryFile("zoo.pbtxt", "zebra { stripes: 40 }"));
    await pollText(page.getByRole("alert")).toContain("Add the descriptor set");
    await pollText(page.getByRole("alert")).not.toMatch(/loadSchema|showUnknown|option/);
    await dropNextFile(page, getFixturePath("int64-tensor.pbtxt"));
    await chooseType(page, "tensorflow.RunOptions");
    await pollText(page.getByRole("alert")).toContain("Choose another type");
    await pollText(page.getByRole("alert")).not.toContain("the option");
  });
});
