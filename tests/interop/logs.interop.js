// Compares openLogDirectory with TensorBoard's own loader, on the logs of each framework.
import { hash } from "node:crypto";
import { join } from "node:path";
import { openLogDirectory } from "tensorproto";
import { expect, test } from "vitest";
import { corpusDirectory, toHex } from "../support/data.js";
import { createTemporaryPath, startPython } from "./python.js";

const callPython = startPython(new URL("logs.py", import.meta.url));

const hashBlobs = (...blobs) => blobs.map((blob) => hash("sha256", blob));

/** TensorBoard's Python loader drops the empty outer buckets of a HistogramProto, but its native one does not. */
function trimBuckets(buckets) {
  const isFilled = ([, , count]) => count > 0;
  const numbers = buckets
    .slice(buckets.findIndex(isFilled), buckets.findLastIndex(isFilled) + 1)
    .flat();
  return numbers.with(0, buckets[0][0]).with(-2, buckets.at(-1)[1]);
}

/** Returns the content in the form of logs.py. */
function getContent(value) {
  switch (value.kind) {
    case "scalar":
      return toHex(Float32Array.of(value.value));
    case "image":
      return hashBlobs(String(value.width), String(value.height), ...value.images);
    case "audio":
      return hashBlobs(...value.clips);
    case "graph":
      return hashBlobs(value.bytes);
    case "text":
      return value.text;
    case "histogram":
      return trimBuckets(value.buckets.map(({ left, right, count }) => [left, right, count]));
    default: {
      const { truePositives, falsePositives, trueNegatives, falseNegatives } = value;
      const counts = [truePositives, falsePositives, trueNegatives, falseNegatives];
      return [...counts, value.precision, value.recall].flat();
    }
  }
}

/** Returns the runs, after it has compared them with those of TensorBoard. */
async function compareWithTensorBoard(directory) {
  const { runs, corruptions } = await openLogDirectory(directory);
  const actual = {};
  for (const { name, hparams, series, readValues } of runs) {
    actual[name] = { hparams, series: {} };
    for (const { tag, kind, plugin } of series) {
      // TensorBoard's loader does not keep these.
      if (kind === "tensor" || plugin === "graph_meta_graph") continue;
      actual[name].series[tag] = await Array.fromAsync(
        readValues(tag, { skipPreempted: true }),
        (value) => [Number(value.step), value.wallTime, getContent(value)],
      );
    }
  }
  expect(corruptions).toEqual([]);
  const expected = await callPython("load_with_tensorboard", directory);
  for (const point of Object.values(expected).flatMap(({ series }) =>
    Object.values(series).flat(),
  )) {
    if (Array.isArray(point[2][0])) point[2] = trimBuckets(point[2]);
  }
  expect(actual).toEqual(expected);
  return runs;
}

test.for([
  ["tensorflow1", 1, "audio graph histogram image prCurve scalar tensor text"],
  ["tensorflow2", 1, "audio graph histogram image scalar tensor text"],
  ["keras", 2, "graph histogram scalar"],
  ["tensorboardx", 4, "histogram prCurve scalar text"],
])("the logs of %s have TensorBoard's values", async ([framework, runCount, kinds]) => {
  const directory = createTemporaryPath();
  await callPython(`write_${framework}`, directory);
  const runs = await compareWithTensorBoard(directory);
  const actualKinds = new Set(runs.flatMap(({ series }) => series.map(({ kind }) => kind)));
  expect([runs.length, [...actualKinds].sort().join(" ")]).toEqual([runCount, kinds]);
});

test.skipIf(!corpusDirectory).for(["events", "../samples/logs"])(
  "the public logs in %s have TensorBoard's values",
  async (path) => {
    const runs = await compareWithTensorBoard(join(corpusDirectory, path));
    expect(runs.length).toBeGreaterThan(1);
  },
);
