import {
  AttrValue,
  ConfigProto,
  GraphDebugInfo,
  GraphDef,
  NodeDef,
  TensorProto,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeGroup,
  encodeInteger,
  encodePacked,
  encodeTag,
} from "../support/wire.js";

describe("what is absent", () => {
  test("holds its default, or is undefined where it has presence", () => {
    expect(NodeDef.decode(new Uint8Array(0))).toStrictEqual({
      name: "",
      op: "",
      input: [],
      device: "",
      attr: {},
      experimentalDebugInfo: undefined,
      experimentalType: undefined,
    });
    expect(TensorProto.decode(new Uint8Array(0))).toMatchObject({
      dtype: "DT_INVALID",
      tensorContent: new Uint8Array(0),
      floatVal: new Float32Array(0),
      int64Val: new BigInt64Array(0),
    });
  });

  test("differs from a zero that was set, in a oneof and in proto2", () => {
    expect(AttrValue.decode(encodeInteger(3, 0))).toStrictEqual({ i: 0n });
    expect(AttrValue.encode({ i: 0n })).toEqual(encodeInteger(3, 0));
    const frame = GraphDebugInfo.FileLineCol;
    expect(frame.decode(encodeInteger(2, 0))).toMatchObject({ line: 0, col: undefined });
    expect(frame.encode({ line: 0 })).toEqual(encodeInteger(2, 0));
    expect(ConfigProto.encode({ placementPeriod: 0 })).toHaveLength(0);
  });

  test("is not shared between results", () => {
    const [a, b] = [TensorProto.create(), TensorProto.create()];
    a.stringVal.push(new Uint8Array(1));
    structuredClone(a, { transfer: [a.floatVal.buffer] });
    expect(structuredClone(b)).toEqual(TensorProto.create());
  });
});

describe("a field that occurs again", () => {
  test("replaces a scalar, merges with a message and adds to a list", () => {
    const first = concatBytes(
      encodeInteger(3, 1),
      encodeDelimited(6, encodeInteger(4, 1)),
      encodeDelimited(4, "a"),
    );
    const second = concatBytes(
      encodeInteger(3, 2),
      encodeDelimited(6, encodeDelimited(2, "BFC")),
      encodeDelimited(4, "b"),
    );
    expect(ConfigProto.decode(concatBytes(first, second))).toMatchObject({
      placementPeriod: 2,
      gpuOptions: { allowGrowth: true, allocatorType: "BFC" },
      deviceFilters: ["a", "b"],
    });
  });

  test("clears the other members of its oneof", () => {
    const list = (number) => encodeDelimited(1, encodePacked(3, [number]));
    const value = AttrValue.decode(concatBytes(list(1), encodeInteger(3, 5), list(2)));
    expect(value.i).toBeUndefined();
    expect(value.list.i).toEqual(BigInt64Array.of(2n));
  });

  test.each([1, 1000, 100_000])("may be packed or not, with runs of %i", (length) => {
    const floats = Float32Array.from({ length }, (_, i) => i / 2);
    const ints = Int32Array.from({ length }, (_, i) => (i % 7 ? i : -i));
    const runs = concatBytes(encodeDelimited(5, floats), encodePacked(7, ints));
    const tensor = TensorProto.decode(
      concatBytes(runs, encodeFloat(5, 9), encodeInteger(7, 9), runs),
    );
    expect(tensor.floatVal).toEqual(Float32Array.from([...floats, 9, ...floats]));
    expect(tensor.intVal).toEqual(Int32Array.from([...ints, 9, ...ints]));
  });
});

describe("a map", () => {
  const entry = (key, value) =>
    encodeDelimited(1, encodeDelimited(1, key), encodeInteger(2, value));

  test("takes the last entry of a key, and defaults for what an entry lacks", () => {
    const bytes = concatBytes(
      entry("a", 1),
      entry("a", 2),
      encodeDelimited(1),
      encodeDelimited(1, encodeDelimited(1, "b")),
    );
    expect(ConfigProto.decode(bytes).deviceCount).toEqual({ a: 2, "": 0, b: 0 });
  });

  test("has __proto__ as a key like any other", () => {
    const bytes = encodeDelimited(
      5,
      encodeDelimited(1, "__proto__"),
      encodeDelimited(2, encodeInteger(3, 7)),
    );
    const node = NodeDef.decode(bytes);
    expect(Object.keys(node.attr)).toEqual(["__proto__"]);
    expect(node.attr.i).toBeUndefined();
    expect(NodeDef.encode(NodeDef.merge(NodeDef.create(), node))).toEqual(bytes);
  });

  test("is written in the order of its keys", () => {
    const deviceCount = { "\u{1F600}": 4, b: 2, "\uFF5E": 3, a: 1 };
    expect(ConfigProto.encode({ deviceCount })).toEqual(
      concatBytes(entry("a", 1), entry("b", 2), entry("\uFF5E", 3), entry("\u{1F600}", 4)),
    );
  });
});

