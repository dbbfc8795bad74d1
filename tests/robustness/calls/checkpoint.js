import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { copyCheckpoint, copySavedModel, open, writeCheckpoint } from "tensorproto";
import { afterAll } from "vitest";
import { getFaultPath, getWrittenPath } from "../../support/data.js";

const directory = mkdtempSync(join(tmpdir(), "tensorproto-"));
afterAll(() => rmSync(directory, { recursive: true }));

const checkpoint = await open(getWrittenPath("sliced"));
const model = await open(getFaultPath("model"));
const entries = await Array.fromAsync(checkpoint.tensors());
const options = { signal: new AbortController().signal, maxShardBytes: 1000 };
const edits = {
  drop: ["bias1"],
  stripOptimizer: true,
  rename: { bias0: "bias" },
  cast: { embedding: "float16" },
  replace: { bias0: { dtype: "float32", data: [1, 2, 3, 4] } },
};

export const calls = {
  readTensorStatistics: [[entries[0], { maxTensorBytes: 1000 }]],
  selectTensors: [[[{ name: "a", variableName: "b" }], ["b"]]],
};

// A mutated output could be a valid relative path, so these calls pass on no string.
let outputCount = 0;
const confine = (output) =>
  typeof output === "string" ? join(directory, String(outputCount++)) : output;

export const wrappedCalls = {
  writeCheckpoint: [
    (output, ...args) => writeCheckpoint(confine(output), ...args),
    ["ckpt", { a: { shape: [1], data: Int8Array.of(1) } }, { ...options, name: "ckpt" }],
  ],
  copyCheckpoint: [
    (source, output, ...args) =>
      copyCheckpoint(source === "source" ? checkpoint : source, confine(output), ...args),
    ["source", "ckpt", edits, options],
  ],
  copySavedModel: [
    (source, output, ...args) =>
      copySavedModel(source === "source" ? model : source, confine(output), ...args),
    ["source", "model", { stripOptimizer: true }, options],
  ],
};
