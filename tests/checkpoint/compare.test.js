import {
  diffFiles,
  formatDiff,
  open,
  toNpy,
  toNpz,
  toSafetensors,
  TrackableObjectGraph,
} from "tensorproto";
import { expect, test } from "vitest";
import { getWrittenPath } from "../support/data.js";
import { getModelPath, listEntries, readAll, writeTemporary } from "./support.js";

const diffSources = async (a, b, options) =>
  Array.fromAsync(diffFiles(await open(a), await open(b), options));

test("two saves of one model are equal, and a changed constant is the only difference", async () => {
  expect(await diffSources(getModelPath("scorer"), getModelPath("scorer-again"))).toEqual([]);
  expect(await diffSources(getModelPath("scorer"), getModelPath("scorer-changed"))).toMatchObject([
    { path: expect.stringMatching(/__inference_score_\d+.*Greater\/y/), a: "0", b: "1" },
  ]);
});

test("a model equals its own checkpoint, and a checkpoint its exports", async () => {
  expect(
    await diffSources(getModelPath("scorer"), getModelPath("scorer/variables/variables")),
  ).toEqual([]);
  const source = getWrittenPath("sliced");
  for (const encode of [toNpz, toSafetensors]) {
    expect(await diffSources(source, encode(await listEntries(source)))).toEqual([]);
  }
});

test("a Keras 3 copy of a weight is paired by key with an export, which has no names", async () => {
  const checkpointKey = "_all_variables/0/.ATTRIBUTES/VARIABLE_VALUE";
  const attributes = [{ name: "VARIABLE_VALUE", fullName: "net/dense/bias", checkpointKey }];
  const graph = TrackableObjectGraph.encode({ nodes: [{ attributes }] });
  const source = await writeTemporary({
    [checkpointKey]: { data: Float32Array.of(1, 2) },
    _CHECKPOINTABLE_OBJECT_GRAPH: { dtype: "string", shape: [], data: [graph] },
  });
  const entries = (await listEntries(source)).filter(({ kind }) => kind === "variable");
  expect(entries).toMatchObject([{ variableName: "net/dense/bias" }]);
  expect(await diffSources(source, toSafetensors(entries))).toEqual([]);
});

test("variables are paired by the names that their authors gave", async () => {
  const weights = (await listEntries(getModelPath("keras3"))).filter(({ variableName }) =>
    variableName?.startsWith("net/"),
  );
  const tensors = await Array.fromAsync(weights, async ({ variableName, read }) => [
    variableName.replace("net/", "").replace("dense/kernel", "dense/MatMul/ReadVariableOp"),
    await read(),
  ]);
  tensors.find(([name]) => name === "norm/beta")[1].data[2] = NaN;
  const differences = await diffSources(getModelPath("keras3"), toSafetensors(tensors));
  expect(
    differences.filter(({ variableName }) => !variableName?.startsWith("adam/")),
  ).toMatchObject([
    { variableName: "net/norm/beta", nameInB: "norm/beta", maxError: Infinity, position: [2] },
  ]);
});

test("float32 is compared with float16, across chunks of different lengths", async () => {
  const shape = [3, 1_000_000];
  const data = new Float32Array(3_000_000);
  [data[5], data[1_048_576], data[2_097_152], data[2_999_999]] = [0.1, 0.1, 1000.25, 0.1];
  const [a, b] = await Array.fromAsync(["float32", "float16"], (dtype) =>
    writeTemporary({ w: { dtype, shape, data } }),
  );
  expect(formatDiff(await diffSources(a, b))).toBe(
    '~ variables["w"]: float32[3,1000000] -> float16[3,1000000]\n' +
      '~ variables["w"]: 4 of 3000000 values differ, largest error 0.25 at [2,97152]: 1000.25 -> 1000; ' +
      "first differences at [0,5] [1,48576] [2,97152]\n",
  );
  expect(await diffSources(a, b, { relativeTolerance: 1e-3 })).toEqual([]);
});

test("two .npy files of different dtypes are compared by value", async () => {
  const [a, b] = [Int32Array.of(1, 2), Float64Array.of(1, 2.5)].map((data) => toNpy({ data }));
  expect(await diffSources(a, b)).toMatchObject([{ kind: "changed" }, { maxError: 0.5, index: 1 }]);
});

test("a variable that is partitioned by columns is compared in row-major order", async () => {
  const source = new URL("data/ckpt", import.meta.url);
  const tensors = await readAll(source);
  tensors.get("grid").data[9050]++;
  expect(await diffSources(source, await writeTemporary(tensors))).toMatchObject([
    { path: 'variables["grid"]', count: 1, position: [1, 50] },
  ]);
});
