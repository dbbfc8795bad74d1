import { createReadStream } from "node:fs";
import { PassThrough } from "node:stream";
import { open } from "tensorproto";
import { expect, test } from "vitest";
import { getWrittenPath } from "../support/data.js";
import { expectRejection } from "../support/errors.js";
import { encodeExample, encodeRecordFile } from "../support/formats.js";

const path = getWrittenPath("image-tensor.pb");

test("a stream that fails or yields strings is rejected", async () => {
  const failing = new ReadableStream({
    pull: (controller) => controller.error(new Error("reset")),
  });
  await expectRejection(open(failing), "UNREADABLE_FILE", /reset/);
  await expectRejection(
    open(createReadStream(path, "utf8")),
    "INVALID_ARGUMENT",
    /must give bytes/,
  );
});

test("a stalled stream can be aborted, and is then destroyed", async () => {
  const stalled = new PassThrough();
  await expect(open(stalled, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(stalled.destroyed).toBe(true);
});

test("an infinite stream is read lazily, and is canceled when iteration ends", async () => {
  let [pulls, isCanceled] = [0, false];
  const chunk = encodeRecordFile(Array(500).fill(encodeExample(1)));
  const endless = new ReadableStream({
    pull: (controller) => controller.enqueue((pulls++, chunk)),
    cancel: () => void (isCanceled = true),
  });
  const iterator = (await open(endless)).records()[Symbol.asyncIterator]();
  for (let i = 0; i < 2000; i++) await iterator.next();
  await iterator.return();
  expect([pulls < 8, isCanceled]).toEqual([true, true]);
});

test("an infinite stream is rejected if its format is unknown, and read if it has corrupt records", async () => {
  async function* generateChunks(first, rest) {
    yield first;
    for (let size = 0; size < 2 ** 26; size += rest.length) yield rest;
    throw new Error("read 64 MiB of an unbounded stream; expected open() to stop earlier");
  }
  const zeros = new Uint8Array(2 ** 16);
  await expectRejection(
    open(generateChunks(zeros, zeros)),
    "UNSUPPORTED_FILE",
    /neither complete protobuf/,
  );
  const file = await open(
    generateChunks(zeros, encodeRecordFile(Array(5000).fill(encodeExample(1)))),
  );
  const { value } = await file.records({ skipDamaged: true })[Symbol.asyncIterator]().next();
  expect(value.features.feature.id.int64List.value).toEqual(BigInt64Array.of(1n));
});
