import * as fc from "fast-check";
import {
  decodeTensor,
  diff,
  encodeTensor,
  formatDiff,
  GraphDef,
  loadSchema,
  TensorProto,
  toTensorProto,
} from "tensorproto";
import { expect, test } from "vitest";
import { dataDirectory, fromBase64, readJsonLines } from "../support/data.js";
import { captureError } from "../support/errors.js";
import { concatBytes, encodeDelimited, encodeInteger } from "../support/wire.js";

const createTensorProto = (dtype, shape, fields) => ({
  dtype,
  tensorShape: { dim: shape.map((size) => ({ size })) },
  ...fields,
});
const diffValues = (dtype, a, b, options) =>
  diff(TensorProto, encodeTensor({ dtype, data: a }), encodeTensor({ dtype, data: b }), options);

test("reports the count, the maximum error and its position", () => {
  const createConstantGraph = (data) => ({
    node: [
      {
        name: "w",
        attr: { value: { tensor: toTensorProto({ dtype: "float32", shape: [2, 3], data }) } },
      },
    ],
  });
  const differences = diff(
    GraphDef,
    createConstantGraph([1, 2, 3, 4, 5, 6]),
    createConstantGraph([1, 2.25, 3, 4.5, 5, 6.5]),
  );
  expect(differences).toStrictEqual([
    {
      path: 'node["w"].attr["value"].tensor',
      kind: "values",
      a: "4",
      b: "4.5",
      count: 3,
      firstPositions: [
        [0, 1],
        [1, 0],
        [1, 2],
      ],
      total: 6,
      maxError: 0.5,
      index: 3,
      position: [1, 0],
    },
  ]);
  expect(formatDiff(differences)).toBe(
    '~ node["w"].attr["value"].tensor: 3 of 6 values differ, largest error 0.5 at [1,0]: 4 -> 4.5; first differences at [0,1] [1,0] [1,2]\n',
  );
});

test("each of TensorFlow's tensors equals itself after re-encoding", () => {
  const cases = readJsonLines(`${dataDirectory}tensors.jsonl`).filter((row) => !("error" in row));
  expect(cases).not.toHaveLength(0);
  for (const { name, proto } of cases) {
    const bytes = fromBase64(proto);
    const stored = diff(TensorProto, bytes, encodeTensor(decodeTensor(bytes)));
    expect(
      stored.filter(({ path }) => !/^(version_number|tensor_shape|\d+)/.test(path)),
      name,
    ).toEqual([]);
  }
});

