// The seed corpus of each target, generated from the project's fixtures and tests.
import { readdirSync, readFileSync, statSync } from "node:fs";
import ts from "typescript";
import { MALFORMED_CASES, WIRE_CASES } from "../dataset/wire-cases.js";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";
import { compileSources } from "../support/protoc.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeGroup,
  encodeInteger,
  encodePacked,
  encodeTag,
  encodeTensorHeader,
} from "../support/wire.js";

const readCases = (name) => readJsonLines(`${dataDirectory}${name}.jsonl`);

function readFixtures(pattern) {
  const directory = `${dataDirectory}written/`;
  const names = readdirSync(directory, { recursive: true }).filter(
    (name) => pattern.test(name) && statSync(directory + name).isFile(),
  );
  if (names.length === 0) throw new Error(`no fixture in ${directory} matches ${pattern}`);
  return names.map((name) => readFileSync(directory + name));
}

/** Returns every string literal in the test `files`, which includes their inputs. */
function extractStrings(...files) {
  const strings = new Set();
  const visit = (node) => {
    if (ts.isTaggedTemplateExpression(node)) strings.add(node.template.rawText ?? "");
    else if (ts.isStringLiteralLike(node)) strings.add(node.text);
    else ts.forEachChild(node, visit);
  };
  for (const file of files) {
    const source = readFileSync(new URL(`../${file}.js`, import.meta.url), "utf8");
    visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest));
  }
  return [...strings];
}

const createSequence = (length) => Uint8Array.from({ length }, (_, i) => i);

function createNpyFiles() {
  const types = "|b1 |i1 >i2 <u4 >i8 <f2 >f4 <f8 >c8 <c16 |S3 <U2 >U1 |O <M8[s] |V2".split(" ");
  const layouts = ["False, 'shape': ()", "False, 'shape': (4L,)", "True, 'shape': (2, 1, 3)"];
  return types.flatMap((type) =>
    layouts.map((layout) => {
      const header = `{'descr': '${type}', 'fortran_order': ${layout}, }\n`;
      const values = type.includes("U")
        ? Uint32Array.of(65, 0xe9, 0x20ac, 0x1f600)
        : createSequence(96);
      return concatBytes([0x93], "NUMPY", [1, 0, header.length, 0], header, values);
    }),
  );
}

/** The frames have zero checksums, which the target recomputes. */
function createRecordFile(...sizes) {
  const frames = sizes.map((size) => {
    const feature = encodeDelimited(
      2,
      encodeDelimited(1, encodeDelimited(1, createSequence(size))),
    );
    const example = encodeDelimited(1, encodeDelimited(1, encodeDelimited(1, "image"), feature));
    return concatBytes(
      BigUint64Array.of(BigInt(example.length)),
      [0, 0, 0, 0],
      example,
      [0, 0, 0, 0],
    );
  });
  return concatBytes(...frames);
}

const readSchemaSource = (name) =>
  readFileSync(new URL(`../native/schemas/${name}.proto`, import.meta.url), "utf8");

const prependTypeName = (type, ...parts) => concatBytes(`${type}\n`, ...parts);

/** Returns a sample value of a field's `type`, in each encoding. */
function createSample(type, number) {
  if (/string|bytes/.test(type)) return { text: '"YWJj"', binary: encodeDelimited(number, "abc") };
  if (type === "Everything")
    return { text: "{}", binary: encodeDelimited(number, encodeInteger(3, 1)) };
  if (/float|fixed32/.test(type)) return { text: "1", binary: encodeFloat(number, 1.5) };
  if (/double|fixed64/.test(type))
    return { text: "1", binary: concatBytes(encodeTag(number, 1), createSequence(8)) };
  return { text: type === "bool" ? "true" : "1", binary: encodeInteger(number, 1) };
}

