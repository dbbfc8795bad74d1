// Every export is called with each part of a valid call's arguments replaced by an invalid value.
import { readdirSync } from "node:fs";
import { inspect } from "node:util";
import * as library from "tensorproto";
import { describe as describeField } from "tensorproto/descriptions";
import { describe, expect, test } from "vitest";
import { dataDirectory } from "../support/data.js";
import { descriptorSet } from "./support/schema.js";

const { AttrValue, ConfigProto, Event, Example, open, StringList, TensorProtoError } = library;

const detached = new Uint8Array(8);
structuredClone(detached, { transfer: [detached.buffer] });
const invalidValues = [
  ...[undefined, null, true, -1, 1.5, NaN, 2 ** 53, 1n, "", "text", "\ud83d", Symbol("s")],
  ...[() => 1, {}, Object.create(null), [], [null], Array(2), new Map([[1, 2]])],
  ...[
    new Uint8Array(3),
    new DataView(new ArrayBuffer(3)),
    detached,
    new Proxy(new Uint8Array(3), {}),
  ],
];

const ignoreCall = () => {};
const limits = { maxDepth: 9, maxMessageBytes: 1e6, maxTensorBytes: 1e6 };
const options = { ...limits, ignoreUnknown: true };
const task = { signal: new AbortController().signal, onProgress: ignoreCall };
const readOptions = { ...limits, copy: false, bits: true };
const tensor = { dtype: "float32", shape: [1, 2], data: Float32Array.of(1, 2) };
const strings = {
  dtype: "string",
  shape: [1],
  data: new StringList(Uint8Array.of(97), Uint32Array.of(0, 1)),
};
const tensorBytes = library.encodeTensor(tensor);
const message = { list: { s: [Uint8Array.of(1)], i: [1n] } };
const example = library.toExample({ a: 1n, b: "b", c: Float32Array.of(1) });
const sequence = { context: { a: 1n }, featureLists: { b: [["b"]] } };
const event = Event.create({
  step: 1n,
  summary: {
    value: [
      { tag: "a", simpleValue: 1 },
      { tag: "b", histo: { bucket: [1], bucketLimit: [1] } },
    ],
  },
});
const graph = library.MetaGraphDef.create({
  graphDef: { node: [{ op: "Add" }] },
  signatureDef: { a: { inputs: { x: { name: "x" } } } },
});
const differences = [
  ...library.diff(ConfigProto, {}, { allowSoftPlacement: true }),
  ...library.diff(
    library.TensorProto,
    tensorBytes,
    library.encodeTensor({ ...tensor, data: [1, 3] }),
  ),
];
const records = await open(`${dataDirectory}written/examples-zlib.tfrecord`);
const checkpoint = await open(`${dataDirectory}written/dtypes/ckpt`);
const constants = await open(tensorBytes);
const readFirst = async (items) => (await items[Symbol.asyncIterator]().next()).value;
const [variable, constant] = await Promise.all(
  [checkpoint.tensors(), constants.tensors()].map(readFirst),
);
const archives = [
  [{ a: tensor }, { ...limits, onSkipped: ignoreCall, metadata: { a: "b" } }],
  [[{ name: "a", dtype: "float32", shape: [1, 2], read: async () => tensor }]],
];

