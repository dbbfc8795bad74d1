import { ConfigProto, diff, formatDiff, GraphDef, messageType, NodeDef } from "tensorproto";
import { describe, expect, test } from "vitest";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";
import { captureError } from "../support/errors.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeGroup,
  encodeInteger,
} from "../support/wire.js";

const diffTextMessages = (type, a, b) =>
  formatDiff(diff(type, type.fromText(a), type.fromText(b)))
    .split("\n")
    .slice(0, -1);

test("lists added, removed and changed fields as plain data", () => {
  const a = { deviceCount: { CPU: 1, GPU: 1 }, gpuOptions: { perProcessGpuMemoryFraction: 0.1 } };
  const b = {
    deviceCount: { GPU: 0 },
    gpuOptions: {},
    rpcOptions: { compressionAlgorithm: "gzip" },
  };
  const expected = [
    { path: 'device_count["CPU"]', kind: "removed", a: "1" },
    { path: 'device_count["GPU"]', kind: "changed", a: "1", b: "0" },
    { path: "gpu_options.per_process_gpu_memory_fraction", kind: "changed", a: "0.1", b: "0" },
    { path: "rpc_options", kind: "added", b: '{ compression_algorithm: "gzip" }' },
  ];
  expect(diff(ConfigProto, a, b)).toStrictEqual(expected);
  expect(diff(ConfigProto, ConfigProto.encode(a), b)).toStrictEqual(expected);
  expect(diff(ConfigProto, a, ConfigProto.encode(b).buffer)).toStrictEqual(expected);
});

test("a message of every type equals itself in another encoding, and differs from an empty one", () => {
  const cases = readJsonLines(`${dataDirectory}messages.jsonl`);
  expect(cases).not.toHaveLength(0);
  for (const { type: name, binary, text } of cases) {
    const type = messageType(name);
    const bytes = fromBase64(binary);
    expect(diff(type, bytes, type.fromText(text)), name).toEqual([]);
    expect(diff(type, bytes, {}).length > 0, name).toBe(bytes.length > 0);
  }
});

test("the order of fields and of maps, defaults and replaced entries are ignored", () => {
  const encodeMapEntry = (key, value) =>
    encodeDelimited(1, encodeDelimited(1, key), encodeInteger(2, value));
  const a = concatBytes(encodeMapEntry("CPU", 1), encodeMapEntry("GPU", 2), encodeInteger(7, 1));
  const b = concatBytes(
    encodeInteger(7, 1),
    encodeInteger(2, 0),
    encodeMapEntry("GPU", 9),
    encodeMapEntry("GPU", 2),
    encodeMapEntry("CPU", 1),
  );
  expect(diff(ConfigProto, a, b)).toEqual([]);
});

test("a oneof member that has its default value is present, and NaN equals NaN", () => {
  const formatAttribute = (value) => `attr { key: "n" value { ${value} } }`;
  expect(
    diffTextMessages(NodeDef, formatAttribute("i: 0"), formatAttribute("type: DT_HALF")),
  ).toEqual(['- attr["n"].i: 0', '+ attr["n"].type: DT_HALF']);
  expect(diffTextMessages(NodeDef, formatAttribute("f: nan"), formatAttribute("f: -nan"))).toEqual(
    [],
  );
});

describe("lists", () => {
  const createGraph = (names) => ({ node: Array.from(names, (name) => ({ name, op: "Relu" })) });

  test("a node that is inserted into a large graph is one difference", () => {
    const names = Array.from({ length: 4000 }, (_, i) => `n${i}`);
    const b = createGraph(names.toSpliced(7, 0, "new"));
    b.node[3000].op = "Tanh";
    expect(formatDiff(diff(GraphDef, createGraph(names), b))).toBe(
      '~ node["n2999"].op: "Relu" -> "Tanh"\n+ node["new"]: { name: "new" op: "Relu" }\n',
    );
  });

  test("a reordering is one difference", () => {
    expect(diff(GraphDef, createGraph("abcd"), createGraph("dcba"))).toEqual([
      { path: "node", kind: "changed", a: '"a" before "b"', b: '"b" before "a"' },
    ]);
  });

  test("elements with duplicate names are matched by index", () => {
    expect(diff(GraphDef, createGraph("aab"), createGraph("aac"))).toEqual([
      { path: "node[2].name", kind: "changed", a: '"b"', b: '"c"' },
    ]);
    expect(diff(GraphDef, createGraph("aabc"), createGraph("aac"))).toMatchObject([
      { path: "node[2]", kind: "removed" },
    ]);
  });

  test("functions are matched by signature name", () => {
    const createLibrary = (names) => ({
      library: { function: Array.from(names, (name) => ({ signature: { name } })) },
    });
    expect(diff(GraphDef, createLibrary("fg"), createLibrary("efg"))).toMatchObject([
      { path: 'library.function["e"]', kind: "added" },
    ]);
  });

  test("other elements are matched by index, allowing one insertion", () => {
    expect(
      diffTextMessages(NodeDef, 'input: ["a", "b", "c"]', 'input: ["a", "x", "b", "c"]'),
    ).toEqual(['+ input[1]: "x"']);
    expect(diffTextMessages(NodeDef, 'input: ["a", "a"]', 'input: ["a"]')).toEqual([
      '- input[1]: "a"',
    ]);
  });
});

