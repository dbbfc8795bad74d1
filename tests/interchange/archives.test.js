import { crc32 } from "node:zlib";
import {
  decodeTensor,
  encodeTensor,
  fromNpy,
  TensorProtoError,
  toNpy,
  toNpz,
  toSafetensors,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { concatChunks } from "../support/chunks.js";
import { viewBytes } from "../support/data.js";
import { captureStreamError } from "../support/errors.js";
import { samples } from "../support/exports.js";
import { runCapped } from "../support/subprocess.js";

const byDtype = Object.fromEntries(samples.map((tensor) => [tensor.dtype, tensor]));
const onRenamed = () => {};
const one = { data: Int8Array.of(1) };

/** Returns the members of a small, uncompressed zip archive, by its central directory. */
function unzip(file) {
  const members = new Map();
  for (let at = file.readUInt32LE(file.length - 6); at < file.length - 22;) {
    const nameSize = file.readUInt16LE(at + 28);
    const start = file.readUInt32LE(at + 42) + 30 + nameSize;
    const bytes = file.subarray(start, start + file.readUInt32LE(at + 20));
    expect(crc32(bytes)).toBe(file.readUInt32LE(at + 16));
    members.set(file.toString("utf8", at + 46, at + 46 + nameSize), bytes);
    at += 46 + nameSize;
  }
  return members;
}

function readSafetensors(file) {
  const start = 8 + Number(file.readBigUInt64LE());
  return {
    start,
    header: JSON.parse(file.toString("utf8", 8, start)),
    values: file.subarray(start),
  };
}

describe("toNpz", () => {
  test("holds each tensor's .npy file", async () => {
    const expected = samples.map((tensor) => [`${tensor.dtype}.npy`, Buffer.from(toNpy(tensor))]);
    expect([...unzip(await concatChunks(toNpz(byDtype)))]).toEqual(expected);
  });

  test("keeps directories in names, and prevents path traversal", async () => {
    const names = ["dense/kernel:0", "../a", "/etc/a", "C:\\a", "a//\x1b", "", "é", "é"];
    const members = unzip(
      await concatChunks(
        toNpz(
          names.map((name) => [name, one]),
          { onRenamed },
        ),
      ),
    );
    expect([...members.keys()]).toEqual(
      ["dense/kernel:0", "__/a", "_etc/a", "C__a", "a/_/_", "_", "é", "é_2"].map(
        (name) => `${name}.npy`,
      ),
    );
  });

  test("omits, on request, strings that NumPy would change", async () => {
    const skipped = [];
    const onSkipped = (name) => skipped.push(name);
    const members = unzip(
      await concatChunks(toNpz({ zero: { data: ["\0"] }, one }, { onSkipped })),
    );
    expect(skipped).toEqual(["zero"]);
    expect([...members.values()].map((file) => fromNpy(file).dtype)).toEqual(["int8"]);
  });
});

test("toNpz holds one tensor of a generator at a time", () => {
  async function main({ toNpz }) {
    function* generateTensors() {
      const data = new Float32Array(2 ** 23);
      for (let index = 0; index < 12; index++) {
        globalThis.gc();
        yield [`w${index}`, { data }];
      }
    }
    let size = 0;
    for await (const chunk of toNpz(generateTensors())) size += chunk.length;
    return size;
  }
  expect(runCapped(main, undefined, { megabytes: 300 })).toBeGreaterThan(384 * 2 ** 20);
});

describe("toSafetensors", () => {
  test("holds each dtype aligned, as stored or else as decoded", async () => {
    const skipped = [];
    const options = { metadata: { format: "tf" }, onSkipped: (name) => skipped.push(name) };
    const { start, header, values } = readSafetensors(
      await concatChunks(toSafetensors(byDtype, options)),
    );
    const { __metadata__: metadata, ...entries } = header;
    expect(skipped).toEqual(["string", "complex128"]);
    expect(metadata).toEqual({ format: "tf" });
    expect(
      Object.entries(entries)
        .map(([name, { dtype }]) => `${name}:${dtype}`)
        .join(" "),
    ).toBe(
      "float64:F64 complex64:C64 int64:I64 uint64:U64 float32:F32 int32:I32 qint32:I32 uint32:U32 " +
        "float8_e4m3fnuz:F32 float8_e4m3b11fnuz:F32 float8_e5m2fnuz:F32 float4_e2m1fn:F32 " +
        "int16:I16 bfloat16:BF16 qint16:I16 quint16:U16 uint16:U16 float16:F16 uint8:U8 int8:I8 " +
        "bool:BOOL qint8:I8 quint8:U8 float8_e5m2:F8_E5M2 float8_e4m3fn:F8_E4M3 " +
        "int4:I8 uint4:U8 int2:I8 uint2:U8",
    );
    for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(entries)) {
      const { data, bits } = decodeTensor(encodeTensor(byDtype[name]), { bits: dtype !== "F32" });
      expect(values.subarray(...offsets)).toEqual(viewBytes(data ?? bits));
      expect(shape).toEqual([2, 3]);
      expect((start + offsets[0]) % ((offsets[1] - offsets[0]) / 6)).toBe(0);
    }
  });

  test("assigns each tensor a unique key", async () => {
    const tensors = ["__proto__", "__metadata__", "a", "a"].map((name) => [name, one]);
    const { header } = readSafetensors(await concatChunks(toSafetensors(tensors, { onRenamed })));
    expect(Object.keys(header)).toEqual(["__proto__", "__metadata___2", "a", "a_2"]);
  });

  test("rejects values that do not match the header", async () => {
    const entry = { name: "x", dtype: "int8", shape: [2], read: () => one };
    expect((await captureStreamError(toSafetensors([entry]))).error.message).toMatch(
      "read() returned int8[1]; expected int8[2]",
    );
  });
});