/** Returns one message for each field of the test types that cover every field kind. */
function createFieldSamples(encoding) {
  const declaration =
    /^ {2,4}(repeated )?(?:optional )?(?:map<(\w+), )?(\w+)>? ([a-z]\w+) = (\d+)/gm;
  return [2, 3].flatMap((syntax) =>
    Array.from(readSchemaSource(`proto${syntax}`).matchAll(declaration), (match) => {
      const [, repeated, keyType, type, name, number] = match;
      const { text, binary } = createSample(type, keyType ? 2 : Number(number));
      const key = keyType && createSample(keyType, 1);
      const value = repeated ? `[${text}, ${text}]` : text;
      const forms = {
        text: key ? `${name} { key: ${key.text} value: ${text} }` : `${name}: ${value}`,
        json: `{"${name}": ${key ? `{"${key.text.replaceAll('"', "")}": ${text}}` : value}}`,
        binary: key ? encodeDelimited(Number(number), key.binary, binary) : binary,
      };
      if (name.startsWith("packed"))
        forms.binary = encodePacked(Number(number), createSequence(40));
      return prependTypeName(`test${syntax}.Everything`, forms[encoding]);
    }),
  );
}

function readMessages(encoding) {
  const rows = readCases("messages").filter((row) => row.text.length < 700);
  const selectEncoding = (row) => (encoding === "binary" ? fromBase64(row.binary) : row[encoding]);
  return rows.map((row) => prependTypeName(row.type, selectEncoding(row)));
}

/** The test suites parse their inputs as one of these two types. */
function extractTypedStrings(pattern, ...files) {
  const inputs = extractStrings(...files).filter((text) => pattern.test(text));
  return inputs.flatMap((text) => [
    prependTypeName("tensorflow.ConfigProto", text),
    prependTypeName("kitchen.Sink", text),
  ]);
}

/** Packed payloads that end near the boundary of the first fetch, and past the window. */
const longRuns = [300, 1600, 13000].map((length) =>
  Array.from({ length }, (_, i) => i ** 2 % 32749),
);

const ANY = "type.googleapis.com/kitchen.Sink";
const seconds = concatBytes(encodeInteger(1, 1700000000), encodeInteger(2, 500));

/** Returns the payloads of an uncompressed TFRecord file. */
function splitRecords(bytes) {
  const records = [];
  const file = Buffer.from(bytes);
  for (let offset = 0; offset < file.length; offset += 16 + records.at(-1).length) {
    records.push(file.subarray(offset + 12, offset + 12 + file.readUInt32LE(offset)));
  }
  return records;
}

/** Returns an Event for each layout of a Summary.Value. */
function createEvents() {
  const doubles = Float64Array.of(0, 1, 2, 0, 4, 0);
  const strings = ["4", "2", "png", "png"].map((text) => encodeDelimited(8, text));
  const tensors = [
    concatBytes(encodeTensorHeader(2, [2, 3]), encodeDelimited(4, doubles)),
    concatBytes(encodeTensorHeader(7, [2, 2]), ...strings),
    concatBytes(encodeTensorHeader(6, []), encodeInteger(7, 1)),
  ];
  const hparam = concatBytes(
    encodeDelimited(1, "loss"),
    encodeDelimited(2, encodeDelimited(3, "l2")),
  );
  const sessionStart = encodeDelimited(2, encodeDelimited(3, encodeDelimited(1, hparam)));
  const values = [
    encodeDelimited(4, encodeInteger(1, 2), encodeInteger(2, 4), encodeDelimited(4, "png")),
    encodeDelimited(5, encodeDelimited(6, doubles), encodeDelimited(7, doubles)),
    encodeDelimited(6, encodeDelimited(4, "wav")),
    encodeDelimited(9, encodeDelimited(1, encodeDelimited(1, "hparams"), sessionStart)),
    ...["scalars", "histograms", "text", "images", "audio", "graph_keras_model"].flatMap((plugin) =>
      tensors.map((tensor) =>
        concatBytes(
          encodeDelimited(8, tensor),
          encodeDelimited(9, encodeDelimited(1, encodeDelimited(1, plugin))),
        ),
      ),
    ),
  ];
  return values.map((value) =>
    encodeDelimited(5, encodeDelimited(1, encodeDelimited(1, "tag"), value)),
  );
}

export const seeds = {
  wire: () => [
    ...readMessages("binary"),
    ...createFieldSamples("binary"),
    ...longRuns.map((run) =>
      prependTypeName("test3.Everything", encodePacked(23, run), encodeDelimited(14, "after")),
    ),
    prependTypeName(
      "test2.Everything",
      encodeGroup(91, encodeInteger(1, 1)),
      encodeGroup(92),
      encodeGroup(1004),
      encodeInteger(1000, 1),
    ),
    prependTypeName(
      "test2.RequiredFields",
      encodeInteger(1, 1),
      encodeInteger(2, 1),
      encodeDelimited(5, encodeDelimited(2)),
    ),
    prependTypeName(
      "editions.Features",
      encodeGroup(5, encodePacked(3, [1, 3])),
      encodeInteger(4, 1),
      encodeDelimited(2, "a"),
    ),
    prependTypeName(
      "editions.Set",
      encodeGroup(1, encodeInteger(2, 10), encodeDelimited(3, encodeDelimited(1))),
    ),
    prependTypeName(
      "kitchen.Sink",
      encodeDelimited(17, encodeDelimited(1, ANY), encodeDelimited(2, encodeInteger(1, 1))),
    ),
    prependTypeName(
      "kitchen.Sink",
      encodeDelimited(18, seconds),
      encodeDelimited(19, seconds),
      encodeDelimited(22),
    ),
    prependTypeName(
      "kitchen.Sink",
      encodeDelimited(20, encodeDelimited(1, "a.b_c")),
      encodeDelimited(21, encodeDelimited(6)),
    ),
    prependTypeName(
      "google.protobuf.Struct",
      encodeDelimited(1, encodeDelimited(1, "a"), encodeDelimited(2, encodeInteger(1, 0))),
    ),
  ],
  text: () => [
    ...readMessages("text"),
    ...createFieldSamples("text"),
    ...readCases("typed").flatMap((row) =>
      "text" in row ? [prependTypeName(row.type, row.text)] : [],
    ),
    ...extractTypedStrings(/^\w+(:| [{<])/, "text/errors.test", "text/protoc.test"),
    prependTypeName("test2.Everything", "Single { number: 1 } Many <> [test2.extra_number]: -0x1f"),
    prependTypeName("test2.RequiredFields", "id: 1 color: RED others [{ id: 017, color: 1 }]"),
    prependTypeName(
      "editions.Features",
      "set { [editions.Item] {} } delimited { retired: [1, {a: 2}] }",
    ),
    prependTypeName(
      "kitchen.Sink",
      `any { [${ANY}] { floats: [-inf, nan, 1e3f] } } value { list_value {} }`,
    ),
    prependTypeName(
      "kitchen.Sink",
      `any { [${ANY}] { any { [${ANY}] { text: "${"a".repeat(130)}" } } } }`,
    ),
    prependTypeName("kitchen.Sink", String.raw`data: '\x41\101\u00e9\U0001F600' "\n" # note`),
  ],
  json: () => [
    ...readMessages("json"),
    ...createFieldSamples("json"),
    ...extractTypedStrings(/^\s*\{/, "json/errors.test", "json/values.test"),
    prependTypeName(
      "test2.Everything",
      '{"single": {"number": 1e1}, "[test2.extra_number]": "-1"}',
    ),
    prependTypeName("test2.RequiredFields", '{"id": 1, "color": "RED", "next": null}'),
    prependTypeName(
      "editions.Features",
      '{"set": {"[editions.Item.item]": {}}, "packed": ["FIRST", 2]}',
    ),
    prependTypeName("kitchen.Sink", `{"any": {"floats": ["NaN", -1.5e-3], "@type": "${ANY}"}}`),
    prependTypeName(
      "google.protobuf.Any",
      '{"@type": "a/google.protobuf.Duration", "value": "-1.5s"}',
    ),
    prependTypeName(
      "kitchen.Sink",
      `{"any": {"any": {"floats": [${createSequence(50)}], "@type": "${ANY}"}, "@type": "${ANY}"}}`,
    ),
    prependTypeName("google.protobuf.Timestamp", '"2024-02-29T12:00:00.5+02:00"'),
    prependTypeName("google.protobuf.FieldMask", '"a.fooBar,b"'),
    prependTypeName("google.protobuf.Value", String.raw`[null, true, {"\ud83d\ude00\n": 0.5}]`),
  ],
  editing: () =>
    [
      "small: 1 # a\r\ninner < floats: [1, - 2], text: 'a' \"b\" >; inner { first: 1 second: '' }",
      `by_name [{ key: "a" }, { key: "a" value: GREEN }]\nany { [${ANY}] {\n\tsmall: 1\n} }`,
      '{"inner": {"floats": [1], "first": 1}, "byName": {"a": 1}, "duration": "1s", "small": null}',
    ].flatMap((content) =>
      [
        ["small", "2"],
        ["inner", "{ text: 'é' } "],
        ["inner.floats", "3"],
        ["inner.floats[1]", "nan"],
        ["inner.first", "0"],
        ['by_name["a"]', "RED"],
        ["by_number[-1]", "true"],
        ["any.small", "0x10"],
        ["duration.seconds", "2"],
      ].map(([path, value]) => prependTypeName("kitchen.Sink", `${path}\n${value}\n${content}`)),
    ),
  schemas: () =>
    [
      ...["proto2", "proto3", "editions", "kitchen"].map(readSchemaSource),
      ...extractStrings("schema/syntaxes.test", "schema/loading.test").filter((text) =>
        /^\s*(syntax|edition) = .*\}\s*$/s.test(text),
      ),
      'syntax = "proto3"; message M { map<int32, M> a = 1; optional bool b = 2; oneof c { M d = 3; } }',
      'syntax = "proto3"; import "google/protobuf/struct.proto";',
    ].map((source) => compileSources({ "seed.proto": source })),
  tensors: () => [
    ...readCases("tensors")
      .map((row) => fromBase64(row.proto))
      .filter((proto) => proto.length < 400),
    ...longRuns.map((run) =>
      concatBytes(encodeTensorHeader(5, [run.length + 1]), encodePacked(7, run)),
    ),
    ...longRuns.map((run) =>
      concatBytes(encodeTensorHeader(19, [run.length]), encodeDelimited(4, Uint16Array.from(run))),
    ),
    concatBytes(encodeTensorHeader(7, [3]), encodeDelimited(8, createSequence(2100))),
  ],
  detection: () => [
    ...readFixtures(/^[\w-]+\.(?!jsonl)\w+$/).map((file) =>
      concatBytes("file\n", file.subarray(0, 600)),
    ),
    ...readFixtures(/(image|int64|float)-tensor|rewriter\.config/).map((file) =>
      concatBytes("file\n", file.subarray(0, 5000)),
    ),
    ...readFixtures(/(image|int64|float)-tensor|rewriter\.config/).map((file) =>
      concatBytes("saved_model.pb\n", file.subarray(0, 5000)),
    ),
    ...["binary", "text", "json"].flatMap((encoding) =>
      readMessages(encoding).filter((_, i) => i % 8 === 0),
    ),
    ...extractStrings("detect/errors.test").map((text) =>
      concatBytes("a.tfrecord\n", Buffer.from(text, "latin1")),
    ),
    concatBytes("variables.data-00000-of-00001\n", createSequence(40)),
  ],
  literals: () => [
    ...readCases("typed").flatMap((row) => row.literal ?? []),
    ...extractStrings("literals/literals.test"),
  ],
  "feature-lines": () => [
    ...extractStrings("tables/json-lines.test"),
    ...extractStrings("tables/csv.test"),
    '{"context":{"a":["NaN"]},"featureLists":{"b":[[1.5],[]]},"$dtypes":{"a":"string"}}',
  ],
  npy: createNpyFiles,
  weights: () => [
    '{"__metadata__":{"a":"b"},"w":{"dtype":"F32","shape":[2,2],"data_offsets":[0,16]}}',
    '[{"paths":["a/b.bin"],"weights":[{"name":"w","shape":[2],"dtype":"string"}]}]',
    `{"format":"graph-model","modelTopology":{},"weightsManifest":[{"paths":["a"],"weights":[
      {"name":"w","shape":[],"dtype":"int32","quantization":{"dtype":"uint8","min":0,"scale":1}}]}]}`,
  ],
  rest: () => [
    '\x01{"instances":[{"a":[NaN,1e3],"b":-Infinity},{"a":[0,1],"b":2}]}',
    '\x07{"signature_name":"s","inputs":{"a":[{"b64":"/w=="},"text"],"b":[]}}',
    '\x09{"outputs":[[-9223372036854775808],[1]]}',
    '\x0a{"predictions":[true,false]}',
  ],
  records: () => [
    ...readFixtures(/tfrecord|tfevents|warmup/).map((file) => file.subarray(0, 2000)),
    ...[[0, 1, 200], [1700], [4050, 9], [33000, 9]].map((sizes) => createRecordFile(...sizes)),
  ],
  "example-columns": () => [
    ...[...WIRE_CASES, ...MALFORMED_CASES].map(([, record]) => record),
    ...splitRecords(readFileSync(`${dataDirectory}faults/late-feature-list.tfrecord`)),
    ...splitRecords(createRecordFile(0, 1, 200, 4050, 33000)),
  ],
  statistics: () => [
    readFileSync(`${dataDirectory}statistics/version-1.tpstats`),
    ...splitRecords(readFileSync(`${dataDirectory}faults/late-feature-list.tfrecord`)),
  ],
  "record-contents": () => [
    ...readFixtures(/tfevents/).flatMap(splitRecords),
    ...createEvents(),
    ...splitRecords(readFileSync(`${dataDirectory}faults/late-feature-list.tfrecord`)),
    ...splitRecords(createRecordFile(0, 1, 200)),
  ],
  checkpoint: () => readFixtures(/ckpt\./).map((file) => file.subarray(0, 8000)),
};
