import { readFileSync } from "node:fs";
import { deflateSync, gunzipSync, gzipSync, inflateSync, unzipSync } from "node:zlib";
import { ConfigProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { concatBytes, encodeDelimited, encodeInteger } from "../../support/wire.js";
import {
  appendInEditor,
  downloadFile,
  dropNextFile,
  getButton,
  getEditor,
  getEditorStatus,
  getFixturePath,
  getTab,
  openPageWithFiles,
  pasteText,
  pollText,
  writeTemporaryFile,
} from "../support/browser.js";

const TEXT = "# café\ngpu_options {\n  allow_growth: true\n}\n";
const ADDED_TEXT = "# é\nlog_device_placement: true ";

const toCrlf = (text) => text.replaceAll("\n", "\r\n");
const toUtf16 = (text) => Buffer.from(`\uFEFF${toCrlf(text)}`, "utf16le");

/** For each file name, the function that encodes a text, and the compression. */
const STORAGE_CASES = {
  "crlf.pbtxt": { encode: (text) => Buffer.from(toCrlf(text)) },
  "latin-1.pbtxt": { encode: (text) => Buffer.from(text, "latin1") },
  "byte-order-mark.pbtxt": { encode: (text) => Buffer.from(`\uFEFF${text}`) },
  "utf-16le.pbtxt": { encode: toUtf16 },
  "utf-16be.pbtxt": { encode: (text) => toUtf16(text).swap16() },
  "lone-cr.pbtxt": { encode: (text) => Buffer.from(text.replace("{\n", "{\r")) },
  "gzip.pbtxt.gz": { encode: toUtf16, compress: gzipSync, decompress: gunzipSync },
  "zlib.pbtxt.zz": { encode: Buffer.from, compress: deflateSync, decompress: inflateSync },
};

describe("saving", () => {
  test.for(Object.keys(STORAGE_CASES))(
    "%s downloads byte for byte, and keeps its storage after an edit",
    async (name) => {
      const { encode, compress = Buffer.from, decompress = Buffer.from } = STORAGE_CASES[name];
      const bytes = compress(encode(TEXT));
      const page = await openPageWithFiles(writeTemporaryFile(name, bytes));
      await pollText(getEditor(page)).toMatch(/^# café gpu_options/);
      expect(await downloadFile(page, "Text format")).toEqual({ name, bytes });

      await appendInEditor(page, "");
      await pasteText(page, toCrlf(ADDED_TEXT));
      const hasByteOrderMark = /byte-order-mark|utf-16|gzip/.test(name);
      await pollText(getEditorStatus(page)).toBe(
        hasByteOrderMark ? "Parses, with 1 warning" : "Valid, and edited",
      );
      await pollText(getEditor(page)).toContain("log_device_placement");
      const edited = await downloadFile(page, "Text format");
      expect([edited.name, decompress(edited.bytes)]).toEqual([name, encode(TEXT + ADDED_TEXT)]);
    },
  );

  test("with mixed line endings, each line keeps its own", async () => {
    const text = "# a\n# b\r\ngpu_options {\r\n}\n# c\r\n";
    const page = await openPageWithFiles(writeTemporaryFile("mixed.pbtxt", text));
    await appendInEditor(page, "# end");
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("End");
    await page.keyboard.type(" modified\n# inserted");
    expect(String((await downloadFile(page, "Text format")).bytes)).toBe(
      "# a modified\n# inserted\r\n# b\r\ngpu_options {\r\n}\n# c\r\n# end",
    );
  });

  test("a Latin-1 file keeps the bytes of its strings, and rejects other characters", async () => {
    const text = 'dtype: DT_STRING string_val: "\x80\x81\xe9"\n';
    const page = await openPageWithFiles(
      writeTemporaryFile("strings.pbtxt", Buffer.from(text, "latin1")),
    );
    await getTab(page, "Editor").click();
    await appendInEditor(page, "# ");
    expect((await downloadFile(page, "Binary")).bytes.toString("hex")).toBe("080742038081e9");
    await appendInEditor(page, "東");
    await pollText(getEditorStatus(page)).toMatch(/^Line 2, column 3: .*Latin-1.*東/);
    await getButton(page, "Download").click();
    await getButton(page, "Text format .pbtxt").click();
    await pollText(page.getByRole("dialog")).toMatch(/^Nothing was downloaded .*Latin-1/);
  });

  test.for([
    ["gz", gzipSync],
    ["zz", (bytes) => deflateSync(bytes, { windowBits: 9 })],
  ])("a .%s file with a syntax error can be repaired", async ([extension, compress]) => {
    const text = "allow_soft_placement: true\ngpu_options {";
    const page = await openPageWithFiles(
      writeTemporaryFile(`invalid.pbtxt.${extension}`, compress(toUtf16(text))),
    );
    await getButton(page, "Fix it in the editor").click();
    await appendInEditor(page, "}");
    const { bytes } = await downloadFile(page, "Text format");
    expect(unzipSync(bytes)).toEqual(toUtf16(`${text}}`));
  });

  test("JSON and binary files also keep their storage", async () => {
    const json = toUtf16('{ "allowSoftPlacement":true }\n');
    const page = await openPageWithFiles(writeTemporaryFile("config.json", json));
    expect((await downloadFile(page, "JSON")).bytes).toEqual(json);
    await appendInEditor(page, "log_device_placement: true ");
    expect((await downloadFile(page, "JSON")).bytes).toEqual(
      toUtf16('{\n  "allowSoftPlacement": true,\n  "logDevicePlacement": true\n}\n'),
    );

    const binary = gzipSync(readFileSync(getFixturePath("session-config.pb")));
    await dropNextFile(page, writeTemporaryFile("config.pb.gz", binary));
    expect(await downloadFile(page, "Binary")).toEqual({ name: "config.pb.gz", bytes: binary });
    await appendInEditor(page, "operation_timeout_in_ms: 7 ");
    const { bytes } = await downloadFile(page, "Binary");
    expect(ConfigProto.decode(gunzipSync(bytes)).operationTimeoutInMs).toBe(7n);
  });

  test("unknown fields are never written as text that cannot be opened again", async () => {
    const known = readFileSync(getFixturePath("session-config.pb"));
    const bytes = Buffer.from(concatBytes(known, encodeDelimited(999, encodeInteger(1, 7))));
    const page = await openPageWithFiles(writeTemporaryFile("unknown-field.pb", bytes));
    expect((await downloadFile(page, "Binary")).bytes).toEqual(bytes);
    await getButton(page, "Download").click();
    await getButton(page, "Text format .pbtxt").click();
    await pollText(page.getByRole("dialog")).toMatch(/^Nothing was downloaded .*\(999\)/);
    await getButton(page, "Skip unknown fields").click();
    await page.getByText("unknown fields skipped").waitFor();

    const text = await downloadFile(page, "Text format");
    await pollText(page.getByRole("dialog")).toContain("999: unknown field");
    await getButton(page, "Close").click();
    await dropNextFile(page, writeTemporaryFile(text.name, text.bytes));
    await pollText(getEditorStatus(page)).toBe("Valid");
  });

  test.for([
    [
      "JSON",
      "futureField",
      () => '{"allowSoftPlacement": true, "gpuOptions": {}, "futureField": 1}',
    ],
    [
      "Binary",
      "999",
      () => concatBytes(readFileSync(getFixturePath("session-config.pb")), encodeInteger(999, 7)),
    ],
  ])(
    "an edited %s file lists the skipped fields that its download omits",
    async ([label, path, createContent]) => {
      const page = await openPageWithFiles(writeTemporaryFile(`skipped-${label}`, createContent()));
      if (label === "Binary") await getTab(page, "Editor").click();
      await getButton(page, "Skip unknown fields").click();
      await pollText(getEditorStatus(page)).toBe(
        `The text omits the file's unknown fields: ${path}`,
      );
      await appendInEditor(page, "operation_timeout_in_ms: 7 ");
      await getButton(page, "Stop skipping").click();
      await page.getByText("unknown fields skipped").waitFor({ state: "detached" });
      for (const format of [label, "Text format"]) {
        await downloadFile(page, format);
        await pollText(page.getByRole("dialog")).toContain(`${path}: unknown field`);
        await getButton(page, "Close").click();
      }
    },
  );

  test("a binary download does not count as saving the edits of a text file", async () => {
    const page = await openPageWithFiles(writeTemporaryFile("commented.pbtxt", TEXT));
    await appendInEditor(page, "# a comment");
    await downloadFile(page, "Binary");
    await page.getByTitle("Show the welcome screen").click();
    await getButton(page, "Keep editing").click();
    await pollText(getEditor(page)).toContain("# a comment");
  });
});
