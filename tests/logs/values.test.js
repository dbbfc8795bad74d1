// Values other than scalars, which are read on demand.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GraphDef, MetaGraphDef, openLogDirectory, readValueFiles } from "tensorproto";
import { expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { concatBytes } from "../support/wire.js";
import {
  createEvent,
  createTensorValue,
  encodeLog,
  encodeRuns,
  LOG_NAME,
  openRun,
  openRuns,
} from "./support.js";

const createImageEvent = (step, content, tag = "image") =>
  createEvent(step, {
    tag,
    image: { width: 2, height: 1, encodedImageString: concatBytes(content) },
  });
const graph = { node: [{ name: "x", op: "Placeholder" }] };
const prCurve = { shape: [6, 2], data: Float32Array.from({ length: 12 }, (_, index) => index) };
const gif = concatBytes("GIF89a", [2, 0, 1, 0, 0, 0, 0]);

test.for([
  [
    { histo: { min: -1, max: 3, bucketLimit: [0, 4], bucket: [2, 5] } },
    {
      kind: "histogram",
      buckets: [
        { left: -1, right: 0, count: 2 },
        { left: 0, right: 3, count: 5 },
      ],
    },
  ],
  [
    createTensorValue("", "images", { data: ["4", "2", "a", "b"] }),
    { kind: "image", width: 4, height: 2, images: [concatBytes("a"), concatBytes("b")] },
  ],
  [
    { audio: { encodedAudioString: concatBytes("wav") } },
    { kind: "audio", clips: [concatBytes("wav")] },
  ],
  [
    createTensorValue("", "text", { shape: [], data: ["é"] }),
    { kind: "text", text: ["é"], shape: [] },
  ],
  [
    createTensorValue("", "pr_curves", prCurve),
    {
      kind: "prCurve",
      thresholds: [0, 1],
      truePositives: [0, 1],
      falsePositives: [2, 3],
      trueNegatives: [4, 5],
      falseNegatives: [6, 7],
      precision: [8, 9],
      recall: [10, 11],
    },
  ],
  [
    createTensorValue("", "graph_keras_model", { shape: [], data: ["{}"] }),
    { kind: "graph", format: "keras", bytes: concatBytes("{}") },
  ],
  [
    createTensorValue("", "mesh", { data: Int8Array.of(1) }),
    {
      kind: "tensor",
      plugin: "mesh",
      tensor: { dtype: "int8", shape: [1], data: Int8Array.of(1) },
    },
  ],
])("reads value %# by tag and step", async ([value, content]) => {
  // Only the first value names the plugin, as TensorFlow 1 writes it.
  const run = await openRun([
    createEvent(4, { ...value, tag: "t" }),
    createEvent(5, { tag: "other", simpleValue: 1 }, { ...value, tag: "t", metadata: undefined }),
    createEvent(6, { ...value, tag: "t" }),
  ]);
  expect(run.series[0]).toMatchObject({ tag: "t", kind: content.kind, pointCount: 3 });
  expect(await run.readValue("t", 5)).toEqual({
    ...{ tag: "t", step: 5n, wallTime: 1005, preempted: false },
    ...content,
  });
});

test.for([undefined, "gzip"])(
  "values are listed in file order, with compression %s",
  async (compression) => {
    const contents = ["a", "b".repeat(1_200_000), "c", "d"];
    const events = [0, 1, 2, 1].map((step, index) => createImageEvent(step, contents[index]));
    const file = await encodeLog(events, { compression });
    const [run] = (await openLogDirectory(createTemporaryDirectory([{ path: LOG_NAME, file }])))
      .runs;
    const readContents = (options) =>
      Array.fromAsync(run.readValues("image", options), ({ images }) =>
        Buffer.from(images[0]).toString(),
      );
    expect(await readContents()).toEqual(contents);
    expect(await readContents({ skipPreempted: true })).toEqual(["a", "d"]);
    expect((await run.readSteps("image")).preempted).toEqual(Uint8Array.of(0, 1, 1, 0));
    expect((await run.readValue("image", 1n)).images).toEqual([concatBytes("d")]);
    await expect(run.readValue("image", 7)).rejects.toThrow("no value at step 7");
  },
);

test("a value is read from the file, which may have grown but not been rewritten", async () => {
  const directory = createTemporaryDirectory(await encodeRuns({ ".": [createImageEvent(0, "a")] }));
  const [run] = (await openLogDirectory(directory)).runs;
  appendFileSync(join(directory, LOG_NAME), await encodeLog([createImageEvent(1, "b")]));
  expect((await run.readValue("image")).images).toEqual([concatBytes("a")]);
  writeFileSync(join(directory, LOG_NAME), await encodeLog([createImageEvent(0, "c".repeat(200))]));
  await expect(run.readValue("image")).rejects.toMatchObject({ code: "UNREADABLE_FILE" });
});

test("a tag can have several kinds", async () => {
  const run = await openRun([
    createEvent(0, { tag: "t", simpleValue: 1 }),
    createImageEvent(0, "a", "t"),
  ]);
  expect(run.tags).toEqual(["t"]);
  expect(await run.readValue("t")).toMatchObject({ value: 1, preempted: false });
  expect(await Array.fromAsync(run.readValues("t", { kind: "image" }))).toMatchObject([
    { width: 2 },
  ]);
});

test("the graph comes from a GraphDef, or else from a MetaGraphDef", async () => {
  const runs = await openRuns({
    a: [{ wallTime: 1, graphDef: GraphDef.encode(graph) }],
    b: [{ wallTime: 1, metaGraphDef: MetaGraphDef.encode({ graphDef: graph }) }],
    c: [{ wallTime: 1, taggedRunMetadata: { tag: "step1", runMetadata: Uint8Array.of(10, 0) } }],
  });
  const expected = GraphDef.create(graph);
  expect(await Promise.all(runs.map((run) => run.readGraph()))).toEqual([
    expected,
    expected,
    undefined,
  ]);
  expect(await runs[2].readValue("step1")).toMatchObject({
    format: "RunMetadata",
    bytes: Uint8Array.of(10, 0),
  });
});

test("every value gets a file of its own, with a safe name", async () => {
  const runs = await openRuns({
    "a/train": [
      ...[1, 1, 1].map((step) => createImageEvent(step, gif, "../x")),
      createEvent(2, createTensorValue("index.csv", "text", { data: ["one", "two"] })),
      createEvent(2, createTensorValue("table", "text", { shape: [1, 2], data: ["a", "=b"] })),
      createEvent(3, createTensorValue("pr", "pr_curves", prCurve), {
        tag: "loss",
        simpleValue: 1,
      }),
      { wallTime: 1, graphDef: GraphDef.encode(graph) },
    ],
  });
  const files = new Map();
  for await (const [name, chunks] of readValueFiles(runs)) {
    files.set(name, Buffer.concat(await Array.fromAsync(chunks)).toString());
  }
  expect([...files.keys()]).toEqual([
    "a_train/_._x/00000001-preempted.gif",
    "a_train/_._x/00000001-preempted_2.gif",
    "a_train/_._x/00000001.gif",
    "a_train/index.csv_2/00000002-0.txt",
    "a_train/index.csv_2/00000002-1.txt",
    "a_train/table/00000002.csv",
    "a_train/pr/00000003.csv",
    "a_train/__run_graph__/00000000.graph.pb",
    "index.csv",
  ]);
  expect(files.get("a_train/table/00000002.csv")).toBe("a,'=b\n");
  expect(files.get("a_train/pr/00000003.csv")).toBe(
    "threshold,precision,recall,tp,fp,tn,fn\n0,8,10,0,2,4,6\n1,9,11,1,3,5,7\n",
  );
  expect(files.get("index.csv")).toContain("00000001.gif,a/train,../x,image,1,1001,false\n");
});

test("readValues reads the points at given indices, also those that share a step", async () => {
  const run = await openRun(["a", "b", "c"].map((content) => createImageEvent(0, content)));
  const readImages = (options) =>
    Array.fromAsync(run.readValues("image", options), ({ images }) =>
      String.fromCharCode(...images[0]),
    );
  expect(await readImages({ indices: [2, 0, 2] })).toEqual(["a", "c"]);
  expect(await readImages({ indices: [0, 2], skipPreempted: true })).toEqual(["c"]);
  await expect(readImages({ indices: [3] })).rejects.toThrow("integers from 0 to 2");
});
