import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { discoverSources, encodeTensor, isDataset, open, writeRecords } from "tensorproto";
import { expect, test } from "vitest";
import { dataDirectory } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";

const files = [
  "args.json",
  ".DS_Store",
  ".git/config",
  "ckpt-1.data-00000-of-00001",
  "ckpt-1.index",
  "adult.data-00000-of-00002",
  "events.out.tfevents.1.host",
  "events.out.tfevents.1.host.profile-empty",
  "seed-10/events.out.tfevents.1.host",
  "seed-9/events.out.tfevents.2.host",
  "seed-9/events.out.tfevents.1.host",
  "seed-9/.events.out.tfevents.1.host.crc",
  "export/9/saved_model.pb",
  "export/10/saved_model.pb",
  "export/10/assets/vocabulary.txt",
  "export/10/variables/variables.index",
  "export/10/train/events.out.tfevents.1.host",
].map((path) => ({ path: `root/${path}`, file: new Uint8Array(0) }));

const expected = [
  ["savedModel", "export/10", undefined],
  ["savedModel", "export/9", undefined],
  ["checkpoint", "ckpt-1.index", undefined],
  ["eventLog", "events.out.tfevents.1.host", "."],
  ["eventLog", "export/10/train/events.out.tfevents.1.host", "export/10/train"],
  ["eventLog", "seed-9/events.out.tfevents.1.host", "seed-9"],
  ["eventLog", "seed-9/events.out.tfevents.2.host", "seed-9"],
  ["eventLog", "seed-10/events.out.tfevents.1.host", "seed-10"],
  ["file", "adult.data-00000-of-00002", undefined],
  ["file", "args.json", undefined],
  ["file", "events.out.tfevents.1.host.profile-empty", undefined],
];

const summarizeSources = (sources, root) =>
  sources.map(({ kind, name, run }) => [kind, name.replace(`${root}/`, ""), run]);

test("groups a list of files", async () => {
  const sources = await discoverSources(files);
  expect(summarizeSources(sources, "root")).toEqual(expected);
  expect(sources[0].source).toEqual(files.slice(-4, -1));
  expect(sources[2].source).toEqual(files.slice(3, 5));
});

test("groups a directory, and visits a cycle of links once", async () => {
  const root = join(createTemporaryDirectory(files), "root");
  symlinkSync("..", join(root, "seed-9/parent"));
  const sources = await discoverSources(root);
  expect(summarizeSources(sources, root)).toEqual(expected);
  expect(sources[0].source).toBe(join(root, "export/10"));
});

test("every source can be opened", async () => {
  const sources = await discoverSources(join(dataDirectory, "faults/serving"));
  const opened = await Promise.all(sources.map(({ source }) => open(source)));
  expect(opened.map(({ kind, name }) => [kind, name])).toEqual([
    ["savedModel", "10"],
    ["savedModel", "1"],
  ]);
});

test("a directory with several runs does not open as its top log", async () => {
  const directory = join(dataDirectory, "faults/nested-runs");
  await expectRejection(open(directory), "UNSUPPORTED_FILE", /"validation"/);
});

test("10,000 checkpoints are grouped", async () => {
  const many = Array.from({ length: 10_000 }, (_, index) =>
    ["index", "data-00000-of-00001"].map((suffix) => new File([], `ckpt-${index}.${suffix}`)),
  );
  const sources = await discoverSources(many.flat());
  expect(sources.map(({ source }) => source)).toEqual(many);
});

const records = await new Response(writeRecords([Uint8Array.of(1)])).bytes();
const encodeText = (text) => new TextEncoder().encode(text);
const CONTENTS = {
  checkpoint: encodeText('model_checkpoint_path: "/elsewhere/ckpt-9"'),
  "a.pbtxt": encodeText("zebra { stripes: 40 }"),
  "b.pb": encodeTensor({ data: Float32Array.of(1, 2) }),
  "blob-a": records,
};
const LOG = "events.out.tfevents.1.host";

test.for([
  [["args.json", "ckpt-1.index", `train/${LOG}`, "data/a.tfrecord"], "logDirectory", ""],
  [["saved_model.pb", `train/${LOG}`], "savedModel", ""],
  [["README.md", "train-00000-of-00002", "train-00001-of-00002"], "dataset", ""],
  [["README.md", "blob-a"], "dataset", ""],
  [["a.tfrecord", "weights/ckpt-1.index"], "dataset", ""],
  [["a.tfrecord", "export/1/saved_model.pb", "export/2/saved_model.pb"], "savedModel", "/export/2"],
  [
    ["checkpoint", "ckpt-9.index", "ckpt-10.index", "export/saved_model.pb"],
    "checkpoint",
    "/ckpt-9.index",
  ],
  [["ckpt-9.index", "ckpt-10.index"], "checkpoint", "/ckpt-10.index"],
  [["_temporary/part-00000", "README.md", "a.pbtxt", "b.pb"], "file", "/b.pb"],
])("the default source of %j is a %s", async ([paths, expectedKind, suffix]) => {
  const list = paths.map((path) => ({
    path: `root/${path}`,
    file: CONTENTS[path] ?? new Uint8Array(0),
  }));
  const root = join(createTemporaryDirectory(list), "root");
  for (const [input, prefix] of [
    [list, "root"],
    [root, root],
  ]) {
    const [{ kind, name }] = await discoverSources(input, { includeDirectories: true });
    expect([kind, name]).toEqual([expectedKind, prefix + suffix]);
    if (kind !== "logDirectory") expect(await isDataset(input)).toBe(kind === "dataset");
  }
});

test("a log directory has every event log, and precedes the sources in it", async () => {
  const [logs, ...others] = await discoverSources(files, { includeDirectories: true });
  expect(logs.source).toHaveLength(5);
  expect(summarizeSources(others, "root")).toEqual(expected);
});
