// Tests the formats whose libraries load on demand, using File inputs and a bundle in Chromium.
import { readFileSync } from "node:fs";
import { deflateSync, gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import snappy from "snappyjs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { getWrittenPath } from "../support/data.js";
import { encodeCheckpoint, encodeExample, encodeRecordFile } from "../support/formats.js";

let browser;
let page;

beforeAll(async () => {
  const { outputFiles } = buildSync({
    stdin: { contents: 'export { open, toNpz } from "tensorproto";', resolveDir: "." },
    bundle: true,
    globalName: "tensorproto",
    write: false,
    tsconfigRaw: "{}",
    logLevel: "error",
  });
  browser = await launchChromium();
  page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
});

afterAll(() => browser?.close());

function readInBrowser(files) {
  const readFiles = async (entries) => {
    const { open, toNpz } = globalThis.tensorproto;
    const file = await open(
      entries.map(([path, bytes]) => new File([Uint8Array.from(bytes)], path)),
    );
    const contents = {
      type: file.type,
      compression: file.compression,
      tensors: {},
      records: 0,
      npz: "",
    };
    for await (const entry of file.tensors())
      contents.tensors[entry.name] = [...(await entry.read()).data];
    if (file.kind === "records") contents.records = (await Array.fromAsync(file.records())).length;
    for await (const chunk of toNpz(file.tensors()))
      contents.npz += new TextDecoder().decode(chunk);
    return contents;
  };
  return page.evaluate(
    readFiles,
    files.map(({ path, file }) => [path, [...file]]),
  );
}

test("a checkpoint that TensorFlow wrote, in two shards", async () => {
  const paths = ["ckpt.index", "ckpt.data-00000-of-00002", "ckpt.data-00001-of-00002"];
  const files = paths.map((path) => ({
    path,
    file: readFileSync(getWrittenPath(`sliced/${path}`)),
  }));
  const { tensors, npz } = await readInBrowser(files);
  expect(tensors.bias0).toEqual([Math.fround(2.7913837), 0, 0, 0]);
  expect(tensors.embedding).toHaveLength(40);
  expect(npz).toContain("embedding.npy");
});

test("a checkpoint with Snappy blocks", async () => {
  const variables = [["a", { shape: [2], data: Float32Array.of(1, 2) }]];
  const { tensors } = await readInBrowser(
    encodeCheckpoint(variables, { compress: snappy.compress }),
  );
  expect(tensors).toEqual({ a: [1, 2] });
});

test.each([
  [
    "gzip",
    (bytes) => Buffer.concat([gzipSync(bytes.subarray(0, 50)), gzipSync(bytes.subarray(50))]),
  ],
  ["zlib", deflateSync],
])("records in %s", async (compression, compress) => {
  const file = compress(encodeRecordFile([1, 2, 3, 4, 5].map(encodeExample)));
  const contents = await readInBrowser([{ path: "file.bin", file }]);
  expect(contents).toMatchObject({ type: "tensorflow.Example", compression, records: 5 });
});
