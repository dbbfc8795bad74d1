// diffFiles across dtypes and kinds of files, and the tensors behind its differences.
import {
  diffFiles,
  encodeTensor,
  GraphDef,
  open,
  openDataset,
  PredictRequest,
  toExample,
  toNpy,
  toNpz,
  toTensorProto,
  writeRecords,
} from "tensorproto";
import { expect, test } from "vitest";
import { expectRejection } from "../support/errors.js";

const createBlob = async (chunks) => new Blob(await Array.fromAsync(chunks, (c) => c.slice()));
const diffOperands = (a, b, options) => Array.fromAsync(diffFiles(a, b, options));
const listChanges = (differences) => differences.map(({ kind, path }) => `${kind} ${path}`);

test("an int64 TensorProto against a float64 .npy file is exact above 2^53", async () => {
  const a = await open(encodeTensor({ dtype: "int64", data: [1n, 2n ** 53n + 1n] }));
  const b = await open(toNpy({ dtype: "float64", data: [1, 2 ** 53] }));
  expect(await diffOperands(a, b)).toMatchObject([
    { kind: "changed", a: "int64[2]", b: "float64[2]" },
    { kind: "values", count: 1, maxError: 1, a: "9007199254740993" },
  ]);
});

test("a tensor is compared with a file that has just one", async () => {
  const tensor = await open(toNpy({ dtype: "float32", data: [1, 2] }));
  const x = { dtype: "float32", data: [1, 4] };
  const [one, two] = [await createBlob(toNpz({ x })), await createBlob(toNpz({ x, y: x }))];
  expect(await diffOperands(tensor, await open(one))).toMatchObject([{ path: "", maxError: 2 }]);
  await expectRejection(diffOperands(tensor, await open(two)), "WRONG_TYPE", /cannot compare/);
});

test.each(["float32", "float16"])("a %s constant's tensors can be read", async (dtype) => {
  const openGraph = (tensor, ...nodes) => {
    const constant = {
      name: 'a"b',
      op: "Const",
      attr: { value: { tensor: toTensorProto(tensor) } },
    };
    return open(GraphDef.encode({ node: [...nodes, constant] }), { type: GraphDef });
  };
  const differences = await diffOperands(
    await openGraph({ dtype: "float32", data: [1, 2] }),
    await openGraph({ dtype, data: [1, 3] }, { name: "first" }),
    { absoluteTolerance: 0.5 },
  );
  expect(listChanges(differences)).toEqual([
    String.raw`values node["a\"b"].attr["value"].tensor`,
    'added node["first"]',
  ]);
  const { a, b } = await differences[0].readTensors();
  expect([...a.data, ...b.data]).toEqual([1, 2, 1, 3]);
  expect(structuredClone(differences)).toEqual(differences);
});

test("a large fill inside a message is not expanded", async () => {
  const openRequest = (dtype) => {
    const x = { dtype, tensorShape: { dim: [{ size: 2 ** 40 }] } };
    return open(PredictRequest.encode({ inputs: { x } }), { type: PredictRequest });
  };
  const differences = await diffOperands(
    await openRequest("DT_FLOAT"),
    await openRequest("DT_HALF"),
  );
  expect(listChanges(differences)).toEqual(['changed inputs["x"]']);
});

test("progress rises once through all variables", async () => {
  const x = { data: new Float32Array(100) };
  const file = await open(await createBlob(toNpz({ x, y: x, z: x })));
  const reports = [];
  await diffOperands(file, file, { onProgress: (progress) => reports.push(progress) });
  expect(reports).toEqual([400, 800, 1200].map((bytesRead) => ({ bytesRead, totalBytes: 1200 })));
});

test("a dataset is compared with a file by record, and float features have the tolerance", async () => {
  const createShard = (...values) =>
    createBlob(
      writeRecords(
        values.map((x) => toExample({ x: Float32Array.of(x) })),
        { type: "tensorflow.Example" },
      ),
    );
  const dataset = await openDataset([await createShard(1), await createShard(2, 3)]);
  const file = await open(await createShard(1, 2.25, 4));
  const getPath = (index) => `records[${index}].features.feature["x"].float_list.value[0]`;
  const listPaths = async (options) =>
    (await diffOperands(dataset, file, options)).map(({ path }) => path);
  expect(await listPaths()).toEqual([getPath(1), getPath(2)]);
  expect(await listPaths({ absoluteTolerance: 0.5 })).toEqual([getPath(2)]);
});
