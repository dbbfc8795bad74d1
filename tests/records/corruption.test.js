import { constants, gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { expectRejection } from "../support/errors.js";
import { computeMaskedCrc, encodeExample, frameRecord } from "../support/formats.js";
import { createRandomBytes, flipBit } from "../support/random.js";
import { concatBytes } from "../support/wire.js";
import { createExampleFile, FRAME_BYTES, range, readIds } from "./support.js";

describe("corruption", () => {
  test("truncation at any byte yields the complete records, and then TRUNCATED", async () => {
    const bytes = createExampleFile(4);
    for (let size = FRAME_BYTES; size < bytes.length; size++) {
      for (const source of [bytes.subarray(0, size), splitIntoChunks(bytes.subarray(0, size), 5)]) {
        const completeCount = Math.floor(size / FRAME_BYTES);
        const { ids, error } = await readIds(source);
        expect(ids).toEqual(range(completeCount));
        if (size % FRAME_BYTES === 0) expect(error).toBeUndefined();
        else
          expect(error).toMatchObject({
            code: "TRUNCATED",
            record: completeCount,
            offset: completeCount * FRAME_BYTES,
          });
      }
    }
  });

  test("a bit flip in any byte affects only its record", async () => {
    const bytes = createExampleFile(4);
    for (let position = 0; position < bytes.length; position++) {
      const record = Math.floor(position / FRAME_BYTES);
      const strict = await readIds(flipBit(bytes, position));
      expect(strict.ids).toEqual(range(record));
      expect(strict.error).toMatchObject({
        code: "CORRUPT_FILE",
        record,
        offset: record * FRAME_BYTES,
      });
      expect(
        await readIds(splitIntoChunks(flipBit(bytes, position), 9), { skipDamaged: true }),
      ).toEqual({
        ids: range(4).toSpliced(record, 1),
        skippedRanges: [[record, record * FRAME_BYTES, FRAME_BYTES, "CORRUPT_FILE"]],
        error: undefined,
      });
    }
  });

  test("a CRC mismatch has the stored and the computed value", async () => {
    const formatCrc = (bytes) => `0x${Buffer.from(bytes).reverse().toString("hex")}`;
    const bytes = flipBit(createExampleFile(3), FRAME_BYTES + 12);
    const expected = formatCrc(computeMaskedCrc(encodeExample(1)));
    const actual = formatCrc(computeMaskedCrc(flipBit(encodeExample(1), 0)));
    expect((await readIds(bytes)).error).toMatchObject({
      reason: `record 1: payload CRC-32C mismatch: stored ${expected}, computed ${actual}, payload length 15 bytes`,
      expected,
      actual,
    });
  });

  test("skipping finds every valid record among random bytes and truncated records", async () => {
    const invalidBytes = fc.oneof(
      fc.nat(100_000).map((size) => createRandomBytes(size, size)),
      fc.nat(300).map((size) => new Uint8Array(size)),
      fc.nat(FRAME_BYTES - 1).map((size) => frameRecord(encodeExample(99)).subarray(0, size)),
      fc.nat(200).map((size) => frameRecord(createRandomBytes(1, 5000)).subarray(0, size)),
    );
    const property = fc.asyncProperty(fc.array(invalidBytes, { maxLength: 3 }), async (gaps) => {
      const bytes = concatBytes(
        frameRecord(encodeExample(0)),
        ...gaps.flatMap((gap, i) => [gap, frameRecord(encodeExample(i + 1))]),
      );
      for (const source of [bytes, splitIntoChunks(bytes, 1000)]) {
        const { ids, skippedRanges } = await readIds(source, { skipDamaged: true });
        expect(ids).toEqual(range(gaps.length + 1));
        const skipped = skippedRanges.reduce((sum, [, , size]) => sum + size, 0);
        expect(skipped).toBe(bytes.length - ids.length * FRAME_BYTES);
      }
    });
    await fc.assert(property, { seed: 4, numRuns: 150 });
  });

  test("a file with a corrupt start is detected as records, but an archive of records is not", async () => {
    for (const start of [new Uint8Array(512), createRandomBytes(1, 512)]) {
      const bytes = concatBytes(start, createExampleFile(1000).subarray(512));
      expect((await readIds(bytes)).error).toMatchObject({ code: "CORRUPT_FILE", record: 0 });
      const { ids } = await readIds(bytes, { skipDamaged: true });
      expect(ids).toEqual(range(1000).slice(Math.ceil(512 / FRAME_BYTES)));
    }
    const zip = concatBytes("PK\x03\x04", new Uint8Array(26), createExampleFile(1000));
    await expectRejection(open(zip), "CORRUPT_FILE", /cannot read the zip archive/);
  });

  test("frames inside a corrupt payload are not read as records", async () => {
    const outer = frameRecord(concatBytes("x", createExampleFile(3)));
    const bytes = concatBytes(
      frameRecord(encodeExample(7)),
      flipBit(outer, 12),
      frameRecord(encodeExample(8)),
    );
    expect((await readIds(bytes, { skipDamaged: true })).ids).toEqual([7, 8]);
  });

  test("a record that fails to decode is reported, or skipped", async () => {
    const bytes = concatBytes(
      createExampleFile(30),
      frameRecord(encodeExample(1).subarray(0, 5)),
      frameRecord(encodeExample(31)),
    );
    const { ids, error } = await readIds(bytes);
    expect(ids).toEqual(range(30));
    expect(error).toMatchObject({
      code: "INVALID_BINARY",
      record: 30,
      offset: 30 * FRAME_BYTES + 12,
    });
    expect((await readIds(bytes, { skipDamaged: true })).ids).toEqual([...range(30), 31]);
  });

  test("corrupt gzip data yields all preceding records", async () => {
    const unterminated = gzipSync(createExampleFile(50), { finishFlush: constants.Z_SYNC_FLUSH });
    const complete = concatBytes(gzipSync(createExampleFile(50)));
    const cases = [
      [unterminated, "TRUNCATED"],
      [concatBytes(unterminated, [0xff, 0xff]), "CORRUPT_FILE"],
      [flipBit(complete, complete.length - 6), "CORRUPT_FILE"],
      [concatBytes(complete, "junk"), "CORRUPT_FILE"],
    ];
    for (const [bytes, code] of cases) {
      const { ids, error } = await readIds(bytes);
      expect(ids).toEqual(range(50));
      expect(error).toMatchObject({ code, record: 50, offset: 50 * FRAME_BYTES });
      const skipping = await readIds(bytes, { skipDamaged: true });
      expect(skipping).toEqual({
        ids,
        skippedRanges: [[50, 50 * FRAME_BYTES, 0, code]],
        error: undefined,
      });
    }
  });
});
