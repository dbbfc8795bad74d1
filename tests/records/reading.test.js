import { deflateSync, gzipSync } from "node:zlib";
import { Example, loadSchema, open, writeRecords } from "tensorproto";
import { describe, expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { expectRejection } from "../support/errors.js";
import { encodeRecordFile, encodeRecordHeader, frameRecord } from "../support/formats.js";
import { compileSources } from "../support/protoc.js";
import { createRandomBytes } from "../support/random.js";
import { runCapped } from "../support/subprocess.js";
import { concatBytes, encodeTag, encodeTensorHeader, encodeVarint } from "../support/wire.js";
import {
  areBytesEqual,
  createExampleFile,
  getId,
  range,
  readAllBytes,
  readIds,
} from "./support.js";

describe("reading", () => {
  test("verifies records of every size near the thresholds of the CRC implementation", async () => {
    const getSizesNear = (size) => range(41).map((i) => size - 20 + i);
    const sizes = [
      ...range(40),
      ...getSizesNear(128),
      ...getSizesNear(2048),
      ...getSizesNear(32_768 + 128),
      ...getSizesNear(32_768 + 2048),
      ...getSizesNear(32768),
      ...getSizesNear(34440),
      5_000_001,
    ];
    const records = sizes.map((size) => createRandomBytes(size, size));
    const bytes = encodeRecordFile(records);
    const read = await Array.fromAsync((await open(new Blob([bytes]))).records({ raw: true }));
    expect(read.map(({ length }) => length)).toEqual(sizes);
    expect(read.every((record, i) => areBytesEqual(record, records[i]))).toBe(true);
    expect(areBytesEqual(await readAllBytes(writeRecords(records)), bytes)).toBe(true);
  });

  test("yields bytes if no type matches", async () => {
    const records = [concatBytes("a,b\n"), concatBytes("\xff\xff")];
    const file = await open(encodeRecordFile(records));
    expect([file.type, file.encoding, file.message]).toEqual([undefined, "tfrecord", undefined]);
    expect(await Array.fromAsync(file.records())).toEqual(records);
    expect(await Array.fromAsync(file.tensors())).toEqual([]);
  });

  test("decodes records of a user-defined type", async () => {
    const source =
      'syntax = "proto3"; package shop; message Row { string sku = 7; sint32 count = 9; }';
    const schema = compileSources({ "row.proto": source });
    const rows = [
      { sku: "a-1", count: -2 },
      { sku: "b-2", count: 3 },
    ];
    const bytes = await readAllBytes(
      writeRecords(rows, { type: loadSchema(schema).messageType("Row") }),
    );
    for (const options of [{ schema }, { schema: loadSchema(schema), type: "Row" }]) {
      const file = await open(bytes, options);
      expect([file.type, await Array.fromAsync(file.records())]).toEqual(["shop.Row", rows]);
    }
  });

  const compressors = {
    none: (bytes) => bytes,
    gzip: (bytes) =>
      concatBytes(gzipSync(bytes.subarray(0, 999)), gzipSync(bytes.subarray(999)), [0, 0]),
    zlib: (bytes) => deflateSync(bytes),
  };
  test.each(Object.keys(compressors))(
    "does not depend on the chunk size of a stream: %s",
    async (compression) => {
      const bytes = compressors[compression](createExampleFile(700));
      for (const size of [1, 7, 4096, 1 << 20]) {
        const file = await open(splitIntoChunks(bytes, size));
        expect([file.type, file.compression]).toEqual(["tensorflow.Example", compression]);
        expect((await Array.fromAsync(file.records())).map(getId)).toEqual(range(700));
        await expectRejection(Array.fromAsync(file.records()), "INVALID_ARGUMENT", /only once/);
      }
    },
  );

  test("decodes as Example.decode does, and results outlive later records", async () => {
    const message = (i) => ({
      features: {
        feature: {
          image: { bytesList: { value: [createRandomBytes(i, (i * 977) % 70_000)] } },
          weights: { floatList: { value: range(i * 3) } },
        },
      },
    });
    const records = range(150).map((i) => Example.encode(message(i)));
    const read = await Array.fromAsync(
      (await open(new Blob([encodeRecordFile(records)]))).records(),
    );
    expect(read.map((each, i) => areBytesEqual(Example.encode(each), records[i]))).toEqual(
      records.map(() => true),
    );
  });

  test("reads two files at once, in batches, and with overlapping calls", async () => {
    const [a, b] = await Promise.all([
      open(createExampleFile(600)),
      open(gzipSync(createExampleFile(600))),
    ]);
    const iterator = a.records()[Symbol.asyncIterator]();
    const [steps, batches] = await Promise.all([
      Promise.all(range(601).map(() => iterator.next())),
      Array.fromAsync(b.records().batches()),
    ]);
    expect(steps.pop().done).toBe(true);
    expect(steps.map(({ value }) => getId(value))).toEqual(range(600));
    expect(batches.flat().map(getId)).toEqual(range(600));
  });

  test.each([undefined, "Example", "SequenceExample", "Event", "GraphDef"])(
    "an empty file has no records, with type %s",
    async (type) => {
      for (const bytes of [[], gzipSync(""), deflateSync("")]) {
        const file = await open(concatBytes(bytes), {
          name: "train.tfrecord-00003-of-00004",
          type,
        });
        expect(file.type).toBe(type && `tensorflow.${type}`);
        expect(await Array.fromAsync(file.records())).toEqual([]);
      }
    },
  );

  test("reports progress, and stops when aborted", async () => {
    const bytes = encodeRecordFile(range(40).map(() => createRandomBytes(1, 20_000)));
    const file = await open(new Blob([bytes]));
    const reports = [];
    await Array.fromAsync(file.records({ onProgress: (progress) => reports.push(progress) }));
    expect(reports.length).toBeGreaterThan(1);
    expect(reports.at(-1)).toEqual({ bytesRead: bytes.length, totalBytes: bytes.length });

    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort("enough") };
    await expect(Array.fromAsync(file.records(options))).rejects.toBe("enough");
  });
});

