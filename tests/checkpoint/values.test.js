import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeTensor } from "tensorproto";
import { describe, expect, test } from "vitest";
import { getWrittenPath } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { encodeCheckpoint, encodeStrings } from "../support/formats.js";
import { flipBit } from "../support/random.js";
import { concatBytes, encodeDelimited } from "../support/wire.js";
import { createFloats, encodeVariants, listEntries, readFirst, validateFirst } from "./support.js";

const CHUNK_BYTES = 4 << 20;
const dataDirectory = fileURLToPath(new URL("data", import.meta.url));

test("values equal those that data/write-checkpoint.py gave TensorFlow", async () => {
  const entries = await listEntries(dataDirectory);
  const [float8, grid, int4, lists, noWords, words] = await Promise.all(
    entries.map(({ read }) => read()),
  );
  expect([...float8.data, ...int4.data]).toEqual([0.5, -2, -8, -1, 7]);
  expect([grid.shape, grid.data.every((value, i) => value === i % 251)]).toEqual([[2, 9000], true]);
  expect(lists.data.map(({ tensors }) => decodeTensor(tensors[0]).data[0])).toEqual([1.5, 2.5]);
  expect([noWords.data.length, words.data.toStrings()]).toEqual([0, ["é", "", "x".repeat(300)]]);
});

test("small floats are widened a chunk at a time, or kept as bits", async () => {
  const bits = Uint16Array.from({ length: 2_500_000 }, (_, i) => i % 0x7f00);
  const directory = createTemporaryDirectory(
    encodeCheckpoint([["w", { dtype: 14, shape: [5, 5e5], data: bits }]]),
  );
  const progress = [];
  const onProgress = ({ bytesRead }) => progress.push(bytesRead);
  const { data } = await readFirst(directory, { onProgress });
  expect(new Uint32Array(data.buffer).every((word, i) => word === bits[i] << 16)).toBe(true);
  expect(progress).toEqual([CHUNK_BYTES, 5e6]);
  const raw = await readFirst(directory, { bits: true });
  expect(Buffer.compare(concatBytes(raw.bits), concatBytes(bits))).toBe(0);
});

test("string lengths and string bytes may span chunks", async () => {
  // Every fourth string has a two-byte length. Lengths are read in chunks of 256 KiB.
  const strings = Array.from({ length: 270_000 }, (_, i) => "x".repeat(i % 4 === 2 ? 128 : i % 2));
  const files = encodeCheckpoint([["s", { shape: [strings.length], ...encodeStrings(strings) }]]);
  for (const source of [files, createTemporaryDirectory(files)]) {
    const actual = (await readFirst(source)).data.toStrings();
    expect([actual.length, actual.every((text, i) => text === strings[i])]).toEqual([27e4, true]);
    await expect(validateFirst(source)).resolves.toBeUndefined();
  }
});

test("a variant may span chunks, or be larger than one", async () => {
  const sizes = [CHUNK_BYTES - 100, 200, CHUNK_BYTES + 1, 3];
  const messages = sizes.map((size, i) => encodeDelimited(2, new Uint8Array(size).fill(i + 1)));
  const directory = createTemporaryDirectory(
    encodeCheckpoint([["v", { shape: [4], ...encodeVariants(messages) }]]),
  );
  const { data } = await readFirst(directory);
  expect(data.map(({ metadata }) => [metadata.length, metadata.at(-1)])).toEqual(
    sizes.map((size, i) => [size, i + 1]),
  );
  await expect(validateFirst(directory)).resolves.toBeUndefined();
});

test("results own their memory, and may be empty", async () => {
  const files = encodeCheckpoint([
    ["a", createFloats(1)],
    ["b", { shape: [2], ...encodeStrings(["x", "yz"]) }],
    ["c", { shape: [0, 3], data: new Float32Array(0) }],
    ["d", { shape: [0], ...encodeStrings([]) }],
    ["e", { shape: [], ...encodeVariants([encodeDelimited(2, [7])]) }],
    ["f", { shape: [0], ...encodeVariants([]) }],
  ]);
  const [a, b, c, d, e, f] = await Promise.all(
    (await listEntries(files)).map(({ read }) => read()),
  );
  files[1].file.fill(0);
  expect([a.data[0], b.data.toStrings(), e.data[0].metadata[0]]).toEqual([1, ["x", "yz"], 7]);
  expect([c.shape, d.data.length, f.data]).toEqual([[0, 3], 0, []]);
});

test("changing the shape of an entry does not affect its read", async () => {
  const [entry] = await listEntries(encodeCheckpoint([["a", createFloats(1, 2)]]));
  entry.shape.push(5);
  expect(await entry.read()).toEqual({ dtype: "float32", ...createFloats(1, 2) });
});

