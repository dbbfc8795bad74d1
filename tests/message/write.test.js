import {
  AttrValue,
  ConfigProto,
  DataType,
  Event,
  GraphDef,
  loadSchema,
  NodeDef,
  TensorProto,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { compileSources } from "../support/protoc.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeInteger,
  encodePacked,
} from "../support/wire.js";

describe("writers take", () => {
  test("partial messages, in any order of keys", () => {
    const config = {
      allowSoftPlacement: true,
      rpcOptions: null,
      gpuOptions: { allowGrowth: true },
    };
    expect(ConfigProto.encode(config)).toEqual(
      concatBytes(encodeDelimited(6, encodeInteger(4, 1)), encodeInteger(7, 1)),
    );
  });

  test("plain arrays, other typed arrays, and safe integers for bigint", () => {
    const numbers = [1, -Number.MAX_SAFE_INTEGER, 2 ** 32];
    expect(TensorProto.encode({ int64Val: numbers })).toEqual(encodePacked(10, numbers));
    expect(TensorProto.encode({ intVal: Int8Array.of(-1, 2) })).toEqual(encodePacked(7, [-1, 2]));
    expect(TensorProto.create({ floatVal: [0.1] }).floatVal).toEqual(Float32Array.of(0.1));
  });

  test("an enum by name or by number", () => {
    expect(TensorProto.create({ dtype: DataType.DT_HALF }).dtype).toBe("DT_HALF");
    expect(TensorProto.encode({ dtype: "DT_HALF" })).toEqual(encodeInteger(1, 19));
  });

  test("negative zero, which is not the default", () => {
    expect(AttrValue.encode({ f: -0 })).toEqual(encodeFloat(4, -0));
    const gpuOptions = { perProcessGpuMemoryFraction: -0 };
    expect(ConfigProto.decode(ConfigProto.encode({ gpuOptions }))).toMatchObject({ gpuOptions });
  });

  test("several large arrays", () => {
    const createBytes = (seed) => Uint8Array.from({ length: 50_000 }, (_, i) => i * seed);
    const tensor = {
      stringVal: [createBytes(3), concatBytes("short"), createBytes(5)],
      floatVal: new Float32Array(createBytes(1)),
    };
    expect(TensorProto.decode(TensorProto.encode(tensor))).toMatchObject(tensor);
    expect(TensorProto.clone(tensor)).toMatchObject(tensor);
    expect(TensorProto.byteLength(tensor)).toBe(TensorProto.encode(tensor).length);
  });

  test("a getter that calls back into the library", () => {
    const inner = { name: "x".repeat(3_000_000) };
    const outer = {
      name: "outer",
      get op() {
        return NodeDef.decode(NodeDef.encode(inner)).name.slice(-2);
      },
      input: ["after"],
    };
    expect(NodeDef.decode(NodeDef.encode(outer))).toMatchObject({
      name: "outer",
      op: "xx",
      input: ["after"],
    });
  });
});

