import { fromNpy, toNpy } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { createTensor, encodeNpyFile, getNumpyDtype, samples } from "../support/exports.js";
import { runCapped } from "../support/subprocess.js";
import { concatBytes } from "../support/wire.js";

const formatHeader = (descr, shape, order = "False") =>
  `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape}), }`;

test.each(samples)("$dtype round-trips", (tensor) => {
  expect(fromNpy(toNpy(tensor))).toEqual({ ...tensor, dtype: getNumpyDtype(tensor.dtype) });
});

test.each([[[]], [[0]], [[2, 0, 3]], [[1]]])("the shape %j round-trips", (shape) => {
  for (const element of [1n, ""]) {
    const dtype = element === "" ? "string" : "int64";
    const tensor = createTensor({ dtype, shape, data: shape.includes(0) ? [] : [element] });
    expect(fromNpy(toNpy(tensor))).toEqual(tensor);
  }
});

describe("toNpy", () => {
  test("writes version 1, with the values at a multiple of 64", () => {
    expect(toNpy({ dtype: "float16", data: [1, -2] })).toEqual(
      encodeNpyFile(formatHeader("<f2", "2,").padEnd(117), Uint16Array.of(0x3c00, 0xc000)),
    );
  });

  test("converts a large array in segments", () => {
    const data = new Float32Array(2 ** 24 + 2).fill(2, -3);
    const tensor = { dtype: "float16", shape: [2, data.length / 2], data };
    const file = toNpy(tensor);
    expect(file.length).toBe(128 + 2 * data.length);
    expect([...new Uint16Array(file.buffer).subarray(-4)]).toEqual([0, 0x4000, 0x4000, 0x4000]);
    expect(captureError(() => toNpy({ ...tensor, shape: [3] })).path).toBe("shape");
    expect(captureError(() => toNpy({ dtype: "bool", data })).message).toMatch("data[0]");
  });

  test.each([
    [{ data: ["a", "b\0"] }, "data[1]: the string ends with a zero byte"],
    [{ dtype: "variant", data: [{}] }, "cannot hold a variant"],
    [{ shape: [3], data: Float32Array.of(1, 2) }, "3"],
    [{ dtype: "bool", data: Uint8Array.of(2) }, "2"],
    [{ shape: Array(65).fill(1), data: Int8Array.of(1) }, "NumPy allows 64"],
    [{ data: ["x".repeat(1e5), ...Array(1e5).fill("")] }, "exceeds the size limit"],
  ])("rejects tensor %#", (tensor, reason) => {
    expect(captureError(() => toNpy(tensor)).message).toMatch(reason);
  });
});

