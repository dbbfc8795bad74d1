import { readFileSync } from "node:fs";
import {
  decodeTensor,
  fromNpy,
  GraphDef,
  toTensorProto,
  open,
  parseBytes,
  toNpz,
  toSafetensors,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import {
  getButton,
  getTensorRow,
  getFaultPath,
  downloadFile,
  dropNextFile,
  writeTemporaryFile,
  pollText,
  openPageWithFiles,
  getFixturePath,
} from "../support/browser.js";

const readFixture = (name) => readFileSync(getFixturePath(name));

async function concatenateChunks(chunks) {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

describe("downloads", () => {
  test("a message, in each encoding and as a literal", async () => {
    const page = await openPageWithFiles(getFixturePath("session-config.json"));
    expect(await downloadFile(page, "Binary")).toEqual({
      name: "session-config.pb",
      bytes: readFixture("session-config.pb"),
    });
    expect(await downloadFile(page, "Text format")).toEqual({
      name: "session-config.pbtxt",
      bytes: readFixture("session-config.txt"),
    });
    expect(JSON.parse((await downloadFile(page, "JSON")).bytes)).toEqual(
      JSON.parse(readFixture("session-config.json")),
    );
    const { name, bytes } = await downloadFile(page, "Rust");
    expect([name, Buffer.from(parseBytes(bytes, "rust"))]).toEqual([
      "session-config.rs",
      readFixture("session-config.pb"),
    ]);
  });

  test("a tensor, as .npy and CSV, and a .npy of any name as a TensorProto", async () => {
    const page = await openPageWithFiles(getFixturePath("int64-tensor.pbtxt"));
    const { name, bytes } = await downloadFile(page, "NumPy array");
    expect(name).toBe("int64-tensor.npy");
    expect(fromNpy(bytes)).toMatchObject({ dtype: "int64", shape: [3, 4] });
    expect(String((await downloadFile(page, "CSV")).bytes)).toBe(
      "0,13,29,31\n0,12,20,0\n0,45,13,14\n",
    );
    await dropNextFile(page, writeTemporaryFile("array.bin", bytes));
    expect(decodeTensor((await downloadFile(page, "Binary")).bytes)).toEqual(fromNpy(bytes));
  });

  test("a checkpoint, complete or by variable, with the omitted tensors named", async () => {
    const page = await openPageWithFiles(getFixturePath("dtypes"));
    const file = await open(getFixturePath("dtypes/ckpt"));
    const options = { onSkipped() {} };
    expect((await downloadFile(page, "All tensors .safetensors")).bytes).toEqual(
      await concatenateChunks(toSafetensors(file.tensors(), options)),
    );
    await pollText(page.getByRole("dialog")).toContain("string:");
    await getButton(page, "Close").click();

    await getTensorRow(page, "uint64").click();
    const { name, bytes } = await downloadFile(page, "TensorProto", "Download tensor");
    expect([name, decodeTensor(bytes).shape]).toEqual(["uint64.pb", [3, 5]]);

    await dropNextFile(page, getFixturePath("predict-request.pb"));
    const request = await open(getFixturePath("predict-request.pb"));
    expect((await downloadFile(page, "All tensors for NumPy")).bytes).toEqual(
      await concatenateChunks(toNpz(request.tensors())),
    );
  });

  test("records as JSON Lines, and scalars as CSV", async () => {
    const downloadLines = async (label) =>
      String((await downloadFile(page, label)).bytes)
        .trimEnd()
        .split("\n");
    const page = await openPageWithFiles(getFixturePath("examples-zlib.tfrecord"));
    const records = (await downloadLines("Records")).map((line) => JSON.parse(line));
    expect(records).toHaveLength(20);
    expect(records[0].features.feature.id.int64List.value).toEqual(["9007199254740993"]);
    expect((await downloadLines("Features as JSON Lines"))[1]).toContain("9007199254740994");

    await dropNextFile(page, getFixturePath("logs/events.out.tfevents.1700000000.host.1.0.v2"));
    const scalars = await downloadLines("Scalars as CSV");
    expect(scalars).toHaveLength(31);
    expect(scalars[30]).toMatch(/^loss,29,[\d.]+,0.07089735,false$/);
  });

  test("a log that is still being written gives its complete records, and names the truncated one", async () => {
    const log = readFixture("logs/events.out.tfevents.1700000000.host.1.0.v2");
    const page = await openPageWithFiles(
      writeTemporaryFile("live.tfevents", Buffer.concat([log, log.subarray(0, 20)])),
    );
    const { bytes } = await downloadFile(page, "Scalars as CSV");
    expect(String(bytes).trimEnd().split("\n")).toHaveLength(31);
    await pollText(page.getByRole("dialog")).toMatch(/^The download leaves these out .*record/);
  });

  test("an archive names the tensors that it renames, and the variables that were not opened", async () => {
    const attr = { value: { tensor: toTensorProto({ data: Float32Array.of(1) }) } };
    const graph = GraphDef.encode({ node: [{ name: "../weights", op: "Const", attr }] });
    const page = await openPageWithFiles(writeTemporaryFile("renamed.pb", graph));
    await downloadFile(page, "All tensors for NumPy");
    await pollText(page.getByRole("dialog")).toMatch(/\.\.\/weights is stored as \S*weights/);
    await getButton(page, "Close").click();

    await dropNextFile(page, getFaultPath("model/saved_model.pb"));
    await downloadFile(page, "All tensors for NumPy");
    await pollText(page.getByRole("dialog")).toContain("All variables");
  });
});
