// Reads Files and writes to a directory handle, with a bundle in Chromium.
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { encodeRecordFile } from "../support/formats.js";
import { encodeRow } from "./support.js";

const encodeShard = (...labels) => encodeRecordFile(labels.map((label) => encodeRow({ label })));
const entries = [
  ["train-00001-of-00002.gz", [...gzipSync(encodeShard(3n))]],
  ["train-00000-of-00002", [...encodeShard(1n, 2n)]],
  ["_SUCCESS", []],
];

let browser;
let page;

/** Runs in the page. */
function defineHelpers(entries) {
  globalThis.files = entries.map(([name, bytes]) => new File([Uint8Array.from(bytes)], name));
  globalThis.readLabels = async (source, options) => {
    const dataset = await globalThis.tensorproto.openDataset(source, options);
    const batches = await Array.fromAsync(dataset.readBatches());
    return batches.flatMap(({ columns }) => Array.from(columns.label.data, Number));
  };
  globalThis.createDirectory = async (name) =>
    (await navigator.storage.getDirectory()).getDirectoryHandle(name, { create: true });
  globalThis.listFiles = (directory) =>
    Array.fromAsync(directory.values(), (handle) => handle.getFile());
}

beforeAll(async () => {
  const names = "exportDataset, importDataset, openDataset, reshardDataset, shuffleDataset";
  const { outputFiles } = buildSync({
    stdin: { contents: `export { ${names} } from "tensorproto";`, resolveDir: "." },
    bundle: true,
    globalName: "tensorproto",
    write: false,
    tsconfigRaw: "{}",
    logLevel: "error",
  });
  browser = await launchChromium();
  page = await browser.newPage();
  // The origin private file system needs a secure origin. The route answers without a server.
  await page.route("**", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("http://localhost/");
  await page.addScriptTag({ content: outputFiles[0].text });
  await page.evaluate(defineHelpers, entries);
});

afterAll(() => browser?.close());

test("Files are read as a flat list and as a directory", async () => {
  const results = await page.evaluate(async () => {
    const { files, readLabels } = globalThis;
    const directory = ["train", "test"].flatMap((split) =>
      files
        .map((file) => ({ path: `data/${file.name.replace("train", split)}`, file }))
        .slice(0, 2),
    );
    return [
      await readLabels(files),
      await readLabels(directory, { split: "test" }),
      await readLabels(directory).catch((error) => error.hint),
      await readLabels(files.slice(1)).catch((error) => error.reason),
    ];
  });
  expect(results).toEqual([
    [1, 2, 3],
    [1, 2, 3],
    "chooseSplit",
    'missing shard "train-00001-of-00002"',
  ]);
});

test.each(["parquet", "arrow", "csv", "jsonl"])("a round trip through %s", async (format) => {
  const labels = await page.evaluate(async (format) => {
    const { tensorproto, files, createDirectory, listFiles, readLabels } = globalThis;
    const dataset = await tensorproto.openDataset(files);
    const chunks = await Array.fromAsync(tensorproto.exportDataset(dataset, format));
    const directory = await createDirectory(format);
    await tensorproto.importDataset(new File(chunks, `table.${format}`), "a@2.gz", { directory });
    return readLabels(await listFiles(directory));
  }, format);
  expect(labels).toEqual([1, 2, 3]);
});

test("a directory handle keeps its shards until a complete set replaces them", async () => {
  const results = await page.evaluate(async () => {
    const { tensorproto, files, createDirectory, listFiles, readLabels } = globalThis;
    const directory = await createDirectory("replaced");
    async function writeShards(functionName, name, options) {
      const error = await tensorproto[functionName](files, name, { directory, ...options }).then(
        () => undefined,
        (error) => error.code ?? error,
      );
      const labels = await readLabels(await listFiles(directory));
      return [error, (await Array.fromAsync(directory.keys())).length, labels.sort()];
    }
    const controller = new AbortController();
    const abortOptions = { signal: controller.signal, onProgress: () => controller.abort("abort") };
    return [
      await writeShards("reshardDataset", "a@3"),
      await writeShards("reshardDataset", "a@2"),
      await writeShards("shuffleDataset", "a@2", { overwrite: true, ...abortOptions }),
      await writeShards("shuffleDataset", "a@2", { overwrite: true, maxBufferBytes: 64 }),
    ];
  });
  expect(results).toEqual([
    [undefined, 3, [1, 2, 3]],
    ["UNWRITABLE_FILE", 3, [1, 2, 3]],
    ["abort", 3, [1, 2, 3]],
    [undefined, 2, [1, 2, 3]],
  ]);
});
