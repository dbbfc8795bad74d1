import { execFileSync } from "node:child_process";
import { formatPythonSpec, reshardDataset } from "tensorproto";
import { expect, test } from "vitest";
import { cliPath } from "../cli/workspace.js";
import {
  createRows,
  createUniformSampler,
  encodeExamples,
  encodeSequences,
  floats,
  int64s,
  summarizeFile,
} from "../statistics/support.js";
import { encodeRecordFile } from "../support/formats.js";
import { createTemporaryPath, startPython, writeTemporaryFile } from "./python.js";

const callPython = startPython(new URL("dataset-statistics.py", import.meta.url));

const printSpec = (path) =>
  execFileSync(process.execPath, [cliPath, "stats", path, "--python"], { encoding: "utf8" });

async function parseWithPrintedSpec(file) {
  const path = await writeTemporaryFile(file);
  return callPython("list_values", printSpec(path), path);
}

test("the printed Python parses Examples, whatever their feature names are", async () => {
  const name = "a\"'\\\n{x} é😀\u2028\0";
  const rows = [
    {
      [name]: int64s(1),
      "": "x",
      pair: floats(1, 2),
      tokens: int64s(1, 2, 3),
      empty: floats(),
      optional: "a",
    },
    { [name]: int64s(2), "": "y", pair: floats(3, 4), tokens: int64s(), empty: floats() },
  ];
  expect(await parseWithPrintedSpec(encodeExamples(rows))).toEqual({
    [name]: [1, 2],
    "": ["x", "y"],
    pair: [1, 2, 3, 4],
    tokens: [1, 2, 3],
    empty: [],
    optional: ["a"],
  });
});

test("the printed Python parses SequenceExamples", async () => {
  const rows = [
    {
      context: { id: int64s(1) },
      featureLists: {
        id: [floats(1, 2)],
        words: [["a"], ["b", "c"]],
        empty: [int64s()],
        rare: [int64s(7)],
      },
    },
    { context: { id: int64s(2) }, featureLists: { id: [floats(3, 4)] } },
  ];
  expect(await parseWithPrintedSpec(encodeSequences(rows))).toEqual({
    id: [1, 2],
    "list id": [1, 2, 3, 4],
    "list words": ["a", "b", "c"],
    "list empty": [],
    "list rare": [7, 0],
  });
});

test("declared shapes and default values parse", async () => {
  const source = formatPythonSpec({
    boxes: { dtype: "float32", shape: [-1, 2] },
    size: { dtype: "int64", shape: [2, 1], defaultValue: 9n },
    tag: { dtype: "string", shape: [], defaultValue: Uint8Array.of(65) },
  });
  const path = await writeTemporaryFile(encodeExamples([{ boxes: floats(1, 2, 3, 4) }]));
  expect(await callPython("list_values", source, path)).toEqual({
    boxes: [1, 2, 3, 4],
    size: [9, 9],
    tag: ["A"],
  });
});

test("exact statistics are NumPy's", async () => {
  const draw = createUniformSampler(1, 2000);
  const path = await writeTemporaryFile(
    encodeExamples(createRows(667, () => ({ x: floats(1e6 + draw(), NaN, 1 / draw()) }))),
  );
  const { mean, standardDeviation, quantiles } = (await summarizeFile(path)).features.x;
  const probabilities = quantiles.map(({ probability }) => probability);
  expect(await callPython("summarize_feature", printSpec(path), path, "x", probabilities)).toEqual({
    mean: expect.closeTo(mean, 7),
    standardDeviation: expect.closeTo(standardDeviation, 7),
    quantiles: quantiles.map(({ value }) => value),
  });
});

test.for(["gzip", "zlib"])("TensorFlow reads %s shards, and empty ones", async (compression) => {
  const directory = createTemporaryPath();
  await reshardDataset(encodeRecordFile(["a", "b"].map((text) => Buffer.from(text))), "train@3", {
    directory,
    compression,
  });
  expect(
    await callPython("read_records", `${directory}/train-*`, compression.toUpperCase()),
  ).toEqual(["a", "b"]);
});
