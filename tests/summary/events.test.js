import {
  Event,
  Example,
  open,
  writeRecords,
  readScalars,
  readSummaries,
  scalarsToCsv,
  toTensorProto,
} from "tensorproto";
import { expect, test } from "vitest";
import { decodeChunks } from "../support/chunks.js";
import { captureStreamError } from "../support/errors.js";
import { runCapped } from "../support/subprocess.js";
import { concatBytes } from "../support/wire.js";

const createEvent = (step, ...value) =>
  Event.create({ step, wallTime: 1700000000.25, summary: { value } });

const createTensorValue = (tag, pluginName, tensor) => ({
  tag,
  metadata: pluginName && { pluginData: { pluginName } },
  tensor: toTensorProto(tensor),
});

const createScalar = (value, dtype = "float32") => ({ dtype, shape: [], data: [value] });

test("scalars come from simple values and from tensors", async () => {
  const events = [
    Event.create({ fileVersion: "brain.Event:2" }),
    createEvent(
      1,
      { tag: "loss", simpleValue: 0 },
      createTensorValue("note", "text", { data: ["hi"], shape: [] }),
    ),
    createEvent(
      2n ** 60n,
      createTensorValue("=rate", "scalars", createScalar(0.1)),
      createTensorValue("n", "scalars", createScalar(0.1, "float64")),
    ),
    createEvent(3, createTensorValue("other", "pr_curves", createScalar(1)), {
      nodeName: "old",
      simpleValue: NaN,
    }),
  ];
  expect(await decodeChunks(scalarsToCsv(readScalars(events)))).toBe(
    "tag,step,wall_time,value\n" +
      "loss,1,1700000000.25,0\n" +
      "'=rate,1152921504606846976,1700000000.25,0.1\n" +
      "n,1152921504606846976,1700000000.25,0.1\n" +
      "old,3,1700000000.25,nan\n",
  );
});

test("a tag keeps the plugin that its first value named", async () => {
  const text = { data: ["a"], shape: [] };
  const events = [
    createEvent(0, createTensorValue("t", "text", text)),
    createEvent(1, createTensorValue("t", undefined, text)),
  ];
  expect((await Array.fromAsync(readSummaries(events))).map(({ kind }) => kind)).toEqual([
    "text",
    "text",
  ]);
});

test("a rank-0 tensor is a scalar only if its own log has named that plugin", async () => {
  const createEvents = (plugin) =>
    [plugin, undefined].map((name) =>
      createEvent(0, createTensorValue("t", name, createScalar(1))),
    );
  // The logs are read in turns, so each must keep its own tags.
  const logs = [readSummaries(createEvents("scalars")), readSummaries(createEvents(undefined))];
  const kinds = [];
  for (const log of [...logs, ...logs]) kinds.push((await log.next()).value.kind);
  expect(kinds).toEqual(["scalar", "tensor", "scalar", "tensor"]);
});

const buckets = [
  { left: -1, right: 0, count: 2 },
  { left: 0, right: 3, count: 5 },
];
const image = { kind: "image", width: 4, height: 2, images: [concatBytes("png")] };
const audio = { kind: "audio", clips: [concatBytes("wav")] };

test.each([
  [{ image: { width: 4, height: 2, encodedImageString: concatBytes("png") } }, image],
  [createTensorValue("", "images", { data: ["4", "2", "png"] }), image],
  [{ audio: { encodedAudioString: concatBytes("wav") } }, audio],
  [createTensorValue("", "audio", { shape: [1, 2], data: ["wav", "label"] }), audio],
  [
    { histo: { min: -1, max: 3, bucketLimit: [-2, 0, 4, 1e308], bucket: [0, 2, 5, 0] } },
    { kind: "histogram", buckets },
  ],
  [
    createTensorValue("", "histograms", {
      shape: [2, 3],
      data: Float64Array.of(-1, 0, 2, 0, 3, 5),
    }),
    { kind: "histogram", buckets },
  ],
  [{ histo: {} }, { kind: "histogram", buckets: [] }],
  [
    createTensorValue("", "text", { data: ["é", ""] }),
    { kind: "text", text: ["é", ""], shape: [2] },
  ],
  [
    createTensorValue("", "mesh", { data: Int8Array.of(1) }),
    {
      kind: "tensor",
      plugin: "mesh",
      tensor: { dtype: "int8", shape: [1], data: Int8Array.of(1) },
    },
  ],
])("reads summary %#", async (value, content) => {
  expect(await Array.fromAsync(readSummaries([createEvent(5, { ...value, tag: "t" })]))).toEqual([
    { tag: "t", step: 5n, wallTime: 1700000000.25, ...content },
  ]);
});

test("an infinite log is read lazily", async () => {
  async function* generateEvents() {
    for (let step = 0; ; step++) yield createEvent(step, { tag: "t", simpleValue: step });
  }
  const scalars = readScalars(generateEvents());
  await scalars.next();
  expect((await scalars.next()).value.value).toBe(1);
});

test("an invalid tensor is reported with its tag and step, after the preceding scalars", async () => {
  const metadata = { pluginData: { pluginName: "scalars" } };
  const invalidValue = { tag: "bad", metadata, tensor: { dtype: "DT_FLOAT", floatVal: [1, 2] } };
  const events = [createEvent(1, { tag: "good", simpleValue: 1 }), createEvent(2, invalidValue)];
  const { error, before } = await captureStreamError(scalarsToCsv(readScalars(events)));
  expect(error.message).toMatch('"bad" at step 2');
  expect(before).toMatch("good,1,");
});

