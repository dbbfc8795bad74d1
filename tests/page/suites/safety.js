// Besides these, every test fails if the page requests anything but its own files: see openPage().
import { readFileSync } from "node:fs";
import path from "node:path";
import { GraphDef, toExample, toTensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { encodeRecords } from "../support/records.js";
import { distDirectory } from "../support/site.js";
import {
  downloadFile,
  dropNextFile,
  getHeading,
  writeTemporaryFile,
  getTab,
  pollText,
  openPage,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

const MARKUP = "<b class=injected>bold";

describe("safety", () => {
  test("the policy is strict, and allows no connection at all", () => {
    const html = readFileSync(path.join(distDirectory, "index.html"), "utf8");
    const policy = /Content-Security-Policy"\s+content="([^"]+)"/.exec(html)[1].split("; ");
    expect(policy).toContain("default-src 'none'");
    expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval'");
    expect(policy.join()).not.toMatch(/'unsafe-|connect-src|https?:|\*/);
    expect(html).not.toMatch(/<script(?![^>]* src=)|<style/);
  });

  test("the policy applies to the worker that holds the file", async () => {
    const page = await openPageWithFiles(getFixturePath("image-tensor.pb"));
    await pollText(getHeading(page)).toBe("image-tensor.pb");
    const result = await page.workers()[0].evaluate(
      (url) =>
        fetch(url).then(
          () => "fetched",
          () => "blocked",
        ),
      page.url(),
    );
    expect(result).toBe("blocked");
  });

  test("markup in names and values stays text, in every view", async () => {
    const page = await openPage();
    async function expectLiteralText(locator) {
      await pollText(locator).toContain(MARKUP);
      expect(await page.locator(".injected").count()).toBe(0);
    }
    const tensor = toTensorProto({ data: [MARKUP] });
    const node = [
      { name: MARKUP, op: "Const", attr: { value: { tensor } } },
      { name: "n", op: MARKUP },
    ];
    await dropNextFile(page, writeTemporaryFile(`${MARKUP}.pb`, GraphDef.encode({ node })));
    await expectLiteralText(page.getByRole("region", { name: "About the model" }));
    await expectLiteralText(page.getByRole("grid"));
    await page.getByRole("gridcell", { name: MARKUP }).click();
    await expectLiteralText(page.getByRole("listitem"));
    expect((await downloadFile(page, "CSV", "Download tensor")).name).toMatch(/^[^<>/]+\.csv$/);
    await getTab(page, "Message").click();
    await expectLiteralText(page.getByRole("tree"));
    await getTab(page, "Text").click();
    await expectLiteralText(page.getByRole("group", { name: "Lines" }));
    await getTab(page, "Editor").click();
    await expectLiteralText(page.getByRole("textbox"));

    const example = toExample({ [MARKUP]: MARKUP });
    await dropNextFile(
      page,
      writeTemporaryFile("markup.tfrecord", await encodeRecords([example], "tensorflow.Example")),
    );
    await expectLiteralText(page.getByRole("grid"));
    for (const view of ["Features", "Records"]) {
      await getTab(page, view).click();
      await expectLiteralText(page.getByRole("group", { name: view }));
    }
    await dropNextFile(
      page,
      writeTemporaryFile("markup.pbtxt", `gpu_options { allow_growth: "${MARKUP}" }`),
    );
    await expectLiteralText(page.getByRole("alert"));
  });
});
