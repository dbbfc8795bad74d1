import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import snappy from "snappyjs";
import { open, TensorProtoError } from "tensorproto";
import { expect, test } from "vitest";
import { getWrittenPath } from "../support/data.js";
import { computeFileDigests } from "../support/digest.js";
import { captureRejection, expectRejection } from "../support/errors.js";
import {
  createHeaderEntry,
  encodeBundleEntry,
  encodeCheckpoint,
  encodeTable,
  encodeTableBlock,
} from "../support/formats.js";
import { flipBit } from "../support/random.js";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";
import { createFloats, listEntries, readFirst } from "./support.js";

const openTable = (...entries) => open(encodeTable([encodeTableBlock(entries)]));

test("variables are listed without their shards, and reading one names the missing shard", async () => {
  const index = new File([readFileSync(getWrittenPath("sliced/ckpt.index"))], "ckpt.index");
  const entries = await listEntries(index);
  expect(entries.map(({ name }) => name)).toEqual(["bias0", "bias1", "embedding"]);
  expect(entries[2]).toMatchObject({ kind: "variable", dtype: "float32", shape: [10, 4] });
  expect(entries[2].storage.slices).toBeGreaterThan(1);
  for (const operation of [entries[0].read, entries[0].validate]) {
    const error = await expectRejection(operation(), "UNREADABLE_FILE", /"bias0".*is missing/);
    expect(error.file).toBe(entries[0].storage.shards[0]);
  }
});

test.each([undefined, snappy.compress])("an index has many blocks (%#)", async (compress) => {
  const variables = Array.from({ length: 50 }, (_, i) => [`layer/${i}`, createFloats(i)]);
  const entries = await listEntries(encodeCheckpoint(variables, { compress }));
  const values = await Promise.all(entries.map(async ({ read }) => (await read()).data[0]));
  expect(entries.map(({ name }, i) => [name, createFloats(values[i])])).toEqual(variables);
});

test("keys that decode to the same name get distinct names", async () => {
  const variables = [0xfe, 0xff].map((byte) => [Uint8Array.of(byte), createFloats(byte)]);
  const entries = await listEntries(encodeCheckpoint(variables));
  expect(entries.map(({ name }) => name)).toEqual(["\uFFFD", "\uFFFD#2"]);
  expect((await entries[1].read()).data).toEqual(Float32Array.of(0xff));
});

test("a bit flip is an error or has no effect, and every truncation is an error", async () => {
  const [index, shard] = encodeCheckpoint([["a", createFloats(1, 2)]]);
  const expected = await computeFileDigests(await open([index, shard]));
  for (let i = 0; i < index.file.length; i++) {
    const corrupt = [{ ...index, file: flipBit(index.file, i) }, shard];
    const outcome = await open(corrupt).then(computeFileDigests, (error) => error);
    if (!(outcome instanceof TensorProtoError)) expect(outcome).toEqual(expected);
    const error = await captureRejection(open(index.file.subarray(0, i)));
    if (i >= 4)
      expect([error.code, error.reason]).toEqual(["TRUNCATED", expect.stringMatching(/index/)]);
  }
});

test("a block checksum mismatch has the file, the offset and both checksums", async () => {
  const [index, shard] = encodeCheckpoint([["a", createFloats(1, 2)]]);
  const corrupt = [{ ...index, file: flipBit(index.file, 4) }, shard];
  const error = await expectRejection(open(corrupt), "CORRUPT_FILE", /block checksum mismatch/);
  expect(error).toMatchObject({ file: "ckpt.index", offset: 0 });
  expect(error.reason).toContain(`${error.expected}, computed ${error.actual}`);
});

test("any block with a valid checksum is read or gives a TensorProtoError", async () => {
  const variable = createFloats(1, 2);
  const [index, shard] = encodeCheckpoint([["a", variable]]);
  const valid = encodeTableBlock([createHeaderEntry(), ["a", encodeBundleEntry(variable)]]);
  const edits = fc.array(fc.tuple(fc.nat(valid.length - 1), fc.nat(255)), { maxLength: 4 });
  const property = fc.asyncProperty(edits, async (list) => {
    const block = list.reduce((bytes, [position, byte]) => bytes.with(position, byte), valid);
    const outcome = await open([{ ...index, file: encodeTable([block]) }, shard])
      .then(computeFileDigests)
      .catch((error) => error);
    expect(outcome instanceof Error).toBe(outcome instanceof TensorProtoError);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("an entry that is not protobuf is named", () =>
  expectRejection(
    openTable(createHeaderEntry(), ["a", concatBytes([0x12, 9])]),
    "CORRUPT_FILE",
    /entry "a"/,
  ));

test.each([
  ["a V1 checkpoint", ["", encodeDelimited(1, "meta")], /V1 checkpoint/],
  ["another table", ["key", concatBytes("value")], /LevelDB/],
  ["a later version", createHeaderEntry(1, encodeDelimited(3, encodeInteger(2, 2))), /version 2/],
  [
    "a bad consumer",
    createHeaderEntry(1, encodeDelimited(3, encodeInteger(3, 1))),
    /bad_consumers/,
  ],
  [
    "packed bad consumers",
    createHeaderEntry(1, encodeDelimited(3, encodeDelimited(3, [5, 1]))),
    /bad_consumers/,
  ],
])("%s is unsupported", (_, entry, pattern) =>
  expectRejection(openTable(entry), "UNSUPPORTED_FILE", pattern),
);

test("a big-endian checkpoint is listed but not read", async () => {
  const header = createHeaderEntry(1, encodeInteger(2, 1));
  const files = encodeCheckpoint([["a", createFloats(1)]], { header });
  expect(await listEntries(files)).toMatchObject([{ name: "a", shape: [1] }]);
  await expectRejection(readFirst(files), "UNSUPPORTED_FILE", /big-endian/);
});

test("a checkpoint cannot be opened as a message type", () =>
  expectRejection(
    open(getWrittenPath("sliced"), { type: "GraphDef" }),
    "WRONG_TYPE",
    /checkpoint/,
  ));

test("a Snappy block cannot declare more bytes than it expands to", async () => {
  const compress = () => concatBytes([0xff, 0xff, 0xff, 0xff, 0x07, 0, 0, 0]);
  await expectRejection(open(encodeTable([], compress)), "CORRUPT_FILE", /Snappy/);
});
