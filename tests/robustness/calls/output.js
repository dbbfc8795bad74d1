import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSummaryWriter, writeFiles } from "tensorproto";
import { afterAll } from "vitest";
import { getFaultPath } from "../../support/data.js";

const directory = mkdtempSync(join(tmpdir(), "tensorproto-"));
afterAll(() => rmSync(directory, { recursive: true }));

const { signal } = new AbortController();
const shardOptions = { signal, split: "default", shardIndex: 0, shardCount: 1 };
const writer = await createSummaryWriter(new WritableStream());

export const calls = {
  isDataset: [[getFaultPath("parts")]],
  isShardName: [["train-0-of-1"]],
  tryOpenDataset: [[getFaultPath("parts"), shardOptions]],
  listSplits: [[[getFaultPath("parts")]]],
  listShards: [[[getFaultPath("parts")], shardOptions]],
};

// A mutated destination could be a valid relative path, so these calls do not pass one on.
export const wrappedCalls = {
  createSummaryWriter: [
    async (destination) =>
      (
        await createSummaryWriter(typeof destination === "string" ? directory : destination)
      ).close(),
    [directory],
  ],
  writeFiles: [
    (...args) => writeFiles(directory, ...args),
    [[["a", ["b", Uint8Array.of(1)]]], { signal }],
  ],
  "writer.addScalar": [writer.addScalar, ["a", 1, 1, { wallTime: 1 }]],
  "writer.addHistogram": [
    writer.addHistogram,
    ["a", { dtype: "int32", data: [1] }, 1, { bins: 2 }],
  ],
  "writer.addImage": [writer.addImage, ["a", { shape: [1, 1], data: Uint8Array.of(1) }, 1]],
  "writer.addText": [writer.addText, ["a", "b", 1]],
  "writer.addHparams": [writer.addHparams, [{ a: 1 }]],
};
