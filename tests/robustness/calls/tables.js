import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encodeExamples, importDataset, openDataset, writeExamples } from "tensorproto";
import { afterAll } from "vitest";

const directory = mkdtempSync(join(tmpdir(), "tensorproto-"));
afterAll(() => rmSync(directory, { recursive: true }));
let outputCount = 0;
const createOutputPath = () => join(directory, `${outputCount++}.tfrecord`);

const { signal } = new AbortController();
const createBatch = () => ({
  rowCount: 1,
  columns: {
    a: ["x"],
    b: { dtype: "int64", shape: [1], data: [1], rowSplits: [0, 1], missing: [0], key: "c" },
  },
});
const dataset = await openDataset(encodeExamples(createBatch()));
const spec = { a: { dtype: "string", shape: [] } };

export const calls = {
  encodeExamples: [[createBatch(), { maxMessageBytes: 1000 }]],
  exportDataset: [[dataset, "csv", { columns: ["a"], spec, signal }]],
};

// A mutated output could be a valid relative path, so these calls do not pass one on.
export const wrappedCalls = {
  importDataset: [
    (source, options) => importDataset(source, createOutputPath(), options),
    [
      Buffer.from("a\n1\n"),
      { format: "csv", columns: ["a"], dtypes: { a: "int64" }, delimiter: ",", encoding: "utf-8" },
    ],
  ],
  writeExamples: [
    (...args) => writeExamples(createOutputPath(), ...args),
    [[createBatch()], { signal }],
  ],
};
