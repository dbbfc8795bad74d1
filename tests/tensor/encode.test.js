import { decodeTensor, dtypes, encodeTensor, TensorProto, toTensorProto } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { concatBytes, encodeDelimited, encodePacked, encodeTensorHeader } from "../support/wire.js";

const roundTrip = (tensor, options) => decodeTensor(encodeTensor(tensor, options));

describe("encodeTensor", () => {
  test("takes the dtype and the shape from the data", () => {
    expect(encodeTensor({ data: Int16Array.of(1, 2) })).toEqual(
      concatBytes(encodeTensorHeader(5, [2]), encodeDelimited(4, [1, 0, 2, 0])),
    );
    expect(encodeTensor({ data: ["é"] })).toEqual(
      concatBytes(encodeTensorHeader(7, [1]), encodeDelimited(8, "é")),
    );
    expect(roundTrip({ dtype: "complex64", data: [1, 2, 3, 4] }).shape).toEqual([2]);
  });

  test.each([
    ["int64", [1, -2n, 2n ** 62n], BigInt64Array.of(1n, -2n, 2n ** 62n)],
    ["int64", Int32Array.of(-1, 7), BigInt64Array.of(-1n, 7n)],
    ["uint64", BigInt64Array.of(5n), BigUint64Array.of(5n)],
    ["int32", BigInt64Array.of(-5n), Int32Array.of(-5)],
    ["uint32", [2 ** 32 - 1], Uint32Array.of(2 ** 32 - 1)],
    ["float32", Uint8ClampedArray.of(255), Float32Array.of(255)],
    ["float64", Float32Array.of(0.1), Float64Array.of(Math.fround(0.1))],
    ["bool", [true, false, 1], Uint8Array.of(1, 0, 1)],
    ["float16", Float16Array.of(1.5, -65504), Float32Array.of(1.5, -65504)],
    ["bfloat16", Float16Array.of(1.5), Float32Array.of(1.5)],
    ["int16", Float16Array.of(-3), Int16Array.of(-3)],
    ["float32", [Infinity, NaN, 3.4028235e38], Float32Array.of(Infinity, NaN, 3.4028235e38)],
    ["int4", [-8, 7], Int8Array.of(-8, 7)],
  ])("converts to %s: %#", (dtype, data, expected) => {
    expect(roundTrip({ dtype, data }).data).toEqual(expected);
  });

  test("converts long arrays", () => {
    const data = Array.from({ length: 10_001 }, (_, i) => (i % 256) - 128);
    expect(roundTrip({ dtype: "int8", data }).data).toEqual(Int8Array.from(data));
    expect(encodeTensor({ dtype: "int8", data }, { typedFields: true })).toEqual(
      concatBytes(encodeTensorHeader(6, [10_001]), encodePacked(7, data)),
    );
  });

  test.each([
    [{ shape: [2, 2], data: new Float32Array(3) }, undefined, /takes 4 values, but was given 3/],
    [{ dtype: "complex64", data: [1, 2, 3] }, undefined, /real and imaginary/],
    [{ shape: [-1], data: new Float32Array(3) }, undefined, /negative dimension/],
    [{ shape: [1.5], data: new Float32Array(3) }, "shape[0]", /integer/],
    [{ dtype: "int32", data: [1, 2.5] }, "data[1]", /2.5 is not an integer/],
    [{ dtype: "int32", data: [NaN] }, "data[0]", /not an integer/],
    [{ dtype: "uint8", data: Int32Array.of(256) }, "data[0]", /256 is out of range for uint8/],
    [{ dtype: "uint4", data: Uint8Array.of(16) }, "data[0]", /out of range for uint4/],
    [{ dtype: "bool", data: Uint8Array.of(2) }, "data[0]", /out of range for bool/],
    [{ dtype: "uint64", data: BigInt64Array.of(-1n) }, "data[0]", /-1 is out of range/],
    [{ dtype: "int64", data: Float64Array.of(2 ** 60) }, "data[0]", /use a 64-bit integer/],
    [{ dtype: "float32", data: [[1], [2, 3]] }, "data[1]", /expected 1 items, but got 2/],
    [{ dtype: "float32", data: ["1"] }, "data[0]", /expected a number/],
    [{ dtype: "string", data: [1] }, "data[0]", /expected/],
    [{ dtype: "float4_e2m1fn", data: [NaN] }, "data[0]", /has no NaN/],
    [{ dtype: "float16", data: Uint16Array.of(0x3c00) }, "data", /as bits/],
    [{ dtype: "float16", bits: [0x1_0000] }, "bits[0]", /out of range/],
    [{ dtype: "float32", bits: [1] }, "bits", /takes data/],
    [{ dtype: "flaot32", data: [1] }, "dtype", /did you mean float32/],
    [{ data: [1] }, "dtype", /does not imply a dtype/],
    [{ data: new Float32Array(1), shaep: [] }, "shaep", /did you mean shape/],
  ])("rejects %#: $2", (tensor, path, reason) => {
    const error = captureError(() => encodeTensor(tensor));
    expect(error.message).toMatch(reason);
    expect(error.path).toBe(path);
  });
});

