// The benchmark cases. `goal` is the target for the fastest peer's time divided by tensorproto's.
// `input` takes a scale factor, or the bytes of the corpus `file`, or nothing if its size is fixed.
import { ConfigProto, GraphDef } from "tensorproto";
import * as inputs from "./inputs.js";

const MILLION = 1_000_000;

/** Returns a case for each operation in `goals`. The goal is `null` if no peer has the operation. */
const createCases = (subject, goals) =>
  Object.entries(goals).map(([operation, goal]) => ({ ...subject, operation, goal }));

const createVariant = (subject, suffix, overrides) => ({
  ...subject,
  name: `${subject.name}, ${suffix}`,
  ...overrides,
});

const defineTensor = (name, dtype, length, typedFields, distribution = dtype) => ({
  name,
  type: "tensorflow.TensorProto",
  dtype,
  typedFields,
  input: (scale) => inputs.createTensor(dtype, length * scale, typedFields, distribution),
});
const defineMessage = (name, type, input, file) => ({
  name,
  type: `tensorflow.${type}`,
  input,
  file,
});

const content = defineTensor("16 MB tensor_content", "float32", 4 * MILLION, false);
const typedTensors = [
  ["float_val", "float32"],
  ["int64_val (token ids)", "int64"],
  ["int64_val (timestamps)", "int64", "timestamps"],
  ["int64_val (mixed lengths)", "int64", "mixedInt64"],
  ["int_val (pixels)", "uint8"],
  ["int_val (signed)", "int8"],
  ["int_val (mixed lengths)", "int32", "mixedInt32"],
  ["half_val", "float16"],
].map(([name, dtype, distribution]) =>
  defineTensor(`1M ${name}`, dtype, MILLION, true, distribution),
);
const fewFloats = defineTensor("1,000 float_val", "float32", 1000, true);
const strings = defineTensor("10,000 strings", "string", 10_000, true);

const graph = defineMessage("graph of 4,000 nodes", "GraphDef", (scale) =>
  inputs.createGraph(4000 * scale),
);
const frozen = defineMessage("frozen graph", "GraphDef", (scale) =>
  inputs.createGraph(240 * scale, 6000),
);
const config = defineMessage("config", "ConfigProto", () => ConfigProto.encode(inputs.config));
const example = defineMessage("Example", "Example", () => inputs.createExample());
const wideExample = defineMessage("Example of 5,000 features", "Example", (scale) =>
  inputs.createWideExample(5000 * scale),
);
const examples = defineMessage("10,000 Examples", "Example", (scale) =>
  inputs.createExamples(10_000 * scale),
);
const events = defineMessage("10,000 Events", "Event", (scale) =>
  inputs.createEvents(10_000 * scale),
);
const defineRequest = (length) =>
  defineMessage(
    `PredictRequest, ${length.toLocaleString("en")} values`,
    "serving.PredictRequest",
    (scale) => inputs.createRequest(length * scale),
  );
const loaded = { ...graph, name: "graph, loaded schema", isLoaded: true };
const createLiteralBytes = (scale) => inputs.createRandomBytes(MILLION * scale);
const defineLiteral = (language) => ({
  ...defineMessage(`1 MB as ${language}`, "TensorProto", createLiteralBytes),
  language,
});

const estimator = defineMessage(
  "real Estimator graph",
  "GraphDef",
  (file) => GraphDef.encode(GraphDef.fromText(file)),
  "graphdef-text/tensorflow__tfx/taxi_estimator.pbtxt",
);
const realFrozen = defineMessage(
  "real frozen graph",
  "GraphDef",
  (file) => file,
  "graphdef/sonos__tract/hey_snips_3.pb",
);
const realModel = defineMessage(
  "real SavedModel",
  "SavedModel",
  (file) => file,
  "saved-model/SciSharp__TensorFlow.NET/lstm_from_sequential/saved_model.pb",
);

const binaryGoals = { decode: 2, encode: 1.25 };
const graphGoals = { ...binaryGoals, fromText: 8, toText: 5, fromJson: 4, toJson: 2.5 };
const frozenGoals = { decode: 2, encode: 1, fromText: 10, toText: 5 };
const createDetectionCases = (subject, ...encodings) =>
  encodings.flatMap((encoding) =>
    createCases(createVariant(subject, encoding, { encoding }), { open: 0.5 }),
  );

