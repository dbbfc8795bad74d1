import {
  Example,
  fromExample,
  fromSequenceExample,
  SequenceExample,
  toExample,
  toSequenceExample,
} from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import { createTensor } from "../support/exports.js";
import { concatBytes } from "../support/wire.js";

const roundTripExample = (example) => fromExample(Example.decode(Example.encode(example)));

test.each([
  [7n, undefined, BigInt64Array.of(7n)],
  [[true, false], undefined, BigInt64Array.of(1n, 0n)],
  [Int32Array.of(-1, 2), undefined, BigInt64Array.of(-1n, 2n)],
  [new Set([2n ** 63n - 1n]), undefined, BigInt64Array.of(2n ** 63n - 1n)],
  [Float64Array.of(1, 0.1), undefined, Float32Array.of(1, 0.1)],
  ["é", undefined, [concatBytes("é")]],
  [Buffer.of(1, 2), undefined, [concatBytes([1, 2])]],
  [Uint8Array.of(1).buffer, undefined, [concatBytes([1])]],
  [["a", concatBytes([0])], undefined, [concatBytes("a"), concatBytes([0])]],
  [createTensor({ data: ["a", "b"] }).data, undefined, [concatBytes("a"), concatBytes("b")]],
  [[1, 2], "float32", Float32Array.of(1, 2)],
  [[1, 2], "int64", BigInt64Array.of(1n, 2n)],
  [Uint8Array.of(1, 2), "int64", BigInt64Array.of(1n, 2n)],
  [[1n], "float32", Float32Array.of(1)],
  [[], "float32", new Float32Array(0)],
  [[], undefined, []],
])("%o, typed as %s", (x, type, expected) => {
  const features = roundTripExample(toExample({ x }, type && { x: type }));
  expect(features).toEqual({ x: expected });
  expect(roundTripExample(toExample(features))).toEqual(features);
});

test("toExample converts and rejects the same values as toSequenceExample", () => {
  const lists = [
    1,
    0.5,
    1e39,
    NaN,
    2 ** 53,
    true,
    1n,
    2n ** 63n,
    "",
    "é",
    "x".repeat(70),
    "\ud83d",
  ];
  lists.push([1n, true], [1n, 1], ["a", Buffer.from("b")], Array(1), Uint8Array.of(1), null);
  lists.push(Float32Array.of(1), BigInt64Array.of(1n), new Float32Array(0), Int32Array.of(1));
  const getOutcome = (build) => {
    try {
      return build();
    } catch ({ reason }) {
      return reason;
    }
  };
  for (const types of [{}, { a: "float32" }, { a: "int64" }, { a: "string" }, { a: "int" }]) {
    for (const a of lists) {
      expect(getOutcome(() => toExample({ a }, types).features)).toStrictEqual(
        getOutcome(() => toSequenceExample({ context: { a } }, types).context),
      );
    }
  }
});

test("toExample copies its arrays", () => {
  const features = { a: Float32Array.of(1), b: BigInt64Array.of(1n), c: Buffer.of(1) };
  const example = toExample(features);
  for (const array of Object.values(features)) array[0]--;
  const { a, b, c } = fromExample(example);
  expect([a[0], b[0], c[0][0]]).toEqual([1, 1n, 1]);
});

test("an empty array gets no type that other records could contradict", () => {
  expect(Example.toText(toExample({ x: [] }))).not.toMatch("_list");
});

test.each([
  [[1, 2], undefined, "could be float32 or int64"],
  [0.5, undefined, "could be float32 or int64"],
  [[1n, "a"], undefined, "mix int64 and string"],
  [[[1n]], undefined, "flat list"],
  [[Float32Array.of(1)], undefined, "flat list"],
  [null, undefined, "null"],
  ["\ud800", undefined, "surrogate"],
  [[0.5], "int64", "0.5"],
  [[2n ** 63n], undefined, "9223372036854775808"],
  [[1], "string", "holds 1"],
  [["1"], "float32", '"1"'],
  [[1], "float", 'must be "float32"'],
])("rejects %o, typed as %s", (x, type, reason) => {
  const error = captureError(() => toExample({ x }, type && { x: type }));
  expect(error.message).toMatch(reason);
  expect(error.path).toMatch('feature["x"]');
});

test("any string is a valid feature name, and an undefined value is omitted", () => {
  const features = { ["__proto__"]: 1n, constructor: "a", absent: undefined };
  expect(Object.keys(roundTripExample(toExample(features))).sort()).toEqual([
    "__proto__",
    "constructor",
  ]);
});

test("a SequenceExample has one type for all the steps of a feature", () => {
  const sequence = { context: { id: 4 }, featureLists: { at: [[1, 2], 0.5], ids: [[], [1n]] } };
  const example = toSequenceExample(sequence, { id: "int64", at: "float32" });
  expect(fromSequenceExample(SequenceExample.decode(SequenceExample.encode(example)))).toEqual({
    context: { id: BigInt64Array.of(4n) },
    featureLists: {
      at: [Float32Array.of(1, 2), Float32Array.of(0.5)],
      ids: [BigInt64Array.of(), BigInt64Array.of(1n)],
    },
  });
  const mixed = { featureLists: { x: [[1n], Float32Array.of(1)] } };
  expect(captureError(() => toSequenceExample(mixed)).message).toMatch("mix int64 and float32");
});

test("rejects an Example in place of a SequenceExample, and the reverse", () => {
  expect(captureError(() => fromExample(toSequenceExample({ context: {} }))).code).toBe(
    "INVALID_ARGUMENT",
  );
  expect(captureError(() => fromSequenceExample(toExample({}))).code).toBe("INVALID_ARGUMENT");
  expect(captureError(() => toSequenceExample({ feature_lists: {} })).message).toMatch(
    "feature_lists",
  );
  expect(captureError(() => fromExample(new Uint8Array(2))).code).toBe("INVALID_ARGUMENT");
});

test("rejects a feature name that UTF-8 cannot encode", () => {
  expect(captureError(() => toExample({ "\ud800": 1n })).code).toBe("INVALID_UTF8");
});