describe("limits", () => {
  test("a declared length allocates no memory", async () => {
    const createFileWithLength = (length) =>
      concatBytes(createExampleFile(2), encodeRecordHeader(length), "abc");
    for (const length of [2 ** 31, 2n ** 64n - 1n]) {
      const { ids, error } = await readIds(createFileWithLength(length));
      expect([ids, error.code, error.record]).toEqual([[0, 1], "LIMIT_EXCEEDED", 2]);
    }
    async function readStream({ open }, bytes) {
      const file = await open(new Blob([new Uint8Array(bytes)]).stream());
      const batches = file.records().batches();
      await batches.next();
      return batches.next().catch(({ code }) => code);
    }
    expect(runCapped(readStream, [...createFileWithLength(2 ** 31 - 1)])).toBe("TRUNCATED");
  });

  test("maxMessageBytes applies to each record", async () => {
    const file = await open(
      concatBytes(createExampleFile(2), frameRecord(createRandomBytes(1, 101))),
      {
        maxMessageBytes: 100,
      },
    );
    await expectRejection(
      Array.fromAsync(file.records({ raw: true })),
      "LIMIT_EXCEEDED",
      /record 2/,
    );
  });

  test("a small file may not expand into one huge message, unless the limit is set explicitly", async () => {
    const zeros = gzipSync(new Uint8Array(1 << 20));
    const bomb = concatBytes(...range(1500).map(() => zeros));
    await expectRejection(
      open(
        concatBytes(
          gzipSync(concatBytes(encodeTensorHeader(4, [1e9]), encodeTag(4, 2), encodeVarint(1e9))),
          bomb,
        ),
      ),
      "LIMIT_EXCEEDED",
      /maxMessageBytes/,
    );
    await expectRejection(
      open(concatBytes(gzipSync(encodeRecordHeader(1e9)), bomb)),
      "LIMIT_EXCEEDED",
      /expands/,
    );

    const large = gzipSync(frameRecord(new Uint8Array(20e6)));
    const [record] = await Array.fromAsync(
      (await open(large, { maxMessageBytes: 20e6 })).records(),
    );
    expect(record.length).toBe(20e6);
  });
});