const sections = {
  Tensors: [
    createCases(content, { decodeTensor: 1, encodeTensor: 1, toTensorProto: 1 }),
    ...typedTensors.map((tensor) => createCases(tensor, { decodeTensor: 10, encodeTensor: 10 })),
    createCases(fewFloats, { decodeTensor: 2.5, encodeTensor: 1, toTensorProto: 1 }),
    createCases(strings, { decodeTensor: 2, encodeTensor: 2 }),
  ],
  Messages: [
    createCases(graph, { ...graphGoals, clone: 2, equals: 2, merge: 2, byteLength: 1 }),
    createCases(frozen, { ...frozenGoals, fromJson: 1, toJson: 1 }),
    createCases(config, {
      decode: 1,
      encode: 0.75,
      fromText: 4,
      toText: 2,
      fromJson: 2,
      toJson: 2,
    }),
    createCases(createVariant(config, "peer verifies", { isVerified: true }), { encode: 1.1 }),
    createCases(
      { ...config, partial: inputs.config },
      { create: 1, clone: 1, equals: 1, merge: 1, byteLength: 1 },
    ),
    createCases(example, { decode: 1.5, encode: 1 }),
    createCases(defineRequest(128), { decode: 1, encode: 1 }),
    createCases(defineRequest(100_000), { decode: 2, encode: 2 }),
    createCases(estimator, graphGoals),
    createCases(realFrozen, frozenGoals),
    createCases(realModel, binaryGoals),
  ],
  Conversion: [graph, estimator].map((subject) =>
    createCases(subject, { binaryToJson: 5, jsonToBinary: 5, binaryToText: 15, textToBinary: 15 }),
  ),
  "Loaded schemas": [
    createCases({ ...config, name: "and a first decode", isLoaded: true }, { loadSchema: 1 }),
    createCases(loaded, { decode: 1, encode: 1, fromText: 1, toText: 1, fromJson: 1, toJson: 1 }),
  ],
  Detection: [
    createDetectionCases(graph, "binary", "text", "json"),
    createDetectionCases(frozen, "binary", "text"),
    createDetectionCases(config, "binary", "text", "json"),
    createDetectionCases(estimator, "binary", "text"),
    createDetectionCases(realFrozen, "binary"),
    createDetectionCases(realModel, "binary", "json"),
  ],
  "Records and exports": [
    createCases(examples, { records: 2, "records, gzip": 1, writeRecords: 1.5, toJsonLines: 1 }),
    createCases(createVariant(examples, "features", { options: { features: true } }), {
      toJsonLines: null,
    }),
    createCases({ ...content, name: "16 MB" }, { toNpy: null, fromNpy: null }),
    createCases(frozen, { toNpz: null, toSafetensors: null }),
    createCases(defineTensor("100,000 floats", "float32", 100_000), {
      toCsv: 1,
      tensorStatistics: 2,
    }),
    createCases(defineTensor("100,000 int64", "int64", 100_000), { toCsv: 1, tensorStatistics: 2 }),
    createCases(strings, { toCsv: 2 }),
    createCases(events, { readSummaries: null, scalarsToCsv: null }),
  ],
  Tools: [
    createCases({ ...config, mutation: "incrementThreadCount" }, { diff: null }),
    createCases(createVariant(graph, "5% edited", { mutation: "editNodes" }), { diff: null }),
    createCases(createVariant(graph, "all renamed", { mutation: "renameNodes" }), {
      diff: null,
      formatDiff: null,
    }),
    createCases(createVariant(frozen, "all weights", { mutation: "perturbWeights" }), {
      diff: null,
    }),
    createCases(graph, {
      tensors: null,
      summarizeModel: null,
      showUnknown: null,
      fieldSpans: null,
    }),
    createCases(example, { fromExample: null, toExample: null }),
    ...["hex", "base64", "c", "python"].map((language) =>
      createCases(defineLiteral(language), { formatBytes: null, parseBytes: null }),
    ),
  ],
};

const addTitle = (benchmark) => ({
  ...benchmark,
  title: `${benchmark.operation}: ${benchmark.name}`,
});

export const benchmarks = Object.entries(sections).flatMap(([section, lists]) =>
  lists.flat().map((benchmark) => addTitle({ ...benchmark, section })),
);

/** The scalable cases, and one large map, which would expose a linear search for each key. */
export const scalingBenchmarks = [
  ...benchmarks.filter(
    ({ input, file, name }) => input.length === 1 && !file && !/\b(128|1,000)\b/.test(name),
  ),
  ...createCases(
    { ...wideExample, mutation: "incrementFeatures" },
    { ...graphGoals, merge: null, equals: null, diff: null },
  ).map(addTitle),
];