describe.each([
  ["read", readFirst],
  ["validate", validateFirst],
])("%s", (method, runFirst) => {
  const runVariable = (variable, options) =>
    runFirst(encodeCheckpoint([["v", { ...createFloats(1), ...variable }]]), options);

  test.each([
    ["every dtype", getWrittenPath("dtypes"), 0],
    ["partitioned strings, and variants", dataDirectory, 17_990],
  ])("a bit flip in any byte fails exactly one variable: %s", async (_, directory, start) => {
    const [index, shard] = ["ckpt.index", "ckpt.data-00000-of-00001"].map((path) => ({
      path,
      file: new Uint8Array(readFileSync(join(directory, path))),
    }));
    for (let i = start; i < shard.file.length; i++) {
      const entries = await listEntries([index, { ...shard, file: flipBit(shard.file, i) }]);
      const results = await Promise.allSettled(entries.map((entry) => entry[method]()));
      const errors = results.flatMap(({ reason }) => (reason ? [[reason.code, reason.file]] : []));
      expect(errors).toEqual([["CORRUPT_FILE", shard.path]]);
    }
  });

  const index = "ckpt.index";
  const shard = "ckpt.data-00000-of-00001";
  test.each([
    [{ shape: [2 ** 40] }, "CORRUPT_FILE", { file: index, expected: `${2 ** 42}`, actual: "4" }],
    [{ shape: [2 ** 40], size: 2 ** 42 }, "TRUNCATED", { file: shard, actual: "4" }],
    [{ offset: 1 }, "TRUNCATED", { file: shard, expected: "5", actual: "4" }],
    [{ dtype: 7, shape: [2 ** 28] }, "CORRUPT_FILE", { file: index, expected: `${2 ** 28}` }],
    [{ crc: [1, 0, 0, 0] }, "CORRUPT_FILE", { file: shard, offset: 0, expected: "1" }],
    [{ shape: [-1] }, "INVALID_TENSOR", { reason: expect.stringMatching(/negative/) }],
    [{ dtype: 77 }, "INVALID_TENSOR", { reason: expect.stringMatching(/dtype 77/) }],
    [{ dtype: 20 }, "INVALID_TENSOR", { reason: expect.stringMatching(/resource/) }],
    [{ offset: -4 }, "CORRUPT_FILE", { reason: expect.stringMatching(/offset -4/) }],
  ])("the entry %j gives %s", async (variable, code, details) => {
    expect(await expectRejection(runVariable(variable), code, /variable "v"/)).toMatchObject(
      details,
    );
  });

  test("an out-of-range number has its index in the variable, unless the checksum fails", async () => {
    const data = new Uint8Array(CHUNK_BYTES * 2 + 1).with(CHUNK_BYTES + 5, 2);
    const bools = { dtype: 10, shape: [data.length], data };
    await expectRejection(runVariable(bools), "INVALID_TENSOR", `index ${CHUNK_BYTES + 5}`);
    await expectRejection(runVariable({ ...bools, crc: [0, 0, 0, 0] }), "CORRUPT_FILE", /checksum/);
  });

  test("each variant must be a valid message within maxMessageBytes", async () => {
    await expectRejection(
      runVariable(encodeVariants([concatBytes([0x12, 9])])),
      "TRUNCATED",
      /"v"/,
    );
    const variant = encodeVariants([encodeDelimited(2, "metadata")]);
    await expectRejection(runVariable(variant, { maxMessageBytes: 9 }), "LIMIT_EXCEEDED", /10/);
  });

  test("the stored elements must match the shape", async () => {
    for (const stored of [
      encodeVariants([concatBytes(), concatBytes()]),
      encodeStrings(["a", "b"]),
    ]) {
      for (const count of [1, 3]) {
        await expectRejection(runVariable({ shape: [count], ...stored }), "CORRUPT_FILE", /length/);
      }
    }
  });

  test("an explicit maxTensorBytes applies, from the call or from open", async () => {
    const files = encodeCheckpoint([["v", { dtype: 19, shape: [2], data: new Uint16Array(2) }]]);
    const [entry] = await listEntries(files, { maxTensorBytes: 7 });
    for (const options of [undefined, { maxTensorBytes: undefined }]) {
      const error = await expectRejection(
        entry[method](options),
        "LIMIT_EXCEEDED",
        /maxTensorBytes/,
      );
      expect(error).toMatchObject({ expected: "7", actual: "8" });
    }
    await entry[method]({ maxTensorBytes: 8 });
    await entry[method]({ bits: true });
    await expectRejection(runFirst(files, { maxTensorBytes: 0 }), "LIMIT_EXCEEDED", /"v"/);
  });

  test("an aborted signal rejects with its reason", () =>
    expect(runVariable({}, { signal: AbortSignal.abort("aborted") })).rejects.toBe("aborted"));
});