test("comparing fills matches an element-wise comparison", async () => {
  const values = fc.array(fc.integer({ min: -2, max: 2 }), { maxLength: 6 });
  const storage = fc.constantFrom(
    ["DT_INT8", "intVal"],
    ["DT_INT16", "intVal"],
    ["DT_INT32", "intVal"],
    ["DT_DOUBLE", "doubleVal"],
  );
  const property = fc.property(
    storage,
    values,
    values,
    fc.boolean(),
    ([dtype, field], x, y, asContent) => {
      const [a, b] = [x, y].map((list) => createTensorProto(dtype, [6], { [field]: list }));
      const [left, right] = [a, b].map((proto) => decodeTensor(proto));
      const errors = Array.from(left.data, (value, i) => Math.abs(value - right.data[i]));
      const maxError = Math.max(...errors);
      const count = errors.filter(Boolean).length;
      expect(diff(TensorProto, a, asContent ? encodeTensor(right) : b)).toMatchObject(
        count > 0 ? [{ count, maxError, index: errors.indexOf(maxError) }] : [],
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["DT_FLOAT", "floatVal", [1, 2], [1, 3]],
  ["DT_HALF", "halfVal", [0], [0, 0x3c00]],
  ["DT_STRING", "stringVal", [concatBytes("a")], [concatBytes("a"), concatBytes("b")]],
  ["DT_RESOURCE", "resourceHandleVal", [], [{}, { name: "b" }]],
])("a huge fill of %s is not expanded", (dtype, field, x, y) => {
  const [a, b] = [x, y].map((list) => createTensorProto(dtype, [1e7, 1e7], { [field]: list }));
  expect(diff(TensorProto, a, b)[0]).toMatchObject({
    count: 1e14 - 1,
    total: 1e14,
    position: [0, 1],
  });
});

test("NaN equals NaN, and is infinitely far from a number", () => {
  expect(diffValues("float32", [NaN, Infinity, 0], [NaN, Infinity, -0])).toEqual([]);
  const options = { absoluteTolerance: 1e300, relativeTolerance: 1 };
  expect(
    diffValues("float64", [NaN, 1, -Infinity], [1, Infinity, Infinity], options),
  ).toMatchObject([{ count: 3, maxError: Infinity, a: "nan", b: "1" }]);
});

test("64-bit integers are exact", () => {
  const maxUint64 = 2n ** 64n - 1n;
  expect(diffValues("uint64", [maxUint64], [maxUint64 - 1n])).toMatchObject([
    { maxError: 1, a: `${maxUint64}`, b: `${maxUint64 - 1n}` },
  ]);
  expect(diffValues("int64", [-(2n ** 63n)], [2n ** 63n - 1n])).toMatchObject([
    { maxError: 2 ** 64 },
  ]);
  expect(diffValues("int64", [0n], [2n ** 53n + 1n], { absoluteTolerance: 2 ** 53 })).toHaveLength(
    1,
  );
});

test("tolerances are summed, and relativeTolerance is a fraction of b", () => {
  const options = { absoluteTolerance: 1, relativeTolerance: 0.5 };
  for (const dtype of ["int32", "float16"]) {
    expect(diffValues(dtype, [4, -4, 3], [10, -10, 10], options)).toMatchObject([
      { count: 1, maxError: 7, index: 2 },
    ]);
    expect(diffValues(dtype, [10], [4], options)).toHaveLength(1);
  }
  expect(diffValues("bool", [0], [1], options)).toMatchObject([{ a: "false", b: "true" }]);
});

test("a complex element is one value", () => {
  expect(diffValues("complex64", [0, 0, 1, 1], [0, 0, 4, -3])).toMatchObject([
    { count: 1, total: 2, maxError: 5, index: 1, a: "1+1j", b: "4-3j" },
  ]);
});

test("strings are compared independently of their storage field", () => {
  const content = createTensorProto("DT_STRING", [3], {
    tensorContent: concatBytes([1, 2, 2], "abcbd"),
  });
  const differences = diff(
    TensorProto,
    content,
    createTensorProto("DT_STRING", [3], { stringVal: [concatBytes("a"), concatBytes("bc")] }),
  );
  expect(formatDiff(differences)).toBe('~ 1 of 3 values differs, first at [2]: "bd" -> "bc"\n');
  expect(differences[0]).not.toHaveProperty("maxError");
});

test("the tensors inside variants are compared by value", () => {
  const createVariant = (inner) =>
    createTensorProto("DT_VARIANT", [], { variantVal: [{ typeName: "list", tensors: [inner] }] });
  const a = createVariant(createTensorProto("DT_FLOAT", [2], { floatVal: [1] }));
  const createOther = (last) => createVariant(toTensorProto({ data: Float32Array.of(1, last) }));
  expect(diff(TensorProto, a, createOther(1))).toEqual([]);
  expect(diff(TensorProto, a, createOther(2))).toMatchObject([
    { path: "", kind: "values", count: 1, total: 1 },
    { path: "variant_val[0].tensors[0]", kind: "values", a: "1", b: "2", index: 1 },
  ]);
  expect(diff(TensorProto, a, createOther(2), { absoluteTolerance: 1 })).toEqual([]);
});

test("a different dtype or shape is one difference", () => {
  const a = createTensorProto("DT_FLOAT", [2, 3], { floatVal: [1] });
  expect(diff(TensorProto, a, createTensorProto("DT_FLOAT", [3, 2]))).toEqual([
    { path: "", kind: "changed", a: "float32[2,3]", b: "float32[3,2]" },
  ]);
  expect(diff(TensorProto, a, createTensorProto("DT_INT32", [2, 3]))).toMatchObject([
    { b: "int32[2,3]" },
  ]);
});

test("tensor fields other than the values are compared too", () => {
  const b = {
    dtype: "DT_FLOAT",
    tensorShape: { dim: [{ size: 1, name: "x" }] },
    versionNumber: 1,
    $unknown: encodeInteger(99, 1),
  };
  expect(diff(TensorProto, createTensorProto("DT_FLOAT", [1]), b).map(({ path }) => path)).toEqual([
    "tensor_shape.dim[0].name",
    "version_number",
    "99",
  ]);
});

test("a tensor that does not decode is compared field by field", () => {
  const [a, b] = [[1], [1, 2]].map((floatVal) => createTensorProto("DT_FLOAT", [1], { floatVal }));
  expect(diff(TensorProto, a, b)).toEqual([{ path: "float_val[1]", kind: "added", b: "2" }]);
  const createTruncatedTensor = (byte) =>
    createTensorProto("DT_FLOAT", [1e12], { tensorContent: concatBytes([byte, 0, 0, 0]) });
  expect(diff(TensorProto, createTruncatedTensor(1), createTruncatedTensor(2))).toMatchObject([
    { path: "tensor_content" },
  ]);
});

test("a schema's own TensorProto with other fields is compared field by field", () => {
  const field = encodeDelimited(
    2,
    encodeDelimited(1, "size"),
    encodeInteger(3, 1),
    encodeInteger(4, 1),
    encodeInteger(5, 5),
  );
  const file = encodeDelimited(
    1,
    encodeDelimited(1, "a.proto"),
    encodeDelimited(2, "tensorflow"),
    encodeDelimited(4, encodeDelimited(1, "TensorProto"), field),
  );
  const type = loadSchema(file).messageType("tensorflow.TensorProto");
  expect(diff(type, { size: 1 }, { size: 2 })).toEqual([
    { path: "size", kind: "changed", a: "1", b: "2" },
  ]);
});

test("stored values that exceed maxTensorBytes are rejected", () => {
  const error = captureError(() => diffValues("float32", [1, 2], [1, 3], { maxTensorBytes: 4 }));
  expect(error.code).toBe("LIMIT_EXCEEDED");
});

test("a scalar is printed as its two values", () => {
  const [a, b] = [1, 2].map((value) => createTensorProto("DT_INT32", [], { intVal: [value] }));
  expect(formatDiff(diff(TensorProto, a, b))).toBe("~ 1 -> 2\n");
});
