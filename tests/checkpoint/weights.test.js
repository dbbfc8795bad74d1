import { GraphDef, listWeights, open, toTensorProto } from "tensorproto";
import { expect, test } from "vitest";
import { getFaultPath } from "../support/data.js";
import { expectRejection } from "../support/errors.js";
import { createFloats, getModelPath, WEIGHT_NAMES, writeTemporary } from "./support.js";

const listNames = async (source, options) =>
  (await listWeights(await open(source, options))).map(
    ({ name, variableName }) => variableName ?? name,
  );

test.for(["keras2", "keras2-legacy", "keras3"])("%s has no optimizer state", async (version) => {
  const names = await listNames(getModelPath(version));
  expect(names.map((name) => name.replace("net/", "")).sort()).toEqual(WEIGHT_NAMES);
});

test("a checkpoint of TensorFlow 1 has no slots and no step", async () => {
  const keys = ["beta1_power", "global_step", "w", "w/Adam"];
  expect(await listNames(await writeTemporary(keys.map((key) => [key, createFloats(1)])))).toEqual([
    "w",
  ]);
});

test("a frozen graph has its constants of floats", async () => {
  const node = Object.entries({
    kernel: createFloats(1, 2),
    epsilon: { shape: [], data: Float32Array.of(1e-3) },
    shape: { data: Int32Array.of(1, 2) },
  }).map(([name, tensor]) => ({
    name,
    op: "Const",
    attr: { value: { tensor: toTensorProto(tensor) } },
  }));
  expect(await listNames(GraphDef.encode({ node }), { type: GraphDef })).toEqual(["kernel"]);
});

test("a model without its checkpoint is an error", async () => {
  await expectRejection(
    listNames(getFaultPath("model-no-variables")),
    "UNREADABLE_FILE",
    /variables\.index/,
  );
});