/** Valid arguments, for one or more calls of each function. */
const calls = {
  checkFile: [[constants, { ...limits, ...task }]],
  decodeTensor: [[tensorBytes, readOptions], [library.toTensorProto(tensor)]],
  decompress: [[tensorBytes, limits]],
  diff: [
    [
      AttrValue,
      message,
      new Uint8Array(0),
      { ...limits, absoluteTolerance: 1, relativeTolerance: 1 },
    ],
  ],
  diffFiles: [[constants, constants, { ...limits, ...task, absoluteTolerance: 1 }]],
  discoverSources: [[[{ path: "a", file: tensorBytes }]]],
  encodeTensor: [
    [tensor, { ...limits, typedFields: true, allowOverflow: true }],
    [structuredClone(strings)],
  ],
  escapeText: [["a", { maxLength: 9 }]],
  fieldSpans: [[tensorBytes, limits]],
  findByteLanguage: [["go"]],
  formatBytes: [[tensorBytes, "go", limits]],
  formatDiff: [[differences]],
  formatElement: [
    [tensor, 0],
    [strings, 0, { maxLength: 9 }],
  ],
  formatNumber: [[1, "float32"]],
  fromExample: [[example]],
  fromNpy: [[library.toNpy(tensor), readOptions]],
  fromSequenceExample: [[library.toSequenceExample(sequence)]],
  guessByteLanguage: [["0a"]],
  listUnknownFields: [[AttrValue, message, limits]],
  loadSchema: [[descriptorSet]],
  messageType: [["ConfigProto"]],
  messageTypeNames: [[]],
  nearestName: [["nmae", ["name"]]],
  open: [
    [
      Buffer.from("b: true newer: 1"),
      { ...options, ...task, type: "AttrValue", name: "a", onIgnored: ignoreCall },
    ],
    [[{ path: "a", file: new Uint8Array(0) }], { type: "three.All", schema: descriptorSet }],
    [
      tensorBytes,
      {
        type: library.TensorProto,
        schema: { messageType: library.messageType, messageTypeNames: library.messageTypeNames },
      },
    ],
  ],
  parseBytes: [["0a", "hex", limits]],
  readScalars: [[[event], limits]],
  readSummaries: [[[event], limits]],
  safeFileNames: [[["a"], ".npy"]],
  scalarsToCsv: [[[{ tag: "a", step: 1n, wallTime: 1, value: 1, dtype: "float32" }]]],
  showUnknown: [[tensorBytes, limits]],
  summarizeModel: [[graph]],
  tensorStatistics: [[tensor, { bins: 2 }]],
  toCsv: [[tensor, limits]],
  toExample: [[{ a: [1], b: "b" }, { a: "int64" }]],
  toJsonLines: [
    [[example], Example, { ...options, features: true }],
    [[example], Example, { indent: 0 }],
    [[tensorBytes], undefined],
  ],
  toNpy: [[tensor, limits]],
  toNpz: archives,
  toSafetensors: archives,
  toSequenceExample: [[sequence, { a: "int64" }]],
  toTensorProto: [[tensor, { ...limits, typedFields: true }]],
  writeRecords: [[[example], { ...limits, type: Example, compression: "gzip" }], [[tensorBytes]]],
};

const members = {
  create: [AttrValue.create, [message, options]],
  decode: [AttrValue.decode, [AttrValue.encode(message), options]],
  encode: [AttrValue.encode, [message, options]],
  fromText: [AttrValue.fromText, ["newer: 1", { ...options, onIgnored: ignoreCall }]],
  toText: [AttrValue.toText, [message, options]],
  fromJson: [AttrValue.fromJson, ['{"newer":1}', { ...options, onIgnored: ignoreCall }]],
  toJson: [
    AttrValue.toJson,
    [message, { ...options, indent: 1, protoNames: true, emitDefaults: true }],
  ],
  merge: [
    (target, ...rest) => AttrValue.merge(copyData(target), ...rest),
    [message, message, options],
  ],
  equals: [AttrValue.equals, [message, message, options]],
  clone: [AttrValue.clone, [message, options]],
  byteLength: [AttrValue.byteLength, [message, options]],
  describe: [describeField, ["tensorflow.GPUOptions", "allow_growth"]],
  "schema.messageType": [library.loadSchema(descriptorSet).messageType, ["three.All"]],
  "file.records": [
    records.records,
    [{ ...task, raw: false, ignoreUnknown: true, skipDamaged: true, onDamage: ignoreCall }],
  ],
  "file.tensors": [checkpoint.tensors, [{ signal: task.signal, kind: "variable" }]],
  "variable.read": [variable.read, [{ ...readOptions, ...task }]],
  "constant.read": [constant.read, [{ ...readOptions, ...task }]],
  "constant.validate": [constant.validate, [{ ...limits, ...task }]],
  "new StringList": [
    (...parts) => new StringList(...parts).toStrings(),
    [strings.data.bytes, strings.data.offsets],
  ],
  "StringList.at": [(index) => strings.data.at(index), [0]],
};