test("a file yields the same values as its decoded events", async () => {
  const manyTags = Array.from({ length: 600 }, (_, index) => `tag ${index}`);
  const text = { data: ["a"], shape: [] };
  const events = [
    ...manyTags.map((tag) => createEvent(0, createTensorValue(tag, "text", text))),
    ...manyTags.map((tag) => createEvent(1, createTensorValue(tag, undefined, text))),
    createEvent(2, createTensorValue("image", "images", { data: ["4", "2", "x".repeat(50_000)] })),
    createEvent(3, {
      tag: "wide",
      histo: { bucketLimit: Array(900).fill(1), bucket: Array(900).fill(2) },
    }),
    createEvent(
      4,
      createTensorValue("count", "scalars", createScalar(-3, "int16")),
      createTensorValue("mesh", "mesh", text),
    ),
  ];
  const file = await open(await new Response(writeRecords(events, { type: Event })).bytes());
  const values = await Array.fromAsync(readSummaries(file.records()));
  expect(values).toEqual(await Array.fromAsync(readSummaries(events)));
  expect(values.slice(600, 1200).map(({ tag, kind }) => [tag, kind])).toEqual(
    manyTags.map((tag) => [tag, "text"]),
  );
  expect(values.slice(1200)).toMatchObject([
    { width: 4, height: 2, images: [concatBytes("x".repeat(50_000))] },
    { buckets: Array(900).fill({ count: 2 }) },
    { value: -3, dtype: "int16" },
    { plugin: "mesh", tensor: { dtype: "string" } },
  ]);
});

test("a simple value declares its tag's plugin, and equals the value in a file", async () => {
  const metadata = { pluginData: { pluginName: "text" } };
  const events = [
    createEvent(0, { tag: "t", simpleValue: 1, metadata }),
    { wallTime: 1, step: 1n, summary: { value: [{ tag: "t", simpleValue: 0.1 }] } },
    createEvent(2, createTensorValue("t", undefined, { data: ["a"], shape: [] })),
  ];
  const values = await Array.fromAsync(readSummaries(events));
  expect(values).toMatchObject([{ value: 1 }, { value: Math.fround(0.1) }, { text: ["a"] }]);
  const file = await open(await new Response(writeRecords(events, { type: Event })).bytes());
  expect(await Array.fromAsync(readSummaries(file.records()))).toEqual(values);
});

test.for([readScalars, readSummaries])("%o reads repeated tags as from a file", async (read) => {
  const bytes = Uint8Array.of(1, 2);
  const createValues = (step) => [
    { tag: "simple", simpleValue: step / 10 },
    { tag: "image", image: { width: 2, height: step, encodedImageString: bytes } },
    { tag: "audio", audio: { encodedAudioString: bytes } },
    { tag: "histogram", histo: { bucketLimit: [1], bucket: [step] } },
    createTensorValue("float", "scalars", createScalar(step / 10)),
    createTensorValue("double", "scalars", createScalar(step / 10, "float64")),
    createTensorValue("vector", "scalars", { data: Float32Array.of(1, 2) }),
    createTensorValue("text", "text", { data: ["a"], shape: [] }),
    createTensorValue("simple", undefined, createScalar(step)),
    createTensorValue("text", undefined, createScalar(step)),
  ];
  const events = [1, 2].flatMap((step) =>
    createValues(step).map((value) => createEvent(step, value)),
  );
  const file = await open(await new Response(writeRecords(events, { type: Event })).bytes());
  const expected = await Array.fromAsync(read(file.records()));
  expect(expected).toHaveLength(read === readScalars ? 8 : 20);
  expect(await Array.fromAsync(read(events.values()))).toEqual(expected);
});

test("time is linear in the number of tags", () => {
  async function countScalars({ readScalars }, eventCount) {
    function* generateEvents() {
      for (let i = 0; i < eventCount; i++) {
        const metadata = { pluginData: { pluginName: "scalars" } };
        const value = { tag: String(i).padStart(200), metadata, tensor: { dtype: "DT_FLOAT" } };
        yield { wallTime: 1, summary: { value: [value] } };
      }
    }
    return (await Array.fromAsync(readScalars(generateEvents()))).length;
  }
  expect(runCapped(countScalars, 100_000)).toBe(100_000);
});

test("a histogram fill that exceeds the heap is an error, not an abort", () => {
  async function getErrorCode({ readSummaries }) {
    const tensorShape = { dim: [{ size: 4e6 }, { size: 3 }] };
    const tensor = { dtype: "DT_DOUBLE", tensorShape, doubleVal: [0.5] };
    const value = { tag: "t", tensor, metadata: { pluginData: { pluginName: "histograms" } } };
    const values = readSummaries([{ wallTime: 1, summary: { value: [value] } }]);
    return values.next().then(
      () => "no error",
      (error) => error.code,
    );
  }
  const flags = ["--max-old-space-size=128"];
  expect(runCapped(getErrorCode, null, { flags })).toBe("OUT_OF_MEMORY");
});

test("records of another type are rejected", async () => {
  expect((await captureStreamError(readScalars([Example.create()]))).error.code).toBe("WRONG_TYPE");
});
