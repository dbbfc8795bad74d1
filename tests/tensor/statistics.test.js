import * as fc from "fast-check";
import { tensorStatistics } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { createTensor } from "../support/exports.js";

const computeStatistics = (dtype, data, options) =>
  tensorStatistics(createTensor({ dtype, data }), options);

test("counts what is not finite, and describes the rest", () => {
  const data = [0, NaN, 4, Infinity, -Infinity, -Infinity, 1, 3];
  expect(computeStatistics("float32", data, { bins: 2 })).toEqual({
    count: 8,
    nanCount: 1,
    positiveInfinityCount: 1,
    negativeInfinityCount: 2,
    zeroCount: 1,
    minimum: 0,
    maximum: 4,
    mean: 2,
    standardDeviation: Math.sqrt(2.5),
    histogram: { edges: Float64Array.of(0, 2, 4), counts: Float64Array.of(2, 2) },
  });
});

test.each([[[]], [[NaN, Infinity]]])("%o has no range", (data) => {
  const { minimum, maximum, mean, histogram } = computeStatistics("float32", data);
  expect([minimum, maximum, mean]).toEqual([undefined, undefined, undefined]);
  expect(histogram.counts).toHaveLength(0);
});

test("the range of 64-bit integers is exact", () => {
  const [minimum, maximum] = [2n ** 64n - 3n, 2n ** 64n - 1n];
  expect(computeStatistics("uint64", [maximum, minimum])).toMatchObject({ minimum, maximum });
});

test.each([
  ["int64", [-(2n ** 40n) - 5n, -1n, 2n ** 31n + 6n]],
  ["uint64", [2n ** 31n, 2n ** 63n]],
])("%s values count with both halves and their sign", (dtype, data) => {
  const mean = data.reduce((sum, value) => sum + Number(value), 0) / data.length;
  expect(computeStatistics(dtype, data)).toMatchObject({
    minimum: data[0],
    maximum: data.at(-1),
    mean,
  });
});

test("integers get bins with integer edges", () => {
  expect(computeStatistics("bool", [1, 0, 1]).histogram).toEqual({
    edges: Float64Array.of(0, 1, 2),
    counts: Float64Array.of(1, 2),
  });
  const bytes = Array.from({ length: 25_600 }, (_, i) => i % 256);
  expect([...computeStatistics("uint8", bytes).histogram.counts]).toEqual(Array(32).fill(800));
});

test("complex numbers count by magnitude", () => {
  expect(computeStatistics("complex64", [3, -4, 0, 1])).toMatchObject({
    count: 2,
    maximum: 5,
    mean: 3,
  });
});

test("the mean of the largest doubles is finite", () => {
  const max = Number.MAX_VALUE;
  expect(computeStatistics("float64", [max, max, -max, max]).mean).toBe(max / 2);
});

test("each value is counted in the bin whose edges hold it", async () => {
  const doubles = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1 });
  const property = fc.property(doubles, fc.integer({ min: 1, max: 40 }), (data, bins) => {
    const { edges, counts } = computeStatistics("float64", data, { bins }).histogram;
    const isInBin = (bin, value) =>
      value >= edges[bin] &&
      (bin === counts.length - 1 ? value <= edges[bin + 1] : value < edges[bin + 1]);
    expect(counts).toEqual(
      counts.map((_, bin) => data.filter((value) => isInBin(bin, value)).length),
    );
    expect(counts.reduce((a, b) => a + b)).toBe(data.length);
    expect(counts.length).toBeLessThanOrEqual(bins);
  });
  const examples = [
    [[5e-324, 1.5e-323], 7],
    [[1, 1 + 2 ** -52], 32],
    [[7, 7], 3],
  ];
  await fc.assert(property, { seed: 1, numRuns: 500, examples });
});

test("rejects strings, and an invalid bin count", () => {
  expect(captureError(() => computeStatistics("string", ["a"])).code).toBe("INVALID_ARGUMENT");
  expect(captureError(() => computeStatistics("int8", [1], { bins: 0 })).message).toMatch(
    "bins must be",
  );
});

test.each([
  ["float64", 1e9, 1],
  ["float64", 0, 1e300],
  ["float32", 1000, 1],
  ["int16", -20_000, 1],
  ["uint32", 4e9, 1],
])("the deviation of %s near %d, in steps of %d, has no cancellation", (dtype, offset, step) => {
  const count = 5001;
  const data = Array.from({ length: count }, (_, i) => offset + step * i);
  const { mean, standardDeviation } = computeStatistics(dtype, data);
  expect(mean / step).toBeCloseTo(offset + (count - 1) / 2, 6);
  expect(standardDeviation / step).toBeCloseTo(Math.sqrt((count ** 2 - 1) / 12), 6);
});

test.each([
  ["int32", (i) => (i * 7919) % 1001],
  ["float32", (i) => Math.sin(i)],
  ["uint8", (i) => i % 251],
  ["int32", (i) => (i % 97) * 2 ** (i % 24)],
  ["float32", (i) => (i % 65) / 10],
  ["float32", (i) => 1e7 + (i % 9)],
  ["float32", (i) => Math.sin(i) * 3e38],
  ["float32", (i) => (i % 100) * 1e-44],
  ["float32", (i) => (i === 2000 ? NaN : Math.max(0, Math.sin(i)))],
  ["float64", (i) => (i % 65) / 10],
  ["float64", (i) => 1e15 + (i % 1000) / 8],
  ["float32", (i) => (i % 2500 === 0 ? -Infinity : Math.cos(i))],
])("the histogram of several blocks of %s is exact (%#)", (dtype, getValue) => {
  const tensor = createTensor({ dtype, data: Array.from({ length: 9003 }, (_, i) => getValue(i)) });
  for (const bins of [2, 32, 100]) {
    const { histogram, zeroCount } = tensorStatistics(tensor, { bins });
    const lowerEdges = histogram.edges.subarray(0, -1);
    const expected = new Float64Array(lowerEdges.length);
    for (const value of tensor.data.filter(Number.isFinite)) {
      expected[lowerEdges.findLastIndex((edge) => edge <= value)]++;
    }
    expect(histogram.counts).toEqual(expected);
    expect(zeroCount).toBe(tensor.data.filter((value) => value === 0).length);
  }
});
