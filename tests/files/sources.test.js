import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync, gzipSync } from "node:zlib";
import { ConfigProto, open, TensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { getWrittenPath } from "../support/data.js";
import { computeFileDigests } from "../support/digest.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { createRandomBytes } from "../support/random.js";
import { concatBytes } from "../support/wire.js";

const path = getWrittenPath("image-tensor.pb");
const bytes = readFileSync(path);

describe("a single file", () => {
  const sources = {
    path: () => path,
    URL: () => pathToFileURL(path),
    Buffer: () => bytes,
    ArrayBuffer: () => concatBytes(bytes).buffer,
    DataView: () => new DataView(concatBytes([0], bytes).buffer, 1),
    Blob: () => new Blob([bytes]),
    "list of one": () => [new File([bytes], "image-tensor.pb")],
    "web stream": () => new Blob([bytes]).stream(),
    "Node stream": () => createReadStream(path, { highWaterMark: 1000 }),
    "async iterable": () => splitIntoChunks(bytes, 100),
  };
  test.each(Object.keys(sources))("opens from a %s", async (kind) => {
    const file = await open(sources[kind](), { name: "image-tensor.pb" });
    expect(file).toMatchObject({ name: "image-tensor.pb", size: bytes.length, encoding: "binary" });
    expect(file).toMatchObject({ compression: "none", literal: undefined, isCertain: true });
    expect(file.messageType).toBe(TensorProto);
    expect(file.bytes).toEqual(concatBytes(bytes));
    expect(await computeFileDigests(file)).toEqual({ tensor: "uint8[48,64,3] ecc69636bbea" });
  });

  test("may be compressed", async () => {
    for (const [compression, compress] of [
      ["gzip", gzipSync],
      ["zlib", deflateSync],
    ]) {
      for (const source of [compress(bytes), splitIntoChunks(compress(bytes), 50)]) {
        const file = await open(source);
        expect(file).toMatchObject({ compression, size: compress(bytes).length });
        expect(file.bytes).toEqual(concatBytes(bytes));
      }
      await expectRejection(open(compress(bytes).subarray(0, -9)), "TRUNCATED", /truncated/);
    }
  });

  test("may start with a valid zlib header without being compressed", async () => {
    for (const size of [1, 10_000]) {
      const shape = { dim: [{ size }] };
      const int4 = TensorProto.encode({
        dtype: "DT_INT4",
        tensorShape: shape,
        tensorContent: new Uint8Array(size),
      });
      expect((int4[0] * 256 + int4[1]) % 31).toBe(0);
      expect(await open(int4)).toMatchObject({
        type: "tensorflow.TensorProto",
        compression: "none",
      });
    }
  });

  test("provides binary bytes for text and for a byte literal", async () => {
    const binary = concatBytes([0x32, 0x02, 0x20, 0x01]);
    const text = await open(concatBytes("gpu_options { allow_growth: true }"));
    expect([text.encoding, text.bytes]).toEqual(["text", binary]);
    const pasted = await open(concatBytes("32 02 20 01"), { type: ConfigProto });
    expect([pasted.literal, pasted.bytes]).toEqual(["hex", binary]);
  });

  test("reads a large message in chunks, reports progress, and enforces maxMessageBytes", async () => {
    const file = TensorProto.encode({
      dtype: "DT_UINT8",
      tensorShape: { dim: [{ size: 9e6 }] },
      tensorContent: createRandomBytes(1, 9e6),
    });
    for (const source of [
      () => join(createTemporaryDirectory([{ path: "t", file }]), "t"),
      () => new Blob([file]),
      () => splitIntoChunks(file, 4e6),
    ]) {
      const progress = [];
      const opened = await open(source(), {
        onProgress: ({ bytesRead }) => progress.push(bytesRead),
      });
      expect(Buffer.compare(opened.bytes, file)).toBe(0);
      expect([progress.length, progress.at(-1)]).toEqual([3, file.length]);
      await expectRejection(
        open(source(), { maxMessageBytes: 5e6 }),
        "LIMIT_EXCEEDED",
        /maxMessageBytes/,
      );
    }
  });

  test.each([
    [undefined, /expected a path/],
    [42, /but got 42/],
    [[1, 2], /a list must hold/],
    [new Response(""), /its body/],
    ["gpu_options {\n}", /a string is a path/],
    ["https://example.invalid/model.pb", /pass new URL/],
    [[new File([], "a"), new File([], "a")], /two files/],
  ])("rejects %o", (source, pattern) => expectRejection(open(source), "INVALID_ARGUMENT", pattern));
});

describe("the message of an opened file", () => {
  const config = ConfigProto.create({ gpuOptions: { visibleDeviceList: "0,1" } });
  const encoders = {
    binary: () => ConfigProto.encode(config),
    text: () => new TextEncoder().encode(ConfigProto.toText(config)),
    json: () => new TextEncoder().encode(ConfigProto.toJson(config)),
  };

  test.each(Object.keys(encoders))("outlives the caller's buffer of %s", async (encoding) => {
    for (const toSource of [(input) => input, (file) => [{ path: "config", file }]]) {
      const input = encoders[encoding]();
      const file = await open(toSource(input), { type: ConfigProto });
      input.buffer.transfer();
      // Another call resets the retained arena.
      TensorProto.encode({});
      expect(file.message).toEqual(config);
      if (encoding !== "binary") expect(file.bytes).toEqual(encoders.binary());
    }
  });

  test("is assignable", async () => {
    const file = await open(new Blob([encoders.binary()]), { type: ConfigProto });
    file.message = config;
    expect({ ...file }.message).toBe(config);
  });
});
