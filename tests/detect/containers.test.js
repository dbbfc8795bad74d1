import { readFileSync } from "node:fs";
import { deflateSync, gzipSync } from "node:zlib";
import { open, toNpy, writeRecords } from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory } from "../support/data.js";
import { concatBytes } from "../support/wire.js";
import { captureOpenError, encodeSample } from "./samples.js";

const compressors = { none: (bytes) => bytes, gzip: gzipSync, zlib: deflateSync };
const frameRecords = (payloads) => new Response(writeRecords(payloads)).bytes();
const records = await frameRecords([encodeSample("Example", 2), encodeSample("Example", 3)]);

async function countRecords(file) {
  expect(file.encoding).toBe("tfrecord");
  return (await Array.fromAsync(file.records())).length;
}

describe.each(Object.entries(compressors))("with compression %s", (_, compress) => {
  test.each([
    "train-00003-of-00010",
    "train-00003-of-00010.gz",
    "part-r-00000",
    "part-m-00001.deflate",
    "part-00000",
    "train.tfrecord",
    "train.record",
    "adult.data-00001-of-00002",
  ])("the empty shard %s has no records", async (name) => {
    const bytes = compress(new Uint8Array(0));
    for (const type of [undefined, "Example"]) {
      expect(await countRecords(await open(bytes, { name, type }))).toBe(0);
      expect(await countRecords(await open(new Blob([bytes]).stream(), { name, type }))).toBe(0);
    }
  });

  test("a .npy file is a TensorProto, from bytes or a stream", async () => {
    const bytes = compress(toNpy({ dtype: "int32", shape: [2], data: Int32Array.of(1, 2) }));
    for (const source of [bytes, new Blob([bytes]).stream()]) {
      const { encoding, message, size } = await open(source);
      expect([encoding, message.dtype, size]).toEqual(["npy", "DT_INT32", bytes.length]);
    }
  });

  test("records that are named like a checkpoint's shard are records", async () => {
    const file = await open(compress(records), { name: "adult.data-00000-of-00002" });
    expect([file.type, await countRecords(file)]).toEqual(["tensorflow.Example", 2]);
  });
});

test.each(["model.pb", "model-00001-of-00002.safetensors", "part-00000.parquet"])(
  "the empty file %s is an error",
  async (name) => {
    expect((await captureOpenError(new Uint8Array(0), { name })).reason).toContain("is empty");
  },
);

test("a checkpoint's shard opens through its index, and names the index if it is absent", async () => {
  const path = `${dataDirectory}faults/model/variables/variables.data-00000-of-00001`;
  expect((await open(path)).encoding).toBe("bundle");
  const error = await captureOpenError(readFileSync(path), { name: "x.data-00000-of-00001" });
  expect(error.code).toBe("UNSUPPORTED_FILE");
  expect(error.reason).toMatch(/data shard.*"x\.index"/);
});

describe("Hadoop's Snappy framing is named", () => {
  const encodeSize = (size) => [size >> 24, (size >> 16) & 255, (size >> 8) & 255, size & 255];
  const encodeVarint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...encodeVarint(n >> 7)]);

  /** Returns one block, whose Snappy data is one literal. */
  function encodeBlock(bytes) {
    const literalHeader = [63 << 2, ...encodeSize(bytes.length - 1).reverse()];
    const snappy = concatBytes(encodeVarint(bytes.length), literalHeader, bytes);
    return concatBytes(encodeSize(bytes.length), encodeSize(snappy.length), snappy);
  }

  test.each([100, 0x108, 5000, 70_000])("for a block of %d bytes", async (size) => {
    const bytes = encodeBlock(await frameRecords([new Uint8Array(size - 16).fill(7)]));
    for (const options of [{}, { name: "part-r-00000.snappy", type: "Example" }]) {
      for (const source of [bytes, new Blob([bytes]).stream()]) {
        const error = await captureOpenError(source, options);
        expect([error.code, error.reason]).toEqual([
          "UNSUPPORTED_FILE",
          expect.stringContaining("Hadoop"),
        ]);
      }
    }
  });

  test("for an empty shard", async () => {
    const error = await captureOpenError(new Uint8Array(4), { name: "part-r-00000.snappy" });
    expect(error.reason).toContain("Hadoop");
  });
});
