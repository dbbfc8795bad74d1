import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { open } from "tensorproto";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { captureRejection } from "../support/errors.js";
import { computeMaskedCrc, encodeRecordHeader, frameRecord } from "../support/formats.js";
import { flipBit } from "../support/random.js";
import { concatBytes } from "../support/wire.js";

test("reports offsets past 4 GiB", { timeout: 600_000 }, async () => {
  const path = join(createTemporaryDirectory(), "sparse");
  const size = 4 << 20;
  const [header, footer] = [encodeRecordHeader(size), computeMaskedCrc(new Uint8Array(size))];
  const count = 1025;
  const descriptor = openSync(path, "w");
  for (let i = 0; i < count; i++) {
    writeSync(descriptor, header, 0, 12, i * (size + 16));
    writeSync(descriptor, footer, 0, 4, i * (size + 16) + 12 + size);
  }
  const tail = concatBytes(
    frameRecord(concatBytes("last")),
    flipBit(frameRecord(concatBytes("bad")), 13),
  );
  writeSync(descriptor, tail, 0, tail.length, count * (size + 16));
  closeSync(descriptor);

  let last;
  const readAll = async () => {
    for await (const record of (await open(path)).records({ raw: true })) last = record;
  };
  const error = await captureRejection(readAll());
  expect(last).toEqual(concatBytes("last"));
  expect([error.record, error.offset]).toEqual([count + 1, count * (size + 16) + 20]);
});
