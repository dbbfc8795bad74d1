import { compareStatistics } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import {
  createRows,
  createUniformSampler,
  encodeSequences,
  floats,
  int64s,
  summarizeFile,
  summarizeRows,
} from "./support.js";

/** Returns the statistics of `count` rows. `createRow` gets a function that draws from 0 up to 1. */
function summarizeSample(seed, count, createRow) {
  const draw = createUniformSampler(seed, 20 * count);
  return summarizeRows(createRows(count, () => createRow(draw)));
}

const listKinds = (differences) =>
  differences.map(({ feature, kind, statistic }) => `${feature} ${statistic ?? kind}`);

test("missing features, changed types and changed shapes are reported, however few the records", async () => {
  const [a, b] = await Promise.all(
    [
      { label: int64s(1), old: "x", size: floats(1, 2), same: "x" },
      { label: "1", new: floats(0), size: floats(1, 2, 1), same: "x" },
    ].map((row) => summarizeRows([row, row])),
  );
  expect(compareStatistics(a, b)).toEqual([
    { feature: "label", kind: "type", description: "type int64 -> string" },
    {
      feature: "new",
      kind: "added",
      description: "missing from the first dataset; float32 in 2 of 2 records of the second",
    },
    {
      feature: "old",
      kind: "removed",
      description: "missing from the second dataset; string in 2 of 2 records of the first",
    },
    { feature: "size", kind: "shape", description: "shape [2] -> [3]" },
  ]);
});

test("each kind of shift is found, and only in its own feature", async () => {
  const createRow = (shift) => (draw) => ({
    category: `c${Math.floor(50 * draw() + 25 * shift)}`,
    constant: int64s(3),
    id: `${draw()}`.slice(0, 14).padEnd(14 + 4 * shift),
    ...(draw() > 0.2 * shift && { optional: int64s(1) }),
    ratio: floats(draw() < 0.15 * shift ? NaN : 1),
    score: floats(draw() + 0.2 * shift),
    stable: floats(draw()),
    tokens: new BigInt64Array(Math.floor(5 * draw()) + 2 * shift),
  });
  const [a, b] = await Promise.all(
    [0, 1].map((shift) => summarizeSample(shift, 1000, createRow(shift))),
  );
  const differences = compareStatistics(a, b);
  expect(listKinds(differences)).toEqual([
    "category values",
    "id lengths",
    "optional missingRate",
    "ratio nanRate",
    "score values",
    "tokens valueCounts",
  ]);
  expect(differences[4].distance).toBeCloseTo(0.2, 1);
  expect(listKinds(compareStatistics(a, b, { threshold: 0.9 }))).toEqual(["id lengths"]);
  expect(captureError(() => compareStatistics(a, b, { threshold: 2 })).code).toBe(
    "INVALID_ARGUMENT",
  );
});

test("a feature list is compared by its steps", async () => {
  const summarizeSteps = (stepCount) =>
    summarizeFile(
      encodeSequences(
        createRows(50, () => ({ featureLists: { x: createRows(stepCount, () => floats(1)) } })),
      ),
    );
  expect(listKinds(compareStatistics(await summarizeSteps(2), await summarizeSteps(3)))).toEqual([
    "x stepCounts",
  ]);
});

test.for([
  [20, 20],
  [60, 400],
  [300, 300],
  [3000, 30],
  [2500, 2500],
])(
  "samples of %d and %d records from one distribution do not differ, at any threshold",
  async (sizes) => {
    const createRow = (draw) => ({
      category: `c${Math.floor(300 * draw())}`,
      // All values of one record are equal, so they are one observation.
      correlated: new Float32Array(Math.floor(60 * draw() ** 8) + 1).fill(draw()),
      id: `${draw()}`,
      ...(draw() < 0.7 && { optional: floats(draw() < 0.2 ? NaN : draw()) }),
      zipf: createRows(3, () => `w${Math.floor(Math.exp(12 * draw()))}`),
    });
    const [a, b] = await Promise.all(
      sizes.map((size, index) => summarizeSample(`${sizes} ${index}`, size, createRow)),
    );
    expect(compareStatistics(a, b, { threshold: 0 })).toEqual([]);
    expect(compareStatistics(a, a, { threshold: 0 })).toEqual([]);
  },
);
