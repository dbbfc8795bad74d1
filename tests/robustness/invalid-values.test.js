import { deepStrictEqual } from "node:assert/strict";
import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import {
  decodeTensor,
  encodeTensor,
  GraphDef,
  NodeDef,
  TensorProto,
  TensorProtoError,
  toTensorProto,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { createRandomBytes } from "../support/random.js";
import { toPartialMessage, createMessageArbitraries, getStorage } from "./support/messages.js";
import { builtInTypes, loadedTypes } from "./support/schema.js";
import { writers } from "./support/writers.js";

const writerEntries = Object.entries(writers);
const subjects = [
  loadedTypes[0],
  ...builtInTypes.filter(({ type }) =>
    /^tensorflow.(NodeDef|TensorProto|ConfigProto|GPUOptions|AttrValue(.ListValue)?|Feature)$/.test(
      type.typeName,
    ),
  ),
];

function detachArray(array) {
  structuredClone(array, { transfer: [array.buffer] });
  return array;
}

function expectWritten(type, createInput, expected) {
  const bytes = type.encode(expected);
  for (const [name, write] of writerEntries) {
    deepStrictEqual([name, write(type, createInput(), bytes)], [name, bytes]);
  }
}

function expectRejected(type, input, expectedDetails) {
  for (const [name, write] of writerEntries) {
    const { path, code } = captureError(() => write(type, input));
    expect({ name, path, code }).toMatchObject({ name, ...expectedDetails });
  }
}

describe("an invalid value is rejected with its path", () => {
  const alwaysInvalid = [
    Symbol("s"),
    () => 1,
    new Map(),
    new Date(0),
    Promise.resolve(),
    Object(1),
    Object("a"),
  ];
  const notNumbers = ["1", "", true, false, [], [1], {}, { valueOf: () => 1 }];
  const notIntegers = [...notNumbers, 0.5, NaN, Infinity];
  const invalidByType = {
    double: [...notNumbers, 0n, 1n],
    float: [...notNumbers, 0n, 1e39, -1e39],
    int32: [...notIntegers, 0n, 2 ** 31, -(2 ** 31) - 1, 2 ** 32],
    uint32: [...notIntegers, 0n, -1, 2 ** 32],
    int64: [...notIntegers, 2 ** 53, 2n ** 63n, -(2n ** 63n) - 1n, 2n ** 64n],
    uint64: [...notIntegers, 2 ** 53, -1, -1n, 2n ** 64n],
    bool: [0, 1, "", "true", [], {}],
    string: [0, 1, false, [], ["a"], { length: 0 }, new Uint8Array(1), "\ud83d", "a\ude00b"],
    bytes: [0, "", "a", false, [], [1], { length: 0 }, detachArray(new Uint8Array(8))],
    enum: ["", "red", "constructor", "__proto__", "0", 0.5, 2 ** 31, 0n, false, [], {}],
    message: [0, "", "a", false, 1n, [], new Uint8Array(0), new ArrayBuffer(1)],
  };
  const notLists = [
    0,
    "",
    "ab",
    false,
    {},
    { length: 0 },
    { length: 1, 0: 1 },
    new Set([1]),
    new DataView(new ArrayBuffer(8)),
    detachArray(new Float32Array(2)),
  ];
  const notMaps = [0, "", "ab", false, [], [["a", 1]], new Uint8Array(0)];

  /** Pairs of an invalid value for the field, and the path within it. */
  function listInvalidValues({ label, type, keyType }) {
    const values = [...alwaysInvalid, ...invalidByType[getStorage(type)]];
    const withEmptyPath = (list) => [...alwaysInvalid, ...list].map((value) => [value, ""]);
    const elements = [...values, undefined, null];
    if (label === "repeated") {
      return [
        ...withEmptyPath(notLists),
        ...elements.map((value) => [[value], "[0]"]),
        [Array(3), "[0]"],
      ];
    }
    if (label !== "map") return values.map((value) => [value, ""]);
    const key = keyType === "bool" ? "true" : "1";
    return [
      ...withEmptyPath(notMaps),
      ...elements.map((value) => [{ [key]: value }, `["${key}"]`]),
    ];
  }

  // Each invalid value goes to one writer in turn, in a partial message and in a complete one.
  test.each(subjects)("in every field of $type.typeName", ({ type }) => {
    let writerIndex = 0;
    for (const field of type.fields) {
      for (const [value, innerPath] of listInvalidValues(field)) {
        const [name, write] = writerEntries[writerIndex++ % writerEntries.length];
        for (const rest of [{}, type.create()]) {
          const { path } = captureError(() => write(type, { ...rest, [field.property]: value }));
          deepStrictEqual([name, value, path], [name, value, field.property + innerPath]);
        }
      }
    }
  });

  test.each([null, 0, "", "name: 'a'", [], new Map(), () => ({})])(
    "%o is not a message",
    (input) => {
      expectRejected(NodeDef, input, { code: "INVALID_VALUE" });
    },
  );

  test("a misspelled property beside all the right ones, or instead of one", () => {
    const { op, ...others } = NodeDef.create({ op: "Add" });
    expectRejected(NodeDef, { ...NodeDef.create(), opp: op }, { path: "opp" });
    expectRejected(NodeDef, { ...others, opp: op }, { path: "opp" });
  });

  test.each([
    [{ name: "a\ud83d", op: "\ude00b" }, "name"],
    [{ input: ["é", "\ud83d", "\ude00"] }, "input[1]"],
    [{ input: ["x".repeat(5000) + "\ud83d", "", "\ude00"] }, "input[0]"],
    [{ name: "\ufffd", device: "\udc00" }, "device"],
    [{ attr: { "\ud83d": { placeholder: "\ude00" } } }, 'attr["\\ud83d"]'],
  ])("surrogates in adjacent strings do not join: %j", (node, path) => {
    expectRejected(NodeDef, node, { code: "INVALID_UTF8", path });
  });

  test("a cycle, through a field, a list or a map", () => {
    for (const createCycle of [
      (all) => (all.oneAll = all),
      (all) => (all.listAll = [all, all]),
      (all) => (all.toAll = { a: all, b: all }),
    ]) {
      const all = {};
      createCycle(all);
      expectRejected(loadedTypes[0].type, all, { code: "LIMIT_EXCEEDED" });
    }
  });
});

test("any value at all is written or rejected, consistently by every writer", async () => {
  const anything = fc.anything({
    withBigInt: true,
    withTypedArray: true,
    withSparseArray: true,
    withNullPrototype: true,
    withMap: true,
    withBoxedValues: true,
    maxDepth: 1,
    stringUnit: "binary",
  });
  const [{ type }] = loadedTypes;
  const properties = type.fields.map(({ property }) => property).filter((name) => name !== "any");
  const predicate = (property, value) => {
    const input = { listAll: [{}, { [property]: value }] };
    let normalized;
    try {
      normalized = type.decode(type.encode(input));
    } catch (error) {
      expect(error).toBeInstanceOf(TensorProtoError);
      return expectRejected(type, input, { code: error.code, path: error.path });
    }
    expectWritten(type, () => input, normalized);
  };
  await fc.assert(fc.property(fc.constantFrom(...properties), anything, predicate), {
    seed: 7,
    numRuns: 400,
  });
});

describe("a message means the same when it is", () => {
  /** Rebuilds a message from its leaves up, passing each object and array through `change`. */
  function transformMessage(value, change) {
    if (typeof value !== "object") return value;
    if (ArrayBuffer.isView(value)) return change.typed?.(value) ?? value;
    if (Array.isArray(value)) {
      const items = value.map((item) => transformMessage(item, change));
      return change.array?.(items) ?? items;
    }
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      transformMessage(item, change),
    ]);
    return change.object?.(Object.fromEntries(entries)) ?? Object.fromEntries(entries);
  }

  const inBuffer = (makeBuffer) => (array) => {
    const moved = new array.constructor(makeBuffer(array.byteLength + 16), 8, array.length);
    moved.set(array);
    return moved;
  };
  const proxied = (target) => new Proxy(target, {});
  const realm = runInNewContext("this.globalThis");
  class Holder {}
  const withGetters = (before) => (object) => {
    const getter = (key) => ({ enumerable: true, get: () => (before(), object[key]) });
    return Object.defineProperties(
      {},
      Object.fromEntries(Object.keys(object).map((key) => [key, getter(key)])),
    );
  };
  function useLibrary() {
    NodeDef.decode(NodeDef.encode({ name: "é", attr: { a: { s: new Uint8Array(2000) } } }));
    captureError(() => NodeDef.encode({ name: "inner", op: 1 }));
  }

  const representations = {
    frozen: { object: Object.freeze, array: Object.freeze },
    "behind proxies": { object: proxied, array: proxied },
    "without prototypes": { object: (object) => Object.setPrototypeOf(object, null) },
    "of a class": { object: (object) => Object.setPrototypeOf(object, Holder.prototype) },
    "from another realm": {
      object: (object) => realm.Object.fromEntries(Object.entries(object)),
      array: (array) => realm.Array.from(array),
      typed: (array) => realm[array.constructor.name].from(array),
    },
    "in shared memory": { typed: inBuffer((size) => new SharedArrayBuffer(size)) },
    "in resizable memory": {
      typed: inBuffer((size) => new ArrayBuffer(size, { maxByteLength: size })),
    },
    "made of getters that use the library": { object: withGetters(useLibrary) },
  };

  test.each(Object.entries(representations))("%s", async (_, change) => {
    for (const { type, schema } of subjects) {
      const predicate = (message, isComplete) => {
        const input = transformMessage(
          isComplete ? message : toPartialMessage(schema, type.typeName, message),
          change,
        );
        expectWritten(type, () => input, message);
      };
      const messages = createMessageArbitraries(schema, { isSmall: change.typed === undefined })(
        type.typeName,
      );
      await fc.assert(fc.property(messages, fc.boolean(), predicate), { seed: 7, numRuns: 5 });
    }
  });
});