test("toTensorProto gives a complete message that owns its memory", () => {
  const data = new Uint8Array(5000).fill(3);
  const proto = toTensorProto({ shape: [50, 100], data });
  data.fill(0);
  expect(proto).toMatchObject({
    dtype: "DT_UINT8",
    tensorShape: { dim: [{ size: 50n }, { size: 100n }] },
  });
  expect(proto.tensorContent).toEqual(new Uint8Array(5000).fill(3));
});

describe.each(dtypes.filter((dtype) => /float(16|8_|4_)/.test(dtype)))("%s", (dtype) => {
  const codeCount = 2 ** Number(/float(\d+)/.exec(dtype)[1]);
  const positiveCodes = Array.from({ length: codeCount / 2 }, (_, code) => code);
  const values = roundTrip({ dtype, bits: positiveCodes }).data.filter(Number.isFinite);
  const encodeToCodes = (data) => [
    ...decodeTensor(encodeTensor({ dtype, data }), { bits: true }).bits,
  ];

  test("rounds to nearest, ties to even, and only once from a double", () => {
    const lower = positiveCodes.slice(0, values.length - 1);
    const ties = lower.map((code) => (values[code] + values[code + 1]) / 2);
    expect(encodeToCodes(values)).toEqual([...values.keys()]);
    expect(encodeToCodes(ties)).toEqual(lower.map((code) => code + (code % 2)));
    expect(encodeToCodes(ties.map((tie) => tie * (1 - 2 ** -50)))).toEqual(lower);
    expect(encodeToCodes(ties.map((tie) => tie * (1 + 2 ** -50)))).toEqual(
      lower.map((code) => code + 1),
    );
  });

  test("rejects exactly the values that round above the finite range", () => {
    const [previous, max] = values.slice(-2);
    const tie = max + (max - previous) / 2;
    // A tie rounds to the even code, and the code of `max` is `values.length - 1`.
    const firstOverflow = values.length % 2 === 0 ? tie : tie * (1 + 2 ** -50);
    expect(roundTrip({ dtype, data: [firstOverflow * (1 - 2 ** -50)] }).data[0]).toBe(max);
    for (const value of [firstOverflow, -firstOverflow, 1e300]) {
      expect(captureError(() => encodeTensor({ dtype, data: [1, value] }))).toMatchObject({
        code: "INVALID_VALUE",
        path: "data[1]",
        hint: "allowOverflow",
      });
    }
  });

  test("takes an infinity only if it has one", () => {
    const tensor = { dtype, data: [-Infinity] };
    if (dtype.includes("fn")) expect(() => encodeTensor(tensor)).toThrow("out of range");
    else expect(roundTrip(tensor).data[0]).toBe(-Infinity);
  });

  test("with allowOverflow, overflows as TensorFlow's casts do", () => {
    const withoutInfinity = dtype.startsWith("float4") ? -6 : NaN;
    const expected = dtype.includes("fn") ? withoutInfinity : -Infinity;
    expect(roundTrip({ dtype, data: [-1e300] }, { allowOverflow: true }).data[0]).toBe(expected);
  });
});

test("the limit on a message counts values as they are written, not as they are passed", () => {
  const options = { maxMessageBytes: 3000 };
  for (const data of [Array(2000).fill(1), new Float64Array(2000), new Int32Array(2000)]) {
    expect(encodeTensor({ dtype: "uint8", data }, options).length).toBeLessThan(3000);
    expect(captureError(() => encodeTensor({ dtype: "int32", data }, options)).code).toBe(
      "LIMIT_EXCEEDED",
    );
  }
});

