import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  deserializeStatistics,
  detectImageFormat,
  mergeStatistics,
  openDataset,
  serializeStatistics,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { dataDirectory } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { captureError, expectRejection } from "../support/errors.js";
import { flipBit } from "../support/random.js";
import {
  createImage,
  createRows,
  createUniformSampler,
  encodeExamples,
  encodeSequences,
  floats,
  int64s,
  summarizeFile,
  summarizeRows,
} from "./support.js";

const summarizeValues = async (values) => (await summarizeRows([{ x: values }])).features.x;

describe("numbers", () => {
  test("a small feature is exact", async () => {
    const { recordCount, features } = await summarizeRows([
      { x: int64s(4, 0) },
      {},
      { x: int64s() },
      { x: int64s(4, 2, 5) },
    ]);
    expect(recordCount).toBe(4);
    expect(features.x).toMatchObject({
      dtype: "int64",
      shape: [-1],
      presentCount: 3,
      missingCount: 1,
      totalValueCount: 5,
      nanCount: 0,
      zeroCount: 1,
      minimum: 0n,
      maximum: 5n,
      median: 4n,
      mean: 3,
      distinctCount: 4,
      isApproximate: false,
      rankError: 0,
      histogram: { edges: [0, 1, 2, 3, 4, 5, 6], counts: [1, 0, 1, 0, 2, 1] },
      valueCounts: { minimum: 0, maximum: 3, median: 2 },
    });
    expect(features.x.standardDeviation).toBeCloseTo(Math.sqrt(3.2), 14);
    expect(features.x.topValues.slice(0, 2)).toEqual([
      { value: 4n, count: 2 },
      { value: 0n, count: 1 },
    ]);
  });

  test("NaN is only counted, and infinities stay out of the mean", async () => {
    expect(
      await summarizeValues(floats(NaN, 1, -Infinity, 3, Infinity, Infinity, -0, 0)),
    ).toMatchObject({
      totalValueCount: 8,
      nanCount: 1,
      zeroCount: 2,
      positiveInfinityCount: 2,
      negativeInfinityCount: 1,
      minimum: -Infinity,
      maximum: Infinity,
      median: 1,
      mean: 1,
      standardDeviation: Math.sqrt(1.5),
    });
    const { nanCount, minimum, mean, quantiles } = await summarizeValues(floats(NaN, NaN));
    expect([nanCount, minimum, mean, quantiles]).toEqual([2, undefined, undefined, undefined]);
  });

  test("the extremes of int64 are exact", async () => {
    const [minimum, maximum] = [-(2n ** 63n), 2n ** 63n - 1n];
    expect(await summarizeValues(int64s(maximum, 7, minimum))).toMatchObject({
      minimum,
      maximum,
      median: 7n,
      mean: 2,
    });
  });

  test("a large offset or cancellation loses no precision", async () => {
    const large = await summarizeValues(
      BigInt64Array.from({ length: 5000 }, (_, index) => 2n ** 62n + BigInt(index)),
    );
    expect(large.standardDeviation).toBeCloseTo(Math.sqrt((5000 ** 2 - 1) / 12), 9);
    expect((await summarizeValues(floats(1e30, 3, -1e30))).mean).toBe(1);
    const constant = await summarizeValues(new Float32Array(5000).fill(0.1));
    expect([constant.mean, constant.standardDeviation]).toEqual([Math.fround(0.1), 0]);
  });

  test("quantiles are exact up to 2048 distinct values, however many values there are", async () => {
    const summarizeCycle = (period) =>
      summarizeValues(Float32Array.from({ length: 20 * period }, (_, index) => index % period));
    expect(await summarizeCycle(2048)).toMatchObject({ isApproximate: false, median: 1023 });
    expect((await summarizeCycle(2049)).isApproximate).toBe(true);
  });

  const COUNT = 100_000;
  test.for([
    ["ascending", (index) => index],
    ["descending", (index) => -index],
    ["heavy-tailed", (_, uniform) => Math.exp(40 * uniform)],
    ["mostly one value", (_, uniform) => (uniform < 0.6 ? 5 : 10 * uniform - 7)],
  ])(
    "quantiles of %s values are within the reported error, also when merged",
    async ([, getValue]) => {
      const draw = createUniformSampler(1, COUNT);
      const values = Float32Array.from({ length: COUNT }, (_, index) => getValue(index, draw()));
      const sorted = values.toSorted();
      const parts = await Promise.all(
        createRows(20, (index) =>
          summarizeRows([{ x: values.subarray(5000 * index, 5000 * (index + 1)) }]),
        ),
      );
      for (const { quantiles, rankError, isApproximate } of [
        await summarizeValues(values),
        mergeStatistics(parts).features.x,
      ]) {
        expect(isApproximate).toBe(true);
        expect(rankError).toBeLessThanOrEqual((Math.log2(COUNT / 1024) + 1) / 1024);
        for (const { probability, value } of quantiles) {
          expect(sorted.indexOf(value) / COUNT).toBeLessThanOrEqual(probability + rankError);
          expect((sorted.lastIndexOf(value) + 1) / COUNT).toBeGreaterThanOrEqual(
            probability - rankError,
          );
        }
      }
    },
  );
});

