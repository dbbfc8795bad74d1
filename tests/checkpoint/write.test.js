import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { writeCheckpoint } from "tensorproto";
import { expect, test } from "vitest";
import { getWrittenPath } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { runCapped } from "../support/subprocess.js";
import { writeSparseCheckpoint } from "./sparse.js";
import { createFloats, listEntries, readAll, readFirst, writeTemporary } from "./support.js";

const SHARD_SUFFIX = ".data-00000-of-00001";

test.for([
  getWrittenPath("dtypes/ckpt"),
  getWrittenPath("sliced/ckpt"),
  fileURLToPath(new URL("data/ckpt", import.meta.url)),
])("entries, and their decoded tensors, keep every bit: %s", async (source) => {
  const expected = await readAll(source);
  expect(await readAll(await writeTemporary(await listEntries(source)))).toEqual(expected);
  expect(await readAll(await writeTemporary(expected, { maxShardBytes: 40 }))).toEqual(expected);
});

test("keys are sorted by their UTF-8 bytes, over several blocks", async () => {
  const names = ["😀", "\uFFFD", "__proto__", "a", "a\0"];
  for (let i = 0; i < 3000; i++) names.push(`${(i * 7919) % 3000}/${"x".repeat(100)}`);
  const entries = await listEntries(
    await writeTemporary(names.map((name, i) => [name, createFloats(i)])),
  );
  const sorted = names.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  expect(entries.map(({ name }) => name)).toEqual(sorted);
  const values = await Array.fromAsync(entries, async ({ read }) => names[(await read()).data[0]]);
  expect(values).toEqual(sorted);
});

test("a generator may reuse its array, whatever its size", async () => {
  function* generateTensors() {
    for (const length of [3, 1_500_000]) {
      const data = new Int32Array(length);
      for (const value of [1, 2]) yield [`${length}/${value}`, { data: data.fill(value) }];
    }
  }
  const tensors = await readAll(await writeTemporary(generateTensors()));
  expect([...tensors.values()].map(({ data }) => data.at(-1))).toEqual([1, 2, 1, 2]);
});

test("a copy of an entry is read through its own read()", async () => {
  const [entry] = await listEntries(getWrittenPath("sliced"));
  const prefix = await writeTemporary([{ ...entry, read: () => createFloats(1, 2, 3, 4) }]);
  expect((await readFirst(prefix)).data).toEqual(Float32Array.of(1, 2, 3, 4));
});

test("a new checkpoint replaces all shards of the old one, and no other file", async () => {
  const tensors = { a: createFloats(1), b: createFloats(2) };
  const prefix = await writeTemporary(tensors, { maxShardBytes: 4 });
  await writeCheckpoint(`${prefix}-2`, tensors);
  expect(readdirSync(dirname(prefix))).toContain("ckpt.data-00001-of-00002");
  await writeCheckpoint(pathToFileURL(`${prefix}.index`), await listEntries(prefix));
  expect(readdirSync(dirname(prefix)).sort()).toEqual(
    ["ckpt-2", "ckpt"].flatMap((name) => [name + SHARD_SUFFIX, `${name}.index`]),
  );
  expect(await readAll(prefix)).toEqual(await readAll(`${prefix}-2`));
});

test.for([
  ["an error of the source", () => Promise.reject(new RangeError("stop"))],
  ["an abort", (controller) => controller.abort(new RangeError("stop"))],
])("after %s, the existing checkpoint is unchanged", async ([, interrupt]) => {
  const prefix = await writeTemporary({ a: createFloats(1) });
  const directory = dirname(prefix);
  const readFiles = () => readdirSync(directory).map((name) => readFileSync(join(directory, name)));
  const before = readFiles();
  for (const output of [prefix, join(directory, "new/ckpt")]) {
    const controller = new AbortController();
    async function* generateTensors() {
      yield ["a", { data: new Float32Array(300_000) }];
      await interrupt(controller);
      yield ["b", createFloats(2)];
    }
    const { signal } = controller;
    await expect(writeCheckpoint(output, generateTensors(), { signal })).rejects.toThrow(
      RangeError,
    );
  }
  expect(readFiles()).toEqual(before);
});

test.for([
  [[["", createFloats(1)]], /unsafe/],
  [[["\0a", createFloats(1)]], /unsafe/],
  [
    [
      ["a", createFloats(1)],
      ["a", createFloats(2)],
    ],
    /duplicate/,
  ],
  [{ a: { dtype: "resource", data: [{}] } }, /cannot hold a resource/],
])("rejects %j", async ([tensors, message]) => {
  await expectRejection(writeTemporary(tensors), "INVALID_VALUE", message);
});

test("a copy, statistics and a diff hold only chunks of a variable", () => {
  const directory = createTemporaryDirectory();
  writeSparseCheckpoint(directory, { dtype: 3, shape: [2 ** 26], size: 2 ** 28 });
  const result = runCapped(
    async ({ diffFiles, open, readTensorStatistics, writeCheckpoint }, path) => {
      const source = await open(`${path}/ckpt`);
      await writeCheckpoint(`${path}/copy`, source.tensors());
      const copy = await open(`${path}/copy`);
      const [entry] = await Array.fromAsync(copy.tensors());
      const { zeroCount } = await readTensorStatistics(entry);
      return [zeroCount, await Array.fromAsync(diffFiles(source, copy))];
    },
    directory,
    { megabytes: 200 },
  );
  expect(result).toEqual([2 ** 26 - 2, []]);
});