describe.each([toNpz, toSafetensors])("%o", (write) => {
  test("rejects a dtype that it cannot hold before the first byte", async () => {
    const { error, before } = await captureStreamError(
      write({ one, v: { dtype: "variant", data: [{}] } }),
    );
    expect(error.message).toMatch(/"v": .* variant .* onSkipped/);
    expect(before).toBe("");
  });

  test.each([
    [["a", "a"], "a_2"],
    [["a", "\ud800"], write === toNpz ? "_" : "\ufffd"],
  ])("never renames one of %j silently", async (names, newName) => {
    const tensors = names.map((name) => [name, one]);
    const { error, before } = await captureStreamError(write(tensors));
    expect([error.code, error.actual, before]).toEqual(["INVALID_VALUE", names[1], ""]);
    const renames = [];
    await concatChunks(write(tensors, { onRenamed: (...rename) => renames.push(rename) }));
    expect(renames).toEqual([[names[1], newName]]);
  });

  describe("with reused memory", () => {
    const steps = [1, 2, 3];
    const createTensor = (dtype, step) => ({
      dtype,
      shape: step === 2 ? [3, 2] : [2, 3],
      data: new Float32Array(6).fill(step),
    });
    const createSources = (dtype) => {
      const reused = createTensor(dtype, 0);
      const overwrite = (step) => {
        const { shape, data } = createTensor(dtype, step);
        Object.assign(reused.shape, shape);
        reused.data.set(data);
        return reused;
      };
      const pair = [];
      const entry = {
        dtype,
        shape: reused.shape,
        read() {
          return overwrite(this.step);
        },
      };
      return {
        *pairs() {
          for (const step of steps) yield Object.assign(pair, [`t${step}`, overwrite(step)]);
        },
        async *asyncPairs() {
          for (const step of steps) yield [`t${step}`, overwrite(step)];
        },
        *lazyEntries() {
          for (const step of steps) {
            overwrite(step);
            yield Object.assign(entry, { name: `t${step}`, step });
          }
        },
        lazyArray: () =>
          steps.map((step) => {
            const { shape } = createTensor(dtype, step);
            return { name: `t${step}`, dtype, shape, read: () => overwrite(step) };
          }),
      };
    };

    test.each(Object.keys(createSources()))("%s gives the right values", async (source) => {
      for (const dtype of ["float32", "float16"]) {
        const expected = steps.map((step) => [`t${step}`, createTensor(dtype, step)]);
        expect(await concatChunks(write(createSources(dtype)[source]()))).toEqual(
          await concatChunks(write(expected)),
        );
      }
    });
  });

  test("never skips a tensor that cannot be read", async () => {
    const readError = new TensorProtoError("CORRUPT_FILE", "bad checksum");
    const entry = { name: "x", dtype: "int8", shape: [1], read: () => Promise.reject(readError) };
    expect((await captureStreamError(write([entry], { onSkipped() {} }))).error).toBe(readError);
  });

  test.each([undefined, "a", [one], one])("rejects %o", async (tensors) => {
    expect((await captureStreamError(write(tensors))).error.code).toBe("INVALID_ARGUMENT");
  });

  test("writes more than fits in memory", () => {
    async function main(library, name) {
      const shape = [2 ** 23];
      const read = () => (
        globalThis.gc(),
        { dtype: "float32", shape, data: new Float32Array(shape[0]) }
      );
      const tensors = Array.from({ length: 20 }, (_, index) => ({
        name: `w${index}`,
        dtype: "float32",
        shape,
        read,
      }));
      let size = 0;
      for await (const chunk of library[name](tensors)) size += chunk.length;
      return size;
    }
    expect(runCapped(main, write.name, { megabytes: 462 })).toBeGreaterThan(640 * 2 ** 20);
  });
});
