import { deflateSync, gzipSync } from "node:zlib";
import { decompress } from "tensorproto";
import { expect, test } from "vitest";

const TEXT = "gpu_options { # unclosed";

test.for([
  ["none", Buffer.from(TEXT)],
  ["zlib", deflateSync(TEXT, { windowBits: 9 })],
  ["gzip", Buffer.concat([gzipSync(TEXT.slice(0, 5)), gzipSync(TEXT.slice(5))])],
])("decompress detects the compression %s", async ([compression, stored]) => {
  expect(await decompress(stored)).toEqual({ compression, bytes: new TextEncoder().encode(TEXT) });
});

test("decompress returns a message that only starts like zlib", async () => {
  const bytes = Uint8Array.of(0x78, 0x01, 0x38, 0x01);
  expect(await decompress(bytes)).toEqual({ compression: "none", bytes });
});

test("decompress rejects truncated data, and content above maxMessageBytes", async () => {
  const stored = gzipSync(TEXT);
  await expect(decompress(stored.subarray(0, -3))).rejects.toMatchObject({ code: "TRUNCATED" });
  await expect(decompress(stored, { maxMessageBytes: 5 })).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
  });
});
