import { GraphDef, open, PredictRequest } from "tensorproto";
import { expect, test } from "vitest";
import { expectRejection } from "../support/errors.js";

const createShape = (...sizes) => ({ dim: sizes.map((size) => ({ size })) });
const scalarTensor = { dtype: "DT_INT32", intVal: [1] };
const createConstant = (name, tensor = scalarTensor) => ({
  name,
  op: "Const",
  attr: { value: { tensor } },
});

async function listEntries(type, message, options) {
  return Array.fromAsync((await open(type.encode(message), { type, ...options })).tensors());
}

test("constants are named by node, and other tensors by path", async () => {
  const entries = await listEntries(GraphDef, {
    node: [
      createConstant("a"),
      {
        name: "b",
        op: "Other",
        attr: { value: { tensor: scalarTensor }, 'x"y': { list: { tensor: [scalarTensor] } } },
      },
      createConstant("a"),
      createConstant("a#2"),
    ],
    library: { function: [{ signature: { name: "f" }, nodeDef: [createConstant("a")] }] },
  });
  expect(entries.map(({ name, kind }) => [name, kind])).toEqual([
    ["a", "constant"],
    ['node[1].attr["value"].tensor', "field"],
    ['node[1].attr["x\\"y"].list.tensor[0]', "field"],
    ["a#2", "constant"],
    ["a#2#2", "constant"],
    ["f/a", "constant"],
  ]);
  expect(entries[5].path).toBe('library.function[0].node_def[0].attr["value"].tensor');
});

test("an entry reports its storage field and value count", async () => {
  const inputs = {
    a: { dtype: "DT_UINT8", tensorShape: createShape(3), tensorContent: new Uint8Array(3) },
    b: { dtype: "DT_COMPLEX64", tensorShape: createShape(5), scomplexVal: [1, 2] },
    c: { dtype: "DT_FLOAT_REF", tensorShape: createShape(2, 2) },
  };
  const entries = await listEntries(PredictRequest, { inputs });
  expect(
    entries.map(({ name, dtype, shape, storage }) => [
      name,
      dtype,
      shape,
      storage.field,
      storage.count,
    ]),
  ).toEqual([
    ['inputs["a"]', "uint8", [3], "tensor_content", 3],
    ['inputs["b"]', "complex64", [5], "scomplex_val", 1],
    ['inputs["c"]', "float32", [2, 2], undefined, 0],
  ]);
});

test("an invalid or oversized tensor is listed, and throws only when it is read", async () => {
  const node = [
    createConstant("none", { floatVal: [1] }),
    createConstant("huge", { ...scalarTensor, tensorShape: createShape(2 ** 40) }),
    createConstant("half", { dtype: "DT_HALF", tensorShape: createShape(4), halfVal: [0x3c00] }),
  ];
  const [none, huge, half] = await listEntries(GraphDef, { node }, { maxTensorBytes: 8 });
  expect([none.dtype, huge.shape]).toEqual([undefined, [2 ** 40]]);
  await expectRejection(none.read(), "INVALID_TENSOR", /"none".*dtype/);
  await expectRejection(huge.read(), "LIMIT_EXCEEDED", /"huge"/);
  await expectRejection(half.read(), "LIMIT_EXCEEDED", /limit of 8/);
  expect((await half.read({ maxTensorBytes: 16 })).data).toEqual(Float32Array.of(1, 1, 1, 1));
  expect((await half.read({ bits: true })).bits[3]).toBe(0x3c00);
});

test("tensors can be listed by kind", async () => {
  const node = [
    createConstant("a"),
    { name: "b", op: "Other", attr: { value: { tensor: scalarTensor } } },
  ];
  const file = await open(GraphDef.encode({ node }), { type: GraphDef });
  const listNames = async (kind) =>
    (await Array.fromAsync(file.tensors({ kind }))).map(({ name }) => name);
  expect(await listNames("constant")).toEqual(["a"]);
  expect(await listNames("field")).toEqual(['node[1].attr["value"].tensor']);
  expect(await listNames("variable")).toEqual([]);
});
