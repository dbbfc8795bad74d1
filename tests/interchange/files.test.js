// Exports of files that TensorFlow and other programs wrote.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  Example,
  fromExample,
  fromNpy,
  open,
  readScalars,
  readSummaries,
  summarizeModel,
  toExample,
  toJsonLines,
  toNpy,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { decodeChunks } from "../support/chunks.js";
import { corpusDirectory, dataDirectory, readJsonLines } from "../support/data.js";
import { getNumpyDtype } from "../support/exports.js";

const openFixture = (path) => open(join(dataDirectory, "written", path));

test("an event log of TensorFlow 2 gives its values", async () => {
  const log = await openFixture(join("logs", readdirSync(join(dataDirectory, "written/logs"))[0]));
  const values = await Array.fromAsync(readSummaries(log.records()));
  expect(values).toHaveLength(33);
  expect(new Set(values.map(({ kind }) => kind))).toEqual(
    new Set(["scalar", "image", "histogram", "text"]),
  );
  expect(await Array.fromAsync(readScalars(log.records()))).toEqual(
    values.filter(({ kind }) => kind === "scalar"),
  );
});

test("Examples round-trip through their features and JSON Lines", async () => {
  const file = await openFixture("examples-zlib.tfrecord");
  const examples = await Array.fromAsync(file.records());
  const lines = (await decodeChunks(toJsonLines(file.records(), file.messageType)))
    .trimEnd()
    .split("\n");
  expect(lines).toHaveLength(20);
  examples.forEach((example, i) => {
    expect(Example.equals(toExample(fromExample(example)), example)).toBe(true);
    expect(Example.equals(Example.fromJson(lines[i]), example)).toBe(true);
  });
});

test("a checkpoint's numbers round-trip through .npy", async () => {
  const entries = await Array.fromAsync((await openFixture("dtypes/ckpt.index")).tensors());
  expect(entries.length).toBeGreaterThan(10);
  for (const entry of entries.filter(({ dtype }) => dtype !== "string")) {
    const tensor = await entry.read();
    expect(fromNpy(toNpy(tensor))).toEqual({ ...tensor, dtype: getNumpyDtype(tensor.dtype) });
  }
});

describe.skipIf(!corpusDirectory)("the corpus", () => {
  const rows = corpusDirectory ? readJsonLines(join(corpusDirectory, "expected.jsonl")) : [];
  const filterRows = (pattern) => rows.filter(({ type }) => pattern.test(type));
  const openRow = ({ path, type }) => open(join(corpusDirectory, path), { type });

  test("every model's op counts add up", async () => {
    const models = filterRows(/\.(GraphDef|MetaGraphDef|SavedModel)$/);
    expect(models.length).toBeGreaterThan(0);
    for (const row of models) {
      for (const graph of summarizeModel((await openRow(row)).message).graphs) {
        const total = graph.ops.reduce((sum, { count }) => sum + count, 0);
        expect(total, row.path).toBe(graph.nodeCount + graph.functionNodeCount);
      }
    }
  });

  test("every value of every event log is read", async () => {
    const logs = filterRows(/\.Event$/);
    expect(logs.length).toBeGreaterThan(0);
    for (const row of logs) {
      const events = await Array.fromAsync((await openRow(row)).records());
      const logged = events.flatMap(({ summary }) => summary?.value ?? []);
      expect(await Array.fromAsync(readSummaries(events)), row.path).toHaveLength(logged.length);
    }
  });
});
