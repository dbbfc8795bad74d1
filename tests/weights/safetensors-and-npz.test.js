import { gzipSync } from "node:zlib";
import { checkFile, dtypes, open, toNpy, toNpz, toSafetensors } from "tensorproto";
import { describe, expect, test } from "vitest";
import { concatChunks } from "../support/chunks.js";
import { expectRejection } from "../support/errors.js";
import { createZip, readVariables } from "../support/weights.js";

const tensors = {
  "dense/kernel": { dtype: "float32", shape: [2, 2], data: Float32Array.of(1, -0, NaN, 4) },
  ["__proto__"]: { dtype: "int64", shape: [], data: BigInt64Array.of(2n ** 63n - 1n) },
  half: { dtype: "float16", shape: [3], data: Float32Array.of(0.5, 65_504, -2) },
  flags: { dtype: "bool", shape: [1], data: Uint8Array.of(1) },
  empty: { dtype: "uint8", shape: [0, 2], data: new Uint8Array() },
};

function createSafetensors(header, dataSize) {
  const json = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  const prefix = Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer);
  return Buffer.concat([prefix, json, Buffer.alloc(dataSize)]);
}

describe.each([
  ["safetensors", toSafetensors],
  ["npz", toNpz],
])("%s", (encoding, writeTensors) => {
  test("returns what was written, from bytes, a Blob or a stream", async () => {
    const bytes = await concatChunks(writeTensors(tensors));
    for (const source of [bytes, new Blob([bytes]), new Blob([gzipSync(bytes)]).stream()]) {
      const file = await open(source);
      expect(file).toMatchObject({ kind: "weights", encoding });
      expect(await readVariables(file)).toEqual(tensors);
      const { half } = await readVariables(file, { bits: true });
      expect(half.bits).toEqual(Uint16Array.of(0x3800, 0x7bff, 0xc000));
    }
  });

  test("applies maxTensorBytes, and takes no type", async () => {
    const bytes = await concatChunks(writeTensors({ w: { data: new Float32Array(100) } }));
    const file = await open(bytes, { maxTensorBytes: 399 });
    await expectRejection(readVariables(file), "LIMIT_EXCEEDED", /tensor "w".*maxTensorBytes/);
    await expectRejection(open(bytes, { type: "GraphDef" }), "WRONG_TYPE", /no message/);
  });

  test("may be empty", async () => {
    expect(await readVariables(await open(await concatChunks(writeTensors({}))))).toEqual({});
  });
});

describe("safetensors", () => {
  test("has every dtype that it stores unchanged, and its metadata", async () => {
    const stored = dtypes.filter((dtype) =>
      /^(u?int(8|16|32|64)|b?float(16|32|64)|float8_e5m2)$/.test(dtype),
    );
    const inputs = Object.fromEntries(stored.map((dtype) => [dtype, { dtype, data: [1, 2] }]));
    const file = await open(
      await concatChunks(toSafetensors(inputs, { metadata: { format: "pt" } })),
    );
    expect(file.metadata).toEqual({ format: "pt" });
    const results = Object.values(await readVariables(file));
    expect(results.map(({ dtype, data }) => `${dtype} ${data}`).sort()).toEqual(
      stored.map((dtype) => `${dtype} 1,2`).sort(),
    );
  });

  test("reads a tensor of several chunks", async () => {
    const data = Float32Array.from({ length: 2_200_000 }, (_, i) => i % 251);
    const inputs = { wide: { data }, narrow: { dtype: "bfloat16", data } };
    const file = await open(new Blob(await Array.fromAsync(toSafetensors(inputs))));
    for (const tensor of Object.values(await readVariables(file))) {
      expect(Buffer.from(tensor.data.buffer).equals(Buffer.from(data.buffer))).toBe(true);
    }
  });

  const entry = { dtype: "F32", shape: [2], data_offsets: [0, 8] };
  test.each([
    [{ w: entry }, 7, "TRUNCATED", /has 7 bytes after its header; expected 8/],
    [{ w: entry }, 9, "CORRUPT_FILE", /has 9 bytes/],
    [{ w: entry, x: entry }, 8, "CORRUPT_FILE", /tensor "x": data_offsets start at 0; expected 8/],
    [{ w: { ...entry, shape: [3] } }, 8, "CORRUPT_FILE", /span 8 bytes; expected 12/],
    [{ w: { dtype: "F32" } }, 0, "CORRUPT_FILE", /expected dtype, shape/],
  ])("rejects the header %j with %i bytes", async (header, size, code, pattern) => {
    await expectRejection(open(createSafetensors(header, size)), code, pattern);
  });

  test("rejects a truncated header, and a duplicate name", async () => {
    await expectRejection(
      open(createSafetensors({ w: entry }, 8).subarray(0, 20)),
      "TRUNCATED",
      /header/,
    );
    const empty = '"w":{"dtype":"U8","shape":[0],"data_offsets":[0,0]}';
    await expectRejection(
      open(createSafetensors(`{${empty},${empty}}`, 0)),
      "CORRUPT_FILE",
      /2 tensors/,
    );
  });

  test("lists a tensor of an unsupported dtype, and fails to read it", async () => {
    const file = await open(createSafetensors({ w: { ...entry, dtype: "F8_E8M0" } }, 8));
    await expectRejection(checkFile(file), "UNSUPPORTED_FILE", /tensor "w".*F8_E8M0/);
  });
});

describe("npz", () => {
  const members = [{ path: "w.npy", file: toNpy(tensors["dense/kernel"]) }];

  test("may be compressed, and hold strings", async () => {
    const strings = { path: "s.npy", file: toNpy({ data: ["a", "bc"] }) };
    const { w, s } = await readVariables(await open(await createZip([...members, strings])));
    expect([w, s.data.toStrings()]).toEqual([tensors["dense/kernel"], ["a", "bc"]]);
  });

  test("detects a changed value by its checksum", async () => {
    const bytes = await createZip(members, 0);
    bytes[bytes.indexOf(members[0].file) + members[0].file.length - 1] ^= 1;
    await expectRejection(checkFile(await open(bytes)), "CORRUPT_FILE", /w.npy.*CRC/i);
  });

  test("is rejected if its member count omits members", async () => {
    const bytes = await createZip([...members, { ...members[0], path: "x.npy" }]);
    const end = bytes.lastIndexOf("PK\x05\x06");
    for (const countOffset of [8, 10]) bytes.writeUInt16LE(1, end + countOffset);
    await expectRejection(open(bytes), "CORRUPT_FILE", /declares 1 members/);
  });

  test("lists a pickle, and fails to read it", async () => {
    const pickle = Buffer.from(
      Buffer.from(members[0].file).toString("latin1").replace("<f4", "|O8"),
      "latin1",
    );
    const file = await open(await createZip([...members, { path: "p.npy", file: pickle }]));
    const [first, second] = await Array.fromAsync(file.tensors());
    expect([first.dtype, second.dtype]).toEqual(["float32", undefined]);
    await expectRejection(second.read(), "UNSUPPORTED_FILE", /tensor "p".*pickle/);
  });
});
