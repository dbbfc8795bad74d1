import { readFileSync } from "node:fs";
import snappy from "snappyjs";
import { open } from "tensorproto";
import { expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { captureRejection } from "../support/errors.js";
import { encodeExample, frameRecord } from "../support/formats.js";
import { createRandomBytes, flipBit } from "../support/random.js";
import { concatBytes, encodeVarint } from "../support/wire.js";
import { areBytesEqual, createExampleFile, FRAME_BYTES, getId, range, readIds } from "./support.js";

const addSizePrefix = (data) =>
  concatBytes(concatBytes(Uint32Array.of(data.length)).reverse(), data);
const createBlock = (bytes) => addSizePrefix(snappy.compress(bytes));
const firstBlock = createBlock(createExampleFile(20));

test("reads the file that TensorFlow wrote, with any chunk size", async () => {
  // TensorFlow 2.19.1 wrote 40 Examples. Record 20 has 300 kB, and so a block of its own.
  const url = new URL("data/examples-snappy.tfrecord", import.meta.url);
  for (const source of [
    url,
    ...[1, 7, 5000].map((size) => splitIntoChunks(readFileSync(url), size)),
  ]) {
    const file = await open(source);
    expect([file.type, file.compression]).toEqual(["tensorflow.Example", "snappy"]);
    const records = await Array.fromAsync(file.records());
    expect(records.map(getId)).toEqual(range(40));
    const [padding] = records[20].features.feature.padding.bytesList.value;
    expect(areBytesEqual(padding, Buffer.alloc(300_000, "ab"))).toBe(true);
  }
});

test("reads a first block of any size", async () => {
  for (const size of [0, 1, 100, 70_000, 3e6]) {
    const payload = createRandomBytes(1, size);
    const file = await open(createBlock(frameRecord(payload)));
    const records = await Array.fromAsync(file.records({ raw: true }));
    expect(records.map((record) => areBytesEqual(record, payload))).toEqual([true]);
  }
});

test("truncation yields the records of the complete blocks", async () => {
  const block = createBlock(frameRecord(encodeExample(20)));
  for (let size = 1; size < block.length; size++) {
    const { ids, error } = await readIds(concatBytes(firstBlock, block.subarray(0, size)));
    expect(ids).toEqual(range(20));
    expect(error).toMatchObject({ code: "TRUNCATED", record: 20, offset: 20 * FRAME_BYTES });
  }
  const { error } = await readIds(firstBlock.subarray(0, -1));
  expect(error).toMatchObject({ code: "TRUNCATED", record: 0 });
  expect(error.reason).toMatch(/Snappy block/);
});

test.each([
  ["less output than declared", addSizePrefix(concatBytes([9, 0], "a"))],
  ["more output than declared", addSizePrefix(concatBytes([1, 4], "ab"))],
  [
    "a literal length that is negative in 32 bits",
    addSizePrefix(concatBytes([9, 0xfc], Int32Array.of(-6))),
  ],
  ["a copy from before the start", addSizePrefix(concatBytes([5, 0], "a", [1, 2]))],
  ["a copy at distance 0", addSizePrefix(concatBytes([5, 0], "a", [1, 0]))],
  ["an impossible decompressed size", addSizePrefix(concatBytes(encodeVarint(2e9), [0], "a"))],
  ["an impossible compressed size", concatBytes([0x7f, 0, 0, 0, 1, 0], "a")],
  ["only zeros", new Uint8Array(20)],
])("a block with %s is corrupt", async (_, block) => {
  const bytes = concatBytes(firstBlock, block);
  const { ids, error } = await readIds(bytes);
  expect(ids).toEqual(range(20));
  expect(error).toMatchObject({ code: "CORRUPT_FILE", record: 20 });
  expect(error.reason).toMatch(/corrupt Snappy block/);
  const { skippedRanges } = await readIds(bytes, { skipDamaged: true });
  expect(skippedRanges).toEqual([[20, 20 * FRAME_BYTES, 0, "CORRUPT_FILE"]]);
});

test("a bit flip never yields a wrong record", async () => {
  const block = createBlock(createExampleFile(5));
  for (let position = 0; position < block.length; position++) {
    const { ids, error } = await readIds(concatBytes(firstBlock, flipBit(block, position)));
    expect(ids).toEqual([...range(20), ...range(5)].slice(0, error ? ids.length : 25));
  }
});

test("the size of a block is checked before it is read", async () => {
  const file = await open(concatBytes(firstBlock, [0x01, 0, 0, 0], encodeVarint(1e8)), {
    maxMessageBytes: 100,
  });
  expect(await captureRejection(Array.fromAsync(file.records()))).toMatchObject({
    code: "LIMIT_EXCEEDED",
    record: 20,
    hint: "raiseMaxMessageBytes",
  });
});
