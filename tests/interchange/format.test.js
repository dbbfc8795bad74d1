import * as fc from "fast-check";
import { escapeText, formatElement, formatNumber, tensorStatistics } from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { createAllValuesTensor, createTensor, samples, smallFloats } from "../support/exports.js";

function printed(dtype, data) {
  const tensor = createTensor({ dtype, data });
  return Array.from({ length: tensor.shape[0] }, (_, i) => formatElement(tensor, i));
}

const parse = (text) => Number(text.replace("inf", "Infinity"));

describe("formatElement", () => {
  test.each([
    ["float32", [0.1, 1 / 3, -0, 1e-45, 3.4028235e38], "0.1 0.33333334 -0 1e-45 3.4028235e+38"],
    ["float64", [0.1, 1 / 3, NaN, -Infinity, 5e-324], "0.1 0.3333333333333333 nan -inf 5e-324"],
    ["float16", [0.1, 65504, 1 / 3, 6e-8], "0.1 65504 0.3333 6e-08"],
    ["bfloat16", [0.1, 3.14159, 1e30], "0.1 3.14 1e+30"],
    ["float8_e4m3fn", [448, 0.3], "448 0.3"],
    ["float4_e2m1fn", [1.5, 0.5, 6], "1.5 0.5 6"],
    ["int64", [-(2n ** 63n), 2n ** 53n + 1n], "-9223372036854775808 9007199254740993"],
    ["uint64", [2n ** 64n - 1n], "18446744073709551615"],
    ["int4", [-8, 7], "-8 7"],
    ["quint16", [65535], "65535"],
    ["bool", [true, false], "true false"],
    ["complex64", [0.1, -2, NaN, Infinity], "0.1-2j nan+infj"],
    ["complex128", [1 / 3, 0], "0.3333333333333333+0j"],
    ["string", ["é\n", Uint8Array.of(0xff, 65)], "é\\n \\xffA"],
    ["variant", [{ typeName: "list\x1b" }], "<variant list\\x1b>"],
    ["resource", [{ name: "table" }], "<resource table>"],
  ])("prints %s", (dtype, data, expected) => {
    expect(printed(dtype, data).join(" ")).toBe(expected);
  });

  test.each(smallFloats)("prints each %s so that it round-trips", (dtype) => {
    const { data } = createAllValuesTensor(dtype);
    const readBack = createTensor({ dtype, data: printed(dtype, data).map(parse) }).data;
    expect(readBack.filter((value, i) => !Object.is(value, data[i]))).toHaveLength(0);
  });

  test("prints a float32 with the fewest digits", async () => {
    const property = fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), (value) => {
      const text = formatNumber(value, "float32");
      expect(Math.fround(parse(text))).toBe(value);
      const digits = text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "").length;
      if (digits > 1) expect(Math.fround(value.toPrecision(digits - 1))).not.toBe(value);
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([-1, 2, 0.5, NaN])("rejects the index %d", (index) => {
    const tensor = createTensor({ dtype: "complex64", data: [1, 2, 3, 4] });
    expect(captureError(() => formatElement(tensor, index)).code).toBe("INVALID_ARGUMENT");
  });

  test("reads strings that came from a worker", () => {
    expect(formatElement(structuredClone(createTensor({ data: ["a", "b"] })), 1)).toBe("b");
  });

  test.each([
    null,
    { dtype: "float64", shape: [1], data: Float32Array.of(1) },
    { dtype: "float16", shape: [1], bits: Uint16Array.of(1) },
    { dtype: "float", shape: [1], data: [1] },
  ])("rejects %o, which is not a decoded tensor", (tensor) => {
    expect(captureError(() => formatElement(tensor, 0)).code).toBe("INVALID_ARGUMENT");
    expect(captureError(() => tensorStatistics(tensor)).code).toBe("INVALID_ARGUMENT");
  });
});

describe("formatNumber", () => {
  test.each(samples.filter(({ dtype }) => !/string|complex/.test(dtype)))(
    "agrees with formatElement on $dtype",
    (tensor) => {
      tensor.data.forEach((value, i) => {
        expect(formatNumber(value, tensor.dtype)).toBe(formatElement(tensor, i));
      });
    },
  );

  test("prints a value that its dtype cannot hold, such as a mean", () => {
    expect(formatNumber(2.5, "int8")).toBe("2.5");
    expect(formatNumber(0.25, "bool")).toBe("0.25");
    expect(formatNumber(1e6 + 0.5, "float16")).toBe("1000000.5");
    expect(formatNumber(0.123456, "float8_e5m2")).toBe("0.123456");
  });

  test("rejects an invalid dtype", () => {
    expect(captureError(() => formatNumber(1, "DT_FLOAT")).code).toBe("INVALID_ARGUMENT");
  });
});

describe("escapeText", () => {
  test("escapes every terminal control character", () => {
    expect(escapeText("a\x1b[2J\x07\x7f\x9b\u202e\u2028\r\n\t\\n😀\ud800")).toBe(
      "a\\x1b[2J\\x07\\x7f\\u009b\\u202e\\u2028\\r\\n\\t\\\\n😀\\ud800",
    );
  });

  test("truncates long text at a character boundary", () => {
    expect(escapeText("abc", { maxLength: 3 })).toBe("abc");
    expect(escapeText("ab😀", { maxLength: 3 })).toBe("ab…");
    expect(escapeText(Buffer.from("☃".repeat(100)), { maxLength: 3 })).toBe("☃☃☃…");
    expect(escapeText(new Uint8Array(100).fill(0xff), { maxLength: 8 })).toBe("\\xff\\xff…");
  });
});