test.each([
  [{ dtype: "string", data: Uint8Array.of(0x89, 0x50) }, /pass \[bytes\]/],
  [{ dtype: "float32", data: 1 }, /a scalar is \[value\]/],
  [{ data: { bytes: "ab", offsets: [0, 2] } }, /expected an array/],
])("data that is not a list of elements is rejected: %j", (tensor, reason) => {
  expect(captureError(() => encodeTensor(tensor)).reason).toMatch(reason);
});

describe.each(Object.entries({ encodeTensor, toTensorProto }))("%s", (_, writeTensor) => {
  test.each([
    ["float32", [1e40], 0],
    ["float32", [10n ** 40n], 0],
    ["float32", Float64Array.of(Infinity, -1e40), 1],
    ["float32", new Float64Array(5000).with(4321, 1e40), 4321],
    ["float64", [10n ** 400n], 0],
    ["complex64", [1, 1e40], 1],
    ["float16", Float32Array.of(65520), 0],
    ["float16", Int32Array.of(1, 70_000), 1],
    ["float16", BigInt64Array.of(-70_000n), 0],
    ["bfloat16", Float32Array.of(3.4e38), 0],
    ["float8_e4m3fn", Float16Array.of(500), 0],
    ["float4_e2m1fn", Int8Array.of(7), 0],
  ])("rejects an overflow of %s unless it is allowed: %#", (dtype, data, index) => {
    for (const typedFields of [false, true]) {
      const error = captureError(() => writeTensor({ dtype, data }, { typedFields }));
      expect([error.code, error.path]).toEqual(["INVALID_VALUE", `data[${index}]`]);
    }
    const value = decodeTensor(writeTensor({ dtype, data }, { allowOverflow: true })).data[index];
    expect([Infinity, NaN, 6]).toContainEqual(Math.abs(value));
  });

  const encodedFloats = Buffer.from(Float32Array.of(1, 2).buffer);
  test.each([
    { dtype: "float32", data: encodedFloats },
    { dtype: "float32", data: encodedFloats, shape: [2] },
    { dtype: "float32", data: encodedFloats, shape: [8] },
    { dtype: "float32", data: new Uint8Array(encodedFloats) },
    { dtype: "int64", data: new Uint8Array(encodedFloats), shape: [] },
    { dtype: "float16", bits: encodedFloats },
  ])("rejects bytes that may be encoded values: %#", (tensor) => {
    expect(captureError(() => writeTensor(tensor)).reason).toMatch(/byte array is ambiguous/);
  });

  test("takes bytes as values where they can be nothing else", () => {
    const pixels = { dtype: "float32", shape: [1, 2], data: Uint8Array.of(0, 255) };
    expect(decodeTensor(writeTensor(pixels)).data).toEqual(Float32Array.of(0, 255));
    const labels = { dtype: "int8", data: Buffer.of(1, 2) };
    expect(decodeTensor(writeTensor(labels)).data).toEqual(Int8Array.of(1, 2));
  });
});

test("a Buffer is not a repeated numeric field", () => {
  const error = captureError(() => TensorProto.encode({ floatVal: Buffer.alloc(4) }));
  expect([error.path, error.reason]).toEqual(["floatVal", expect.stringContaining("Float32Array")]);
});

test.each([
  [[[1, 2.5]], { dtype: "float32", shape: [1, 2], data: [1, 2.5] }],
  [[[2n ** 60n]], { dtype: "int64", shape: [1, 1], data: [2n ** 60n] }],
  [[true, false], { dtype: "bool", data: [1, 0] }],
  [[["a"], ["b"]], { dtype: "string", shape: [2, 1], data: ["a", "b"] }],
  [[Int16Array.of(1, 2)], { dtype: "int16", shape: [1, 2], data: [1, 2] }],
])("an array is a tensor (%#)", (values, expected) => {
  expect(encodeTensor(values)).toEqual(encodeTensor(expected));
});

test("an array needs a dtype if float32 would round one of its integers", () => {
  expect(() => encodeTensor([[1, 2 ** 24 + 1]])).toThrow(/16777217 exactly/);
});