describe("fromNpy", () => {
  const columns = [0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11];
  const encodeUtf32 = (text) => Uint32Array.from(text, (character) => character.codePointAt(0));
  const swapBytes = (array) => Buffer.from(array.buffer).swap32();

  test.each([
    [
      "Fortran order",
      formatHeader("|u1", "2, 1, 3, 2", "True"),
      columns,
      { shape: [2, 1, 3, 2], data: Uint8Array.from(columns).sort() },
    ],
    [
      "big-endian integers",
      formatHeader(">i2", "2,"),
      [1, 2, 255, 254],
      { data: Int16Array.of(258, -2) },
    ],
    [
      "big-endian complex numbers",
      formatHeader(">c8", "1,"),
      swapBytes(Float32Array.of(1, 2)),
      { dtype: "complex64", data: [1, 2] },
    ],
    ["bytes", formatHeader("|S3", "2,"), "a\0b\0\0\0", { data: ["a\0b", ""] }],
    ["text", formatHeader("<U2", "2,"), encodeUtf32("😀Āa\0"), { data: ["😀Ā", "a"] }],
    [
      "big-endian text in Fortran order",
      formatHeader(">U1", "2, 2", "True"),
      swapBytes(encodeUtf32("acbĀ")),
      { shape: [2, 2], data: [..."abcĀ"] },
    ],
    ["strings of no width", formatHeader("<U0", "2,"), [], { data: ["", ""] }],
    [
      "a header of Python 2",
      formatHeader("<i1", "1L, 1L"),
      [5],
      { shape: [1, 1], data: Int8Array.of(5) },
    ],
    [
      "a header of another writer",
      '{"shape":(),"fortran_order":False,"descr":"u1"}',
      [5],
      { shape: [], data: Uint8Array.of(5) },
    ],
  ])("reads %s", (_, dictionary, values, tensor) => {
    for (const version of [1, 2, 3]) {
      expect(fromNpy(encodeNpyFile(dictionary, values, version))).toEqual(createTensor(tensor));
    }
  });

  test("reads a view at any offset, and shares no memory with it", () => {
    for (const offset of [0, 1]) {
      const file = concatBytes(Array(offset).fill(0), toNpy({ data: Float64Array.of(1) })).subarray(
        offset,
      );
      const { data } = fromNpy(file);
      file.fill(0);
      expect(data).toEqual(Float64Array.of(1));
    }
  });

  test.each([
    [concatBytes("1,2,3\n"), "UNSUPPORTED_FILE", "not a .npy file"],
    [concatBytes("PK\x03\x04"), "UNSUPPORTED_FILE", ".npz"],
    [encodeNpyFile(formatHeader("<f4", "0,"), [], 4), "UNSUPPORTED_FILE", "version 4.0"],
    [encodeNpyFile(formatHeader("|O", "1,")), "UNSUPPORTED_FILE", "pickle"],
    [encodeNpyFile(formatHeader("<V2", "1,")), "UNSUPPORTED_FILE", "bfloat16"],
    [encodeNpyFile(formatHeader("<M8[s]", "1,")), "UNSUPPORTED_FILE", "dates"],
    [encodeNpyFile(formatHeader("<f16", "1,")), "UNSUPPORTED_FILE", "<f16"],
    [encodeNpyFile(formatHeader("", "1,")), "UNSUPPORTED_FILE", "''"],
    [encodeNpyFile("{'descr': [('a', '<f4')]}"), "UNSUPPORTED_FILE", "structured"],
    [encodeNpyFile("{'descr': '<f4'}"), "CORRUPT_FILE", "lacks"],
    [encodeNpyFile(formatHeader("<f4", "-1,")), "CORRUPT_FILE", "a size"],
    [encodeNpyFile(formatHeader("<f4", "0,", "0")), "CORRUPT_FILE", "True or False"],
    [encodeNpyFile(formatHeader("|u1", "1,"), [1, 2]), "CORRUPT_FILE", "1 byte after uint8[1]"],
    [
      encodeNpyFile(formatHeader("<f8", "1000000, 1000000")),
      "TRUNCATED",
      "float64[1000000,1000000]",
    ],
    [encodeNpyFile(formatHeader("<U1", "1,"), Uint32Array.of(0xd800)), "INVALID_UTF8", "string 0"],
    [encodeNpyFile(" ".repeat(70_000), [], 2), "LIMIT_EXCEEDED", "header"],
  ])("rejects file %#", (file, code, reason) => {
    expect(captureError(() => fromNpy(file))).toMatchObject({
      code,
      message: expect.stringContaining(reason),
    });
  });

  test("reports truncation at every length", () => {
    const file = toNpy(samples[0]);
    for (let size = 0; size < file.length; size++) {
      expect(captureError(() => fromNpy(file.subarray(0, size))).code).toBe("TRUNCATED");
    }
  });

  test("returns a tensor or a TensorProtoError for every single-byte change", () => {
    const file = encodeNpyFile(formatHeader(">U1", "2, 2", "True"), swapBytes(encodeUtf32("abcd")));
    const outcomes = new Set();
    for (let at = 0; at < file.length; at++) {
      for (const byte of concatBytes("\0'(),09:S{}", [0xff])) {
        try {
          outcomes.add(fromNpy(file.with(at, byte)).dtype);
        } catch (error) {
          outcomes.add(error.name);
        }
      }
    }
    expect(outcomes).toEqual(new Set(["string", "TensorProtoError"]));
  });

  test("rejects a tensor over the limit before allocating it", () => {
    const file = [...encodeNpyFile(formatHeader("|S0", "1000000000000,"))];
    const read = ({ fromNpy }, bytes) => {
      try {
        return fromNpy(Uint8Array.from(bytes));
      } catch (error) {
        return error.code;
      }
    };
    expect(runCapped(read, file)).toBe("LIMIT_EXCEEDED");
    expect(captureError(() => fromNpy(toNpy(samples[0]), { maxTensorBytes: 8 })).code).toBe(
      "LIMIT_EXCEEDED",
    );
  });
});
