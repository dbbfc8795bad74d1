import { gunzipSync, inflateSync } from "node:zlib";
import { Example, open, PredictionLog, writeRecords } from "tensorproto";
import { describe, expect, test } from "vitest";
import { collectInto } from "../support/chunks.js";
import { captureError, expectRejection } from "../support/errors.js";
import { encodeExample, encodeRecordFile, frameRecord } from "../support/formats.js";
import { createRandomBytes } from "../support/random.js";
import { areBytesEqual, createExampleFile, range, readAllBytes } from "./support.js";

describe("writing", () => {
  const message = (id) => Example.decode(encodeExample(id));
  const decompressors = { none: (bytes) => bytes, gzip: gunzipSync, zlib: inflateSync };

  test.each(Object.keys(decompressors))("writes TensorFlow's framing: %s", async (compression) => {
    for (const count of [0, 1, 20_000]) {
      const stream = writeRecords(range(count).map(message), { type: Example, compression });
      expect(
        areBytesEqual(
          decompressors[compression](await readAllBytes(stream)),
          createExampleFile(count),
        ),
      ).toBe(true);
    }
  });

  test("writes a warm-up file", async () => {
    const log = { predictLog: { request: { modelSpec: { name: "resnet" } } } };
    const file = await open(writeRecords([log], { type: "PredictionLog" }));
    expect(file.type).toBe("tensorflow.serving.PredictionLog");
    expect(await Array.fromAsync(file.records())).toEqual([PredictionLog.create(log)]);
  });

  describe.each(Object.keys(decompressors))("a source that reuses memory: %s", (compression) => {
    // The writer buffers 256 KiB.
    const sizes = [0, 3, 40_000, 262_128, 262_144, 5, 262_145, 600_000, 600_000, 1];
    const payloads = sizes.map((size, i) => createRandomBytes(i + 1, size));
    const buffer = new Uint8Array(600_000);
    function* generateViews() {
      for (const payload of payloads) {
        buffer.set(payload);
        yield buffer.subarray(0, payload.length);
      }
      buffer.fill(0);
    }
    async function* generateAsync(items) {
      for (const item of items) yield await item;
    }
    async function expectWritten(createSource, expected, type) {
      for (const source of [createSource(), generateAsync(createSource())]) {
        const bytes = await readAllBytes(writeRecords(source, { type, compression }));
        expect(areBytesEqual(decompressors[compression](bytes), encodeRecordFile(expected))).toBe(
          true,
        );
      }
    }

    test("one buffer", () => expectWritten(generateViews, payloads));

    test("one message", () => {
      const createMessage = (bytes) => ({
        features: { feature: { a: { bytesList: { value: [bytes] } } } },
      });
      const reused = createMessage(buffer);
      const generateMessages = () =>
        generateViews().map((view) => {
          reused.features.feature.a.bytesList.value[0] = view;
          return reused;
        });
      return expectWritten(
        generateMessages,
        payloads.map((bytes) => Example.encode(createMessage(bytes))),
        Example,
      );
    });
  });

  test("flushes the records of a source that is idle", async () => {
    let resume;
    async function* generateSlowly() {
      yield encodeExample(0);
      await new Promise((resolve) => (resume = resolve));
      yield encodeExample(1);
    }
    const reader = writeRecords(generateSlowly()).getReader();
    expect((await reader.read()).value).toEqual(frameRecord(encodeExample(0)));
    resume();
    expect((await reader.read()).value).toEqual(frameRecord(encodeExample(1)));
  });

  test("pulls records on demand, and ends its source when canceled", async () => {
    let [pulledCount, isEnded] = [0, false];
    function* generateEndlessly() {
      try {
        for (; ; pulledCount++) yield new Uint8Array(1000);
      } finally {
        isEnded = true;
      }
    }
    const reader = writeRecords(generateEndlessly()).getReader();
    await reader.read();
    await reader.cancel();
    expect([pulledCount < 1000, isEnded]).toEqual([true, true]);
  });

  test("reports an invalid record after the preceding ones", async () => {
    const chunks = [];
    const stream = writeRecords([message(0), { feature: {} }], { type: Example });
    await expectRejection(collectInto(stream, chunks), "UNKNOWN_FIELD", /record 1.*features/);
    expect(chunks).toEqual([createExampleFile(1)]);
    await expectRejection(Array.fromAsync(writeRecords([{}])), "INVALID_ARGUMENT", /option type/);
    expect(captureError(() => writeRecords(encodeExample(0))).code).toBe("INVALID_ARGUMENT");
    expect(captureError(() => writeRecords([], { compression: "GZIP" })).code).toBe(
      "INVALID_ARGUMENT",
    );
  });
});