describe("Any", () => {
  const Any = messageType("google.protobuf.Any");
  const packAny = (name, value) => ({ typeUrl: `type.googleapis.com/${name}`, value });

  test("is compared as the message that it contains", () => {
    const a = packAny(
      "tensorflow.ConfigProto",
      concatBytes(encodeInteger(2, 4), encodeInteger(7, 1)),
    );
    const b = packAny(
      "tensorflow.ConfigProto",
      concatBytes(encodeInteger(7, 1), encodeInteger(2, 8)),
    );
    expect(diff(Any, a, b)).toEqual([
      { path: "intra_op_parallelism_threads", kind: "changed", a: "4", b: "8" },
    ]);
  });

  test.each(["some.Other", "tensorflow.ConfigProto"])(
    "is compared as bytes where %s cannot be read",
    (name) => {
      expect(
        diff(Any, packAny(name, concatBytes([8])), packAny(name, concatBytes([0xff]))),
      ).toEqual([{ path: "value", kind: "changed", a: '"\\010"', b: '"\\377"' }]);
    },
  );

  test("counts toward maxDepth", () => {
    let any = {};
    for (let i = 0; i < 150; i++) any = packAny("google.protobuf.Any", Any.encode(any));
    expect(captureError(() => diff(Any, any, any)).code).toBe("LIMIT_EXCEEDED");
    expect(diff(Any, any, any, { maxDepth: 200 })).toEqual([]);
  });
});

test("unknown fields are matched by number, in any order", () => {
  const a = encodeDelimited(
    6,
    encodeInteger(900, 1),
    encodeDelimited(901, "x"),
    encodeGroup(903, encodeInteger(1, 1)),
    encodeFloat(904, 0),
  );
  const b = encodeDelimited(
    6,
    encodeGroup(903, encodeInteger(1, 1)),
    encodeInteger(902, 5),
    encodeInteger(902, 6),
    encodeDelimited(901, "y"),
    encodeInteger(900, 1),
  );
  expect(formatDiff(diff(ConfigProto, a, b))).toBe(
    [
      '~ gpu_options.901: "x" -> "y"',
      "+ gpu_options.902[0]: 5",
      "+ gpu_options.902[1]: 6",
      "- gpu_options.904: fixed32 0\n",
    ].join("\n"),
  );
});

test("long values are truncated around their first difference", () => {
  const createNode = (middle) => ({ op: "é".repeat(500) + middle + "z".repeat(500) });
  const [{ a, b }] = diff(NodeDef, createNode("A"), createNode("B"));
  expect(a).toMatch(/^…"é{10}Az{59}"…$/);
  expect(b).toMatch(/^…"é{10}Bz{59}"…$/);
  const [added] = diff(GraphDef, {}, { node: [{ input: Array(10_000).fill("x") }] });
  expect(added.b).toMatch(/^\{ (input: "x" ){8}… \}$/);
});

test("terminal control characters are escaped or replaced", () => {
  const text = "\x1b[2J\n\u009b\u202e";
  const differences = diff(NodeDef, {}, { op: text, attr: { [text]: { placeholder: text } } });
  expect(formatDiff(differences)).toMatch(/^([ -~]+\n){2}$/);
  expect(formatDiff([{ path: text, kind: "added", b: "1" }])).toBe(
    "+ \ufffd[2J\ufffd\ufffd\ufffd: 1\n",
  );
});

test("an error identifies the invalid message", () => {
  const truncated = captureError(() => diff(ConfigProto, {}, concatBytes([0x32, 5])));
  expect(truncated).toMatchObject({ code: "TRUNCATED", path: "gpu_options" });
  expect(truncated.reason).toMatch(/^in the second message/);
  expect(captureError(() => diff(ConfigProto, { gpuOption: {} }, {})).reason).toMatch(
    /^in the first message/,
  );
  expect(captureError(() => diff("ConfigProto", {}, {})).code).toBe("INVALID_ARGUMENT");
  expect(captureError(() => diff(ConfigProto, {}, {}, { absoluteTolerance: -1 })).code).toBe(
    "INVALID_ARGUMENT",
  );
});