// Message types and opened files are opaque.
const isData = (value) =>
  Array.isArray(value) || (value?.constructor === Object && !value.fields && !value.tensors);

function copyData(value) {
  if (Array.isArray(value)) return value.map(copyData);
  if (!isData(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, value]) => [key, copyData(value)]));
}

/** Yields copies of `original` with one value replaced, each with the path and the new value. */
function* generateMutations(original, path = "") {
  for (const [key, value] of Object.entries(original)) {
    const replaceValue = (value) =>
      Object.assign(Array.isArray(original) ? [] : {}, original, { [key]: value });
    for (const invalidValue of invalidValues)
      yield [replaceValue(invalidValue), `${path}[${key}]`, invalidValue];
    if (!isData(value)) continue;
    for (const [inner, ...details] of generateMutations(value, `${path}[${key}]`))
      yield [replaceValue(inner), ...details];
  }
}

/** Lazy results fail only when they are used. */
async function callAndUse(call, args) {
  const result = await call(...args);
  if (result?.[Symbol.asyncIterator] || result?.next) for await (const item of result) void item;
}

// Each module has `calls` in the form of `calls` above, and `wrappedCalls` in that of `members`.
for (const name of readdirSync(new URL("calls", import.meta.url))) {
  const module = await import(new URL(`calls/${name}`, import.meta.url));
  Object.assign(calls, module.calls);
  Object.assign(members, module.wrappedCalls);
}

const testCases = [
  ...Object.entries(calls).flatMap(([name, all]) => all.map((args) => [name, library[name], args])),
  ...Object.entries(members).map(([name, [call, args]]) => [name, call, args]),
];

test("every function that the package exports has a test case", () => {
  const functions = Object.keys(library).filter((name) => typeof library[name] === "function");
  const untested = functions.filter((name) => !(name in calls || name in members));
  expect(untested.sort()).toEqual(["StringList", "TensorProtoError"]);
});

test.each(testCases)("%s throws nothing but a TensorProtoError", async (_, call, args) => {
  await callAndUse(call, args);
  const unexpectedErrors = {};
  for (const [changed, path, invalidValue] of generateMutations(args)) {
    await callAndUse(call, changed).catch((error) => {
      if (!(error instanceof TensorProtoError))
        unexpectedErrors[path] ??= `${inspect(invalidValue)}: ${error}`;
    });
  }
  expect(unexpectedErrors).toEqual({});
});

// In a valid call, an options object is recognized by a property that only options have.
const OPTION_NAMES = ["maxDepth", "signal", "maxLength", "bins"];
const isOptions = (value) => isData(value) && OPTION_NAMES.some((name) => name in value);
const casesWithOptions = testCases.filter(([, , args]) => isOptions(args.at(-1)));

describe.each(casesWithOptions)("the options of %s", (_, call, args) => {
  const callWith = (extra) => callAndUse(call, args.with(-1, { ...args.at(-1), ...extra }));

  test("reject a misspelled name, and suggest the nearest", async () => {
    const expected = OPTION_NAMES.find((option) => option in args.at(-1));
    const misspelled = expected.slice(0, -2) + expected.at(-1) + expected.at(-2);
    await expect(callWith({ [misspelled]: 1 })).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      reason: `unknown option "${misspelled}"; did you mean ${expected}?`,
    });
  });

  test("reject a value of the wrong type", async () => {
    await expect(callWith({ ignoreUnknown: "yes" })).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      reason: 'ignoreUnknown must be a boolean, but is "yes"',
    });
  });

  test("may include the options of other functions", async () => {
    await expect(callWith({ typedFields: true, protoNames: true })).resolves.toBeUndefined();
  });
});

test("an index is accepted as the options, so that a function can be passed to map", () => {
  const bytes = ConfigProto.encode({ placementPeriod: 3 });
  expect([bytes, bytes].map(ConfigProto.decode)[1].placementPeriod).toBe(3);
  expect(() => ConfigProto.decode(bytes, "ignoreUnknown")).toThrow("expected an options object");
});