describe("strings", () => {
  test("few distinct values are counted exactly", async () => {
    const long = "é".repeat(63) + "x€";
    const feature = await summarizeValues([
      "b",
      "a",
      "b",
      `${long}1`,
      `${long}2`,
      Uint8Array.of(0xff),
    ]);
    expect(feature).toMatchObject({
      distinctCount: 5,
      countError: 0,
      isApproximate: false,
      isImage: false,
      lengths: { minimum: 1, maximum: 131 },
    });
    const truncated = { value: long.slice(0, -1), count: 1, fullSize: 131 };
    expect(feature.topValues).toEqual([
      { value: "b", count: 2 },
      { value: "a", count: 1 },
      truncated,
      truncated,
      { value: Uint8Array.of(0xff), count: 1 },
    ]);
  });

  test("frequent values are found among many rare ones", async () => {
    const values = createRows(30_000, (index) =>
      index % 10 === 0 ? "often" : index > 20_000 && index % 10 === 1 ? "late" : `id${index}`,
    );
    const { topValues, countError, distinctCount, isApproximate } = await summarizeValues(values);
    expect([isApproximate, distinctCount]).toEqual([true, undefined]);
    expect(countError).toBeLessThanOrEqual(values.length / 1024);
    expect(topValues.slice(0, 2).map(({ value }) => value)).toEqual(["often", "late"]);
    for (const { value, count } of topValues) {
      const trueCount = values.filter((other) => other === value).length;
      expect(trueCount).toBeGreaterThanOrEqual(count);
      expect(trueCount).toBeLessThanOrEqual(count + countError);
    }
  });

  test("images are counted by format", async () => {
    const images = ["png", "jpeg", "jpeg", "gif", "webp"].map((format) => createImage(format));
    const imageCounts = { jpeg: 2, png: 1, gif: 1, webp: 1 };
    expect(await summarizeValues([...images, ""])).toMatchObject({ isImage: true, imageCounts });
    expect(await summarizeValues([...images, "text"])).toMatchObject({
      isImage: false,
      imageCounts,
    });
    expect(detectImageFormat(Buffer.from("BMW makes cars, and not bitmaps"))).toBeUndefined();
  });
});

test("names and shapes are those of inferSpec, also for feature lists", async () => {
  const dataset = await openDataset(
    encodeSequences([
      {
        context: { a: int64s(1), ["__proto__"]: floats(1, 2) },
        featureLists: { a: [floats(1, 2), floats(3, 4)], b: [["x"], ["y", "z"]] },
      },
      { context: { a: int64s(2) }, featureLists: { a: [floats(5, 6)] } },
    ]),
  );
  const { features } = await dataset.computeStatistics();
  const spec = await dataset.inferSpec();
  expect(Object.keys(features)).toEqual(Object.keys(spec));
  expect(features).toMatchObject(spec);
  expect(features.a_list).toMatchObject({
    mean: 3.5,
    missingCount: 0,
    stepCounts: { minimum: 1, maximum: 2 },
    valueCounts: { mean: 2 },
  });
  expect(features.b).toMatchObject({ missingCount: 1, totalValueCount: 3 });
});

test("an empty dataset has no features", async () => {
  expect(await summarizeRows([])).toEqual({ recordCount: 0, features: {} });
});