describe("a getter in the middle of a message", () => {
  const weights = createRandomBytes(1, 5000);
  const node = (name) => ({ name, attr: { value: { tensor: { tensorContent: weights } } } });
  const createGraphWithGetter = (action) => ({
    node: [
      node("before é"),
      {
        get name() {
          action();
          return "middle";
        },
        op: "Add",
      },
      node("after"),
    ],
  });
  const plain = structuredClone(createGraphWithGetter(() => {}));

  test.each([new RangeError("mine"), "a string", undefined, null])("may throw %s", (thrown) => {
    const input = createGraphWithGetter(() => {
      throw thrown;
    });
    for (const [, write] of writerEntries) {
      let caught = "nothing";
      try {
        write(GraphDef, input);
      } catch (error) {
        caught = error;
      }
      expect(caught).toBe(thrown);
      expectWritten(GraphDef, () => plain, plain);
    }
  });

  test.each([
    ["makes the memory grow", () => NodeDef.toText({ name: "x".repeat(2 ** 23) })],
    ["writes the same type", () => GraphDef.encode(plain)],
    ["is rejected", () => captureError(() => GraphDef.decode(Uint8Array.of(10, 9)))],
    ["has other limits", () => NodeDef.encode({}, { maxDepth: 0, maxMessageBytes: 0 })],
    [
      "converts a tensor",
      () => decodeTensor(encodeTensor({ dtype: "float16", data: Int16Array.from(weights) })),
    ],
    [
      "catches its own getter's error",
      () =>
        expect(() => GraphDef.encode(createGraphWithGetter(() => JSON.parse("")))).toThrow(
          SyntaxError,
        ),
    ],
  ])("may make a call that %s", (_, action) => {
    expectWritten(GraphDef, () => createGraphWithGetter(action), plain);
  });

  test.each([
    ["shrinks", (buffer) => buffer.resize(10)],
    ["grows", (buffer) => buffer.resize(9000)],
    ["detaches", (buffer) => structuredClone(buffer, { transfer: [buffer] })],
  ])("is rejected if it %s an array that came before", (_, change) => {
    for (const write of [TensorProto.encode, TensorProto.clone, decodeTensor]) {
      const buffer = new ArrayBuffer(5000, { maxByteLength: 9000 });
      const input = {
        dtype: "DT_HALF",
        tensorShape: { dim: [{ size: 2500 }] },
        tensorContent: new Uint8Array(buffer),
        // Fields are read in the order of their keys or of their numbers.
        get stringVal() {
          change(buffer);
          return [];
        },
      };
      expect(captureError(() => write(input)).message).toMatch(/resized or detached/);
    }
  });
});

