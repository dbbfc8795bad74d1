import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  extractImages,
  openDataset,
  reshardDataset,
  sampleDataset,
  serializeStatistics,
  shuffleDataset,
  splitDataset,
  writeShards,
} from "tensorproto";
import { afterAll } from "vitest";
import { createImage, encodeExamples } from "../../statistics/support.js";

const directory = mkdtempSync(join(tmpdir(), "tensorproto-"));
afterAll(() => rmSync(directory, { recursive: true }));

const file = encodeExamples([{ image: createImage("png") }]);
const dataset = await openDataset(file);
const statistics = await dataset.computeStatistics();
const serialized = serializeStatistics(statistics);

export const calls = {
  compareStatistics: [[statistics, statistics, { threshold: 0.1 }]],
  deserializeStatistics: [[serialized]],
  detectImageFormat: [[createImage("png")]],
  formatPythonSpec: [[{ a: { dtype: "int64", shape: [1], key: "b", defaultValue: [1] } }]],
  mergeStatistics: [[[statistics, serialized]]],
  serializeStatistics: [[statistics]],
};

// A mutated output could be a valid relative path, so these calls do not pass one on.
const output = join(directory, "out");
const fixOutput =
  (write) =>
  (input, ...args) =>
    write(input, output, ...args);
const overwrite = true;

export const wrappedCalls = {
  "dataset.computeStatistics": [dataset.computeStatistics, [{ threads: 1 }]],
  extractImages: [
    (input, options) => extractImages(input, directory, options),
    [file, { overwrite, feature: "image", nameFeature: "image", count: 1 }],
  ],
  reshardDataset: [
    fixOutput(reshardDataset),
    [file, { overwrite, compression: "none", maxShardBytes: 9 }],
  ],
  sampleDataset: [fixOutput(sampleDataset), [file, { overwrite, count: 1, seed: 1 }]],
  shuffleDataset: [fixOutput(shuffleDataset), [file, { overwrite, maxBufferBytes: 999 }]],
  splitDataset: [
    (input, ...args) => splitDataset(input, directory, ...args),
    [file, { a: 1 }, { overwrite }],
  ],
  writeShards: [(...args) => writeShards(output, ...args), [[file], { overwrite }]],
};
