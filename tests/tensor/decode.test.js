import * as fc from "fast-check";
import { decodeTensor, encodeTensor, TensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { viewBytes } from "../support/data.js";
import { captureError } from "../support/errors.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodePacked,
  encodeTensorHeader,
} from "../support/wire.js";

describe("long runs of varints", () => {
  test("in a tensor inside a variant", () => {
    const values = Int32Array.from({ length: 200 }, (_, i) => 1000 + i);
    const inner = concatBytes(encodeTensorHeader(3, [200]), encodePacked(7, values));
    const { data } = decodeTensor(
      concatBytes(encodeTensorHeader(21, []), encodeDelimited(15, encodeDelimited(3, inner))),
    );
    expect(data[0].tensors[0].intVal).toEqual(values);
  });

  const kinds = [
    ["int64", 9, 10, BigInt64Array],
    ["uint64", 23, 17, BigUint64Array],
    ["int32", 3, 7, Int32Array],
    ["uint32", 22, 16, Uint32Array],
    ["int16", 5, 7, Int16Array],
    ["uint8", 4, 7, Uint8Array],
  ];
  test.each(kinds)("of %s, in every mix of sizes", async (_, dtype, field, array) => {
    const sizes = fc.array(fc.integer({ min: 0, max: 64 }), { minLength: 1, maxLength: 5 });
    const property = fc.property(sizes, fc.nat(30_000), (bits, length) => {
      const data = array.from({ length }, (_, i) => {
        const noise = BigInt.asUintN(64, BigInt(i + 1) * 0x9e37_79b9_7f4a_7c15n);
        const value = noise >> BigInt(64 - bits[Number(noise >> 20n) % bits.length]);
        return array.BYTES_PER_ELEMENT === 8 ? value : Number(BigInt.asIntN(32, value));
      });
      const tensor = decodeTensor(
        concatBytes(encodeTensorHeader(dtype, [length]), encodePacked(field, data)),
      );
      return viewBytes(tensor.data).equals(viewBytes(data));
    });
    await fc.assert(property, { seed: 2, numRuns: 20 });
  });

  const ones = Array(70_000).fill(1);
  test.each([
    [[70_001], encodePacked(7, [...ones, 256]), /256, at index 70000, is out of range for uint8/],
    [[500], encodePacked(7, ones), /70000 values for the 500 elements/],
    [[70_001], encodeDelimited(7, ones, [0x80]), /end inside a varint/],
    [
      [80_000],
      encodeDelimited(7, ones, Array(11).fill(0x80), ones.slice(0, 999)),
      /varint too long/,
    ],
  ])("are checked to their end: %#", (shape, values, reason) => {
    expect(
      captureError(() => decodeTensor(concatBytes(encodeTensorHeader(4, shape), values))).message,
    ).toMatch(reason);
  });

  test("are filled out with their last value", () => {
    const { data } = decodeTensor(
      concatBytes(encodeTensorHeader(5, [200_000]), encodePacked(7, [...ones, -7])),
    );
    expect([data[69_999], data[70_000], data[199_999]]).toEqual([1, -7, -7]);
  });
});

describe("the result", () => {
  const createPaddedTensor = (padding) => {
    const bytes = concatBytes(
      Array(padding).fill(0),
      encodeTensorHeader(1, [2]),
      encodeDelimited(4, Float32Array.of(1, 2)),
    );
    return bytes.subarray(padding);
  };

  test("owns its memory", () => {
    const bytes = createPaddedTensor(2);
    const { data } = decodeTensor(bytes);
    bytes.fill(0);
    expect(data).toEqual(Float32Array.of(1, 2));
    expect(data.buffer.byteLength).toBe(8);
  });

  test("is a view on request, where alignment permits", () => {
    const isView = [0, 1, 2, 3].map(createPaddedTensor).map((bytes) => {
      const { data } = decodeTensor(bytes, { copy: false });
      expect(data).toEqual(Float32Array.of(1, 2));
      return data.buffer === bytes.buffer;
    });
    expect(isView).toEqual([false, false, true, false]);
  });

  test("shares nothing with a message that it came from", () => {
    const message = TensorProto.create({ dtype: "DT_FLOAT", floatVal: [1] });
    expect(decodeTensor(message).data.buffer).not.toBe(message.floatVal.buffer);
  });

  test("has a message of its own for each filled element", () => {
    const { data } = decodeTensor(
      concatBytes(encodeTensorHeader(20, [2]), encodeDelimited(14, encodeDelimited(3, "v"))),
    );
    data[0].name = "changed";
    expect(data[1].name).toBe("v");
  });
});

