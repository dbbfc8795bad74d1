import { createWriteStream, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { runCapped } from "../support/subprocess.js";
import { createRows, encodeExamples, floats, int64s } from "./support.js";

async function writeRepeatedly(block, count) {
  const path = join(createTemporaryDirectory(), "input.tfrecord");
  await pipeline(Array(count).fill(block), createWriteStream(path));
  return path;
}

test("statistics whose sketches exceed a group of records are correct", async () => {
  const createRow = (index) =>
    Object.fromEntries(createRows(600, (feature) => [`f${feature}`, floats(index + feature)]));
  const path = await writeRepeatedly(encodeExamples(createRows(2500, createRow)), 4);
  const summarize = async ({ openDataset }, source) =>
    (await (await openDataset(source)).computeStatistics()).features;
  const features = runCapped(summarize, path, { megabytes: 400 });
  for (let feature = 0; feature < 600; feature++) {
    expect(features[`f${feature}`]).toMatchObject({
      presentCount: 10_000,
      minimum: feature,
      mean: feature + 1249.5,
    });
  }
});

test("a shuffle takes less memory than its records", async () => {
  const path = await writeRepeatedly(
    encodeExamples(createRows(1000, (index) => ({ id: int64s(index), text: "x".repeat(1000) }))),
    800,
  );
  const shuffle = async ({ openDataset, shuffleDataset }, source) => {
    const { shards } = await shuffleDataset(source, `${source}.out/shuffled.tfrecord`);
    const { features } = await (await openDataset(shards[0].path)).computeStatistics();
    return { ...shards[0], maxCount: features.id.topValues[0].count };
  };
  const result = runCapped(shuffle, path, { megabytes: 400 });
  expect([result.recordCount, result.maxCount]).toEqual([800_000, 800]);
  expect(statSync(result.path).size).toBe(statSync(path).size);
});
