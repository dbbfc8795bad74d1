import { ConfigProto, GraphDef, open, parseDocument, toNpy } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { Sink } from "../support/kitchen.js";
import { Node } from "./support.js";

test("a binary message keeps its unknown fields at every level", () => {
  const $unknown = Uint8Array.of(0xf8, 0x07, 1);
  const createConfig = (visibleDeviceList) =>
    ConfigProto.encode({
      gpuOptions: { visibleDeviceList, allowGrowth: true, $unknown },
      $unknown,
    });
  const document = parseDocument(createConfig("0"), { type: ConfigProto, ignoreUnknown: true });
  document.set("gpu_options.visible_device_list", "1,2");
  expect(document.toBytes()).toEqual(createConfig("1,2"));
});

test("a binary Any is unpacked and packed again", () => {
  const createSink = (small) =>
    Sink.encode(Sink.fromText(`any { [a.b/kitchen.Sink] { inner { small: ${small} } } }`));
  const document = parseDocument(createSink(1), { type: Sink });
  document.set("any.inner.small", 300);
  expect(document.get("any.inner.small")).toBe(300);
  expect(document.toBytes()).toEqual(createSink(300));
});

test.for([
  [
    '{"small": 1, "newer": [{"a": "}"}]}',
    ["set", "small", 0],
    '{"small": 0, "newer": [{"a": "}"}]}',
  ],
  [
    '{\r\n\t"unsigned_large": 1\r\n}\r\n',
    ["set", 'inner.by_name["a"]', "GREEN"],
    '{\r\n\t"unsigned_large": 1,\r\n\t"inner": {\r\n\t\t"by_name": {\r\n\t\t\t"a": "GREEN"\r\n\t\t}\r\n\t}\r\n}\r\n',
  ],
  ['{\n  "inner": {}\n}', ["set", "inner.large", 1], '{\n  "inner": {\n    "large": "1"\n  }\n}'],
  ['{"floats":[1.0]}', ["append", "floats", 0.1], '{"floats":[1.0,0.1]}'],
  ['{"first": 1, "small": 2}', ["set", "second", '"'], '{"second": "\\"", "small": 2}'],
  ['{"inner": null}', ["set", "inner.small", 1], '{"inner": {"small":1}}'],
  ['{"duration": "1.5s"}', ["set", "duration.seconds", 2], '{"duration": "2.500s"}'],
  ['{"small": 0, "text": "a"}', ["delete", "small"], '{"text": "a"}'],
  [
    '\uFEFF{"byNumber": {"-1": true, "2": true}}',
    ["delete", "by_number[2]"],
    '\uFEFF{"byNumber": {"-1": true}}',
  ],
])("JSON %j after %j", ([json, [method, ...args], expected]) => {
  const document = parseDocument(json, { type: Sink, ignoreUnknown: true });
  document[method](...args);
  expect(Buffer.from(document.toBytes()).toString()).toBe(expected);
});

test("a new JSON entry gets its own value where its key sorts first", () => {
  const document = parseDocument('{"table":{"b":{}}}', { type: Node });
  document.set('table["a"].count', 1);
  expect(Buffer.from(document.toBytes()).toString()).toBe('{"table":{"b":{},"a":{"count":1}}}');
});

test.for([
  "# A pipeline\nmodel { ssd { num_classes: 1 } }",
  "item { id: 1 name: 'a' }",
  "model_config_list { config { name: 'a' } }",
  "max_batch_size { value: 8 }",
  "max_batch_size: 8 num_batch_threads: 1 batch_timeout_micros: 1",
  "log_device_placement: true",
  "node { name: 'a' op: 'NoOp' }",
  "node { name: 'a' compute_cost: 1 }",
  "saved_model_schema_version: 1",
])("a document has the type that open detects: %j", async (text) => {
  expect(parseDocument(text).type).toBe((await open(Buffer.from(text))).messageType);
});

test("an empty file is text format unless its name is that of a binary file", () => {
  const getEncoding = (name) =>
    parseDocument(new Uint8Array(), { type: ConfigProto, name }).encoding;
  expect(["a.pbtxt", "a.pb"].map(getEncoding)).toEqual(["text", "binary"]);
});

test.for([
  [toNpy({ data: Float32Array.of(1) }), /a .npy file, not one message/],
  ["32022001", /byte literal/],
  ['{"noSuchName": 1}', /JSON/],
])("input %# cannot be edited", ([content, reason]) => {
  expect(captureError(() => parseDocument(content)).reason).toMatch(reason);
});

test.for(["toText", "toJson", "encode"])("an absent element has no defaults after %s", (method) => {
  const content = GraphDef[method]({ node: [{ name: "a", attr: { n: { i: 1 } } }] });
  const document = parseDocument(content, { type: GraphDef });
  expect(document.print('node["a"].op')).toBe("\n");
  expect(document.print('node[0].attr["n"].b')).toBe("false\n");
  for (const path of ["node[1].op", "node[1].input", 'node["b"].op', 'node[0].attr["m"].i'])
    expect(document.print(path)).toBeUndefined();
});