describe("dtypes that are newer than the reference cases", () => {
  test.each([
    ["int2", 31, encodeDelimited(4, [0, 1, 2, 3]), Int8Array.of(0, 1, -2, -1)],
    ["int2", 31, encodePacked(7, [1, -2]), Int8Array.of(1, -2, -2, -2)],
    ["uint2", 32, encodePacked(7, [0, 1, 2, 3]), Uint8Array.of(0, 1, 2, 3)],
    ["float4_e2m1fn", 33, encodeDelimited(18, [1, 7, 8, 13]), Float32Array.of(0.5, 6, -0, -3)],
    ["float32", 101, encodeFloat(5, 2), Float32Array.of(2, 2, 2, 2)],
  ])("%s as %i", (dtype, number, values, data) => {
    expect(decodeTensor(concatBytes(encodeTensorHeader(number, [4]), values))).toEqual({
      dtype,
      shape: [4],
      data,
    });
  });
});

test("an empty tensor may have a fill value, as tf.zeros([0]) does", () => {
  expect(
    decodeTensor(concatBytes(encodeTensorHeader(1, [0, 3]), encodeFloat(5, 1))).data,
  ).toHaveLength(0);
});

describe("strings", () => {
  const { data } = decodeTensor(encodeTensor({ data: ["a", "", "\uFEFFé🙂", "z".repeat(99_999)] }));

  test("come as bytes or as text", () => {
    expect([data.length, data.at(0), data.at(-3), data.at(4)]).toEqual([
      4,
      concatBytes("a"),
      concatBytes(),
      undefined,
    ]);
    expect(data.toStrings()).toEqual(["a", "", "\uFEFFé🙂", "z".repeat(99_999)]);
  });

  test.each([
    [[concatBytes("ok"), Uint8Array.of(0xff)], "data[1]"],
    [[Uint8Array.of(0xc3), Uint8Array.of(0xa9)], "data[0]"],
  ])("that are not UTF-8 are not returned as text: %#", (elements, path) => {
    const { data } = decodeTensor(encodeTensor({ data: elements }));
    expect(captureError(() => data.toStrings())).toMatchObject({ code: "INVALID_UTF8", path });
  });

  test("can be encoded after structuredClone", () => {
    expect(encodeTensor({ data: structuredClone(data) })).toEqual(encodeTensor({ data }));
  });
});

test("a message's strings are read from their own arrays, whatever their sizes", async () => {
  const sizes = fc.array(fc.constantFrom(0, 5, 1023, 1024, 1500, 2047, 2048, 40_000));
  const property = fc.property(sizes, (elementSizes) => {
    const stringVal = elementSizes.map((size, i) => new Uint8Array(size).fill(i + 1));
    const tensorShape = { dim: [{ size: elementSizes.length }] };
    const { data } = decodeTensor({ dtype: "DT_STRING", tensorShape, stringVal });
    expect(data.length).toBe(elementSizes.length);
    expect(viewBytes(data.bytes).equals(Buffer.concat(stringVal))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a getter's own { copy: false } does not reach the call around it", () => {
  const tensorContent = new Uint8Array(4000);
  const { data } = decodeTensor({
    dtype: "DT_UINT8",
    tensorContent,
    get tensorShape() {
      const { shape } = decodeTensor(encodeTensor({ data: tensorContent }), { copy: false });
      return { dim: shape.map((size) => ({ size })) };
    },
  });
  expect(data.buffer).not.toBe(tensorContent.buffer);
});