describe("writers reject", () => {
  const inNode = (node) => ({ node: [{}, node] });
  const inAttr = (value) => inNode({ attr: { T: value } });
  const attr = 'node[1].attr["T"]';

  test.each([
    [inNode({ nmae: "x" }), "node[1].nmae", /did you mean name\?/],
    [inNode({ experimental_type: {} }), "node[1].experimental_type", /mean experimentalType\?/],
    [inNode({ name: 5 }), "node[1].name", /expected a string, but got 5/],
    [inNode({ name: "\uD83D" }), "node[1].name", /unpaired surrogate/],
    [inNode({ input: "a" }), "node[1].input", /expected an array/],
    [inNode({ input: ["a", undefined] }), "node[1].input[1]", /expected a string/],
    [inNode({ attr: new Map([["T", {}]]) }), "node[1].attr", /but got a Map/],
    [inNode([]), "node[1]", /but got an Array/],
    [inNode(new Uint8Array(2)), "node[1]", /but got a Uint8Array/],
    [inAttr({ i: 1, f: 1 }), `${attr}.f`, /i is set too, and the oneof value takes only one/],
    [inAttr({ i: 2n ** 63n }), `${attr}.i`, /out of range for int64/],
    [inAttr({ i: 2 ** 53 }), `${attr}.i`, /pass a bigint/],
    [inAttr({ f: 1e39 }), `${attr}.f`, /out of range for float/],
    [inAttr({ b: 1 }), `${attr}.b`, /expected true or false/],
    [inAttr({ s: "text" }), `${attr}.s`, /expected bytes/],
    [inAttr({ type: "DT_FLAOT" }), `${attr}.type`, /did you mean DT_FLOAT\?/],
    [inAttr({ tensor: { uint64Val: [-1] } }), `${attr}.tensor.uint64Val[0]`, /range for uint64/],
    [{ version: 1.5 }, "version", /expected an integer/],
    [{ version: 2 ** 31 }, "version", /out of range for int32/],
    [
      { debugInfo: { framesById: { "01": {} } } },
      'debugInfo.framesById["01"]',
      /expected a map key of type/,
    ],
    [{ $unknown: Uint8Array.of(0x0a, 5) }, "$unknown", /complete wire-format fields/],
  ])("%#: with the path $1", (graph, path, reason) => {
    for (const writer of ["encode", "toText", "create", "byteLength"]) {
      const error = captureError(() => GraphDef[writer](graph));
      expect(error.path).toBe(path);
      expect(error.message).toMatch(reason);
    }
  });

  test("a second oneof member, whose slot holds a pending string", () => {
    const source = 'syntax = "proto3"; message M { oneof choice { string a = 1; string b = 2; } }';
    const OneofType = loadSchema(compileSources({ "m.proto": source })).messageType("M");
    // A string of this length fills the buffer of pending strings.
    const longString = "x".repeat(0x4000);
    const event = {
      fileVersion: longString,
      graphDef: new Uint8Array(5).fill(255),
      summary: { value: [{ tag: longString }] },
    };
    expect(captureError(() => Event.encode(event)).path).toBe("graphDef");
    expect(captureError(() => OneofType.encode({ a: longString, b: "éé" })).path).toBe("b");
  });

  test("a message that contains itself", () => {
    const value = { func: { attr: {} } };
    value.func.attr.self = value;
    expect(captureError(() => AttrValue.encode(value)).code).toBe("LIMIT_EXCEEDED");
  });

  test("nothing misspelled, with ignoreUnknown", () => {
    expect(GraphDef.encode({ nodes: [], version: 1 }, { ignoreUnknown: true })).toEqual(
      encodeInteger(3, 1),
    );
  });
});

test("a getter's own error reaches the caller, and the next call works", () => {
  const getterError = new RangeError("mine");
  const node = {
    get name() {
      throw getterError;
    },
  };
  expect(() => GraphDef.encode({ node: [node] })).toThrow(getterError);
  expect(GraphDef.encode({ version: 1 })).toEqual(encodeInteger(3, 1));
});

test("a class's getters are written, like its other properties", () => {
  class Base {
    get allowSoftPlacement() {
      return true;
    }
  }
  class Config extends Base {
    logDevicePlacement = true;
    helper() {}
  }
  expect(ConfigProto.encode(new Config())).toEqual(
    concatBytes(encodeInteger(7, 1), encodeInteger(8, 1)),
  );
});

test("bytes are not a message or a map, and are rejected without listing their keys", () => {
  const bytes = new Uint8Array(2 ** 28);
  expect(captureError(() => ConfigProto.toText(bytes)).reason).toMatch(
    /plain object .* a Uint8Array/,
  );
  expect(captureError(() => ConfigProto.encode({ deviceCount: bytes })).path).toBe("deviceCount");
});

test("an array that was transferred is not read as an empty one", () => {
  const floatVal = Float32Array.of(1, 2);
  structuredClone(floatVal, { transfer: [floatVal.buffer] });
  expect(captureError(() => TensorProto.encode({ floatVal })).message).toMatch(
    /^floatVal: .*detached/,
  );
});

test("equals holds each message to the limit, not the two together", () => {
  const value = { s: new Uint8Array(98) };
  expect(AttrValue.equals(value, value, { maxMessageBytes: 100 })).toBe(true);
});