test("a Proxy is not read as a typed array, and cannot truncate a value with its length", () => {
  const floatVal = new Proxy(new Float32Array(3), {});
  expect(captureError(() => TensorProto.encode({ floatVal })).path).toBe("floatVal");
  const createProxyWithLength = (length) =>
    new Proxy([], { get: (_, key) => (key === "length" ? length : 1) });
  expect(TensorProto.clone({ floatVal: createProxyWithLength(1.5) }).floatVal).toEqual(
    Float32Array.of(1),
  );
  expect(
    captureError(() => TensorProto.encode({ floatVal: createProxyWithLength(-1) })).code,
  ).toMatch(/LIMIT|MEMORY/);
});

test("a tensor's invalid values are rejected, whatever its dtype", async () => {
  const anything = fc.anything({
    withBigInt: true,
    withTypedArray: true,
    withSparseArray: true,
    maxDepth: 1,
  });
  const tensors = fc.record(
    {
      dtype: fc.constantFrom(
        "float32",
        "float16",
        "int8",
        "int64",
        "bool",
        "string",
        "complex64",
        "variant",
      ),
      shape: fc.oneof(fc.constant(undefined), fc.constant(undefined), anything),
      data: fc.oneof(anything, fc.array(anything, { maxLength: 2 })),
    },
    { requiredKeys: ["data"] },
  );
  const predicate = (tensor) => {
    let bytes;
    try {
      bytes = encodeTensor(tensor);
    } catch (error) {
      expect(error).toBeInstanceOf(TensorProtoError);
      expect(captureError(() => toTensorProto(tensor)).message).toBe(error.message);
      return;
    }
    expect(TensorProto.encode(toTensorProto(tensor))).toEqual(bytes);
    const { dtype, data } = decodeTensor(bytes);
    const isNested = Array.isArray(tensor.data) && dtype !== "string";
    const flatten = (item) => (Array.isArray(item) || ArrayBuffer.isView(item) ? [...item] : item);
    const values = isNested ? tensor.data.flatMap(flatten) : tensor.data;
    expect(data).toHaveLength(values.length);
  };
  await fc.assert(fc.property(tensors, predicate), { seed: 7, numRuns: 1000 });
});