describe("what the schema does not know", () => {
  const unknown = concatBytes(
    encodeInteger(900, -1),
    encodeGroup(901, encodeFloat(1, 2)),
    encodeDelimited(3, "wrong type"),
  );

  test("is kept, and written back after the known fields", () => {
    const config = ConfigProto.decode(concatBytes(unknown, encodeInteger(7, 1)));
    expect(config.$unknown).toEqual(unknown);
    expect(ConfigProto.encode(ConfigProto.clone(config))).toEqual(
      concatBytes(encodeInteger(7, 1), unknown),
    );
  });

  test("is dropped only on request", () => {
    expect(ConfigProto.decode(unknown, { ignoreUnknown: true })).not.toHaveProperty("$unknown");
    expect(ConfigProto.encode({ $unknown: unknown }, { ignoreUnknown: true })).toHaveLength(0);
  });

  test("stays a number, in an enum", () => {
    const bytes = encodeDelimited(1, encodePacked(6, [1, 77, -3]));
    expect(AttrValue.decode(bytes).list.type).toEqual(["DT_FLOAT", 77, -3]);
    expect(AttrValue.encode(AttrValue.decode(bytes))).toEqual(bytes);
  });
});

describe("the input", () => {
  const bytes = encodeDelimited(2, "abc");

  test("may be any buffer or view", () => {
    const padded = concatBytes([1, 2, 3], bytes, [4]);
    const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
    shared.set(bytes);
    const forms = [
      bytes.buffer,
      Buffer.from(bytes),
      new DataView(padded.buffer, 3, 5),
      shared.buffer,
    ];
    for (const form of forms) expect(AttrValue.decode(form).s).toEqual(concatBytes("abc"));
  });

  test("is viewed by bytes fields, which clone copies", () => {
    const value = AttrValue.decode(bytes);
    expect(value.s.buffer).toBe(bytes.buffer);
    expect(AttrValue.clone(value).s.buffer).not.toBe(bytes.buffer);
  });

  test("is rejected if it is not bytes, or detached", () => {
    const detachedBytes = bytes.slice();
    structuredClone(detachedBytes.buffer, { transfer: [detachedBytes.buffer] });
    expect(captureError(() => AttrValue.decode(detachedBytes)).message).toMatch(/detached/);
    expect(captureError(() => AttrValue.decode("abc")).code).toBe("INVALID_ARGUMENT");
  });

  test("is named as text, if that is why it does not decode", () => {
    expect(
      captureError(() => TensorProto.decode(concatBytes("dtype: DT_FLOAT\n"))).message,
    ).toMatch(/fromText/);
    expect(
      captureError(() => NodeDef.decode(encodeDelimited(1, "x".repeat(40)).slice(0, 30))).message,
    ).not.toMatch(/fromText/);
  });

  test("keeps every character of its strings", () => {
    const input = ["\uFEFFmark", "", "naïve 東京 🙂", "\0", "é".repeat(70_000), "plain"];
    expect(
      NodeDef.decode(concatBytes(...input.map((text) => encodeDelimited(3, text)))).input,
    ).toEqual(input);
    expect(NodeDef.decode(NodeDef.encode({ input })).input).toEqual(input);
  });
});

describe("corrupt input", () => {
  const node = (...fields) => encodeDelimited(1, ...fields);
  const attr = (value) => encodeDelimited(5, encodeDelimited(1, "T"), encodeDelimited(2, value));

  test.each([
    ["a cut", node(encodeDelimited(1, "name")).slice(0, -1), "TRUNCATED", "node", 0],
    [
      "bad UTF-8",
      concatBytes(node(), node(encodeDelimited(2, [0xff]))),
      "INVALID_UTF8",
      "node[1].op",
      4,
    ],
    [
      "an overrun",
      concatBytes(node(attr([0x12, 9])), node()),
      "INVALID_BINARY",
      'node[0].attr["T"].s',
      9,
    ],
    [
      "a long varint",
      concatBytes(encodeTag(3, 0), Array(10).fill(0x80), [1]),
      "INVALID_BINARY",
      "version",
      0,
    ],
    ["an open group", concatBytes(encodeTag(9, 3)), "TRUNCATED", undefined, 0],
    ["wire type 7", concatBytes(node(), [0x4f]), "INVALID_BINARY", undefined, 2],
  ])("%s has a code, a path and an offset", (_, bytes, code, path, offset) => {
    const error = captureError(() => GraphDef.decode(bytes));
    expect([error.code, error.path, error.offset]).toEqual([code, path, offset]);
    expect(GraphDef.decode(encodeInteger(3, 5)).version).toBe(5);
  });
});