test("a type conflict names both records, within a shard and between shards", async () => {
  await expectRejection(
    summarizeRows([{}, { x: int64s(1) }, { x: "a" }]),
    "WRONG_TYPE",
    /int64 in record 1, but string in record 2/,
  );
  const shards = [[{}, { x: int64s(1) }], [{ x: "a" }]].map(
    (rows, index) => new File([encodeExamples(rows)], `part-${index}`),
  );
  const error = await expectRejection(
    summarizeFile(shards),
    "WRONG_TYPE",
    /record 1 of "part-0", but string in record 0 of "part-1"/,
  );
  expect(error).toMatchObject({ file: "part-1", record: 0, path: 'feature["x"]' });
});

describe("shards", () => {
  const draw = createUniformSampler(2, 30_000);
  const shards = createRows(3, (shard) =>
    encodeExamples(
      createRows(1000, (index) => ({
        score: floats(draw(), draw(), draw()),
        words: createRows(3, () => `w${Math.floor(20_000 * draw() ** 4)}`),
        ...(index % 3 === shard && { label: int64s(index % 7) }),
      })),
    ),
  );
  const createDirectory = () =>
    createTemporaryDirectory(shards.map((file, index) => ({ path: `data-${index}-of-3`, file })));

  test("the result depends neither on threads nor on how the bytes arrive", async () => {
    const directory = createDirectory();
    const expected = await summarizeFile(directory, { threads: 1 });
    expect(await summarizeFile(directory, { threads: 2 })).toEqual(expected);
    expect(
      await summarizeFile(shards.map((shard) => splitIntoChunks(gzipSync(shard), 5000))),
    ).toEqual(expected);
  });

  test("the statistics of each shardIndex serialize, and merge into those of the whole", async () => {
    const directory = createDirectory();
    const parts = await Promise.all(
      createRows(4, (shardIndex) =>
        summarizeFile(join(directory, "data@3"), { shardIndex, shardCount: 4 }),
      ),
    );
    const serialized = parts.map(serializeStatistics);
    expect(serialized.map(deserializeStatistics)).toEqual(parts);
    const whole = await summarizeFile(directory);
    expect(mergeStatistics(serialized)).toEqual(whole);
    expect(mergeStatistics([mergeStatistics(parts.slice(0, 2)), ...serialized.slice(2)])).toEqual(
      whole,
    );
    expect(mergeStatistics(parts.toReversed()).features.label.topValues).toEqual(
      whole.features.label.topValues,
    );
  });
});

test("serialized statistics that are corrupt or of another version are rejected", async () => {
  const statistics = await summarizeRows([{ x: "a" }]);
  const bytes = serializeStatistics(statistics);
  const getError = (input) => captureError(() => deserializeStatistics(input));
  expect(getError(flipBit(bytes, 40)).code).toBe("CORRUPT_FILE");
  expect(getError(bytes.subarray(0, -9)).code).toBe("CORRUPT_FILE");
  expect(getError(bytes.with(8, 2))).toMatchObject({
    code: "UNSUPPORTED_FILE",
    expected: "1",
    actual: "2",
  });
  expect(getError(Buffer.from('{ "recordCount": 1, "features": {} }')).code).toBe(
    "UNSUPPORTED_FILE",
  );
  expect(captureError(() => serializeStatistics(structuredClone(statistics))).code).toBe(
    "INVALID_ARGUMENT",
  );
});

test("a file of format version 1 is read, and merges with new statistics", async () => {
  const stored = readFileSync(join(dataDirectory, "statistics/version-1.tpstats"));
  const long = "a long value that is hashed in several lanes of eight bytes";
  const { recordCount, features } = mergeStatistics([
    stored,
    await summarizeRows([{ word: ["a", long] }]),
  ]);
  expect(recordCount).toBe(2);
  expect(features.word.topValues).toEqual([
    { value: "a", count: 3 },
    { value: long, count: 2 },
    { value: "b", count: 1 },
  ]);
  expect(features.x).toMatchObject({ featureList: true, mean: 1.5, nanCount: 1, missingCount: 1 });
  expect(features.y).toMatchObject({ maximum: 3071n, mean: 1535.5, isApproximate: true });
});
