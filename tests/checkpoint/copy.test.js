// tests/interop/checkpoints.interop.js checks that TensorFlow loads such copies.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  checkFile,
  copyCheckpoint,
  copySavedModel,
  open,
  selectTensors,
  toSafetensors,
  TrackableObjectGraph,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { captureError, expectRejection } from "../support/errors.js";
import {
  createFloats,
  getModelPath,
  listEntries,
  readAll,
  WEIGHT_NAMES,
  writeTemporary,
} from "./support.js";

const SUFFIX = "/.ATTRIBUTES/VARIABLE_VALUE";
const GRAPH_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH";
const KERAS_VERSIONS = ["keras2", "keras2-legacy", "keras3"];

async function copyTo(source, edits, copy = copyCheckpoint) {
  const output = join(createTemporaryDirectory(), "copy");
  await copy(await open(source), output, edits);
  return output;
}

const listVariables = async (source) =>
  Array.fromAsync((await open(source)).tensors({ kind: "variable" }));
const listKeys = async (source) => (await listVariables(source)).map(({ name }) => name);

/** Returns the keys that the root of the object graph leads to. */
async function listReachableKeys(source) {
  const { nodes } = TrackableObjectGraph.decode((await readAll(source)).get(GRAPH_KEY).data.at(0));
  const ids = new Set([0]);
  for (const id of ids) {
    for (const child of nodes[id].children) ids.add(child.nodeId);
    for (const slot of nodes[id].slotVariables) ids.add(slot.slotVariableNodeId);
  }
  return [...ids].flatMap((id) => nodes[id].attributes.map((each) => each.checkpointKey)).sort();
}

describe("names", () => {
  test.for(KERAS_VERSIONS)("a key or a name selects a variable of %s", async (version) => {
    const entries = await listEntries(getModelPath(version));
    const [kernel, ...others] = selectTensors(entries, ["dense/kernel"]);
    expect([kernel.shape, others]).toEqual([[4, 3], []]);
    const patterns = [kernel.name, kernel.name.replace(SUFFIX, ""), kernel.variableName];
    expect(selectTensors(entries, patterns)).toEqual([kernel]);
    expect(selectTensors(entries, ["norm/moving_*"])).toHaveLength(2);
    expect(entries.filter(({ kind }) => kind !== "variable")).toMatchObject([{ name: GRAPH_KEY }]);
  });

  test("an index is listed without its shards", async () => {
    const file = await open(
      new File([readFileSync(getModelPath("keras3/ckpt.index"))], "ckpt.index"),
    );
    const entries = await Array.fromAsync(file.tensors({ kind: "variable" }));
    expect(entries.map(({ variableName }) => variableName)).toEqual(Array(16).fill(undefined));
  });

  test("an ambiguous or unknown name is an error", () => {
    const entries = ["encoder", "decoder"].map((name) => ({
      name,
      variableName: `${name}/dense/bias`,
    }));
    expect(captureError(() => selectTensors(entries, ["dense/bias"])).message).toMatch("ambiguous");
    expect(captureError(() => selectTensors(entries, ["encodr"])).expected).toBe("encoder");
  });
});

describe("copyCheckpoint", () => {
  test.for(KERAS_VERSIONS)("stripOptimizer leaves the weights of %s", async (version) => {
    const slim = await copyTo(getModelPath(version), { stripOptimizer: true });
    const names = (await listVariables(slim)).map(({ variableName }) => variableName);
    expect(names.map((name) => name.replace("net/", "")).sort()).toEqual(WEIGHT_NAMES);
    expect(await listReachableKeys(slim)).toEqual(await listKeys(slim));
  });

  test("without an object graph, a slot is named after an existing variable", async () => {
    const keys = ["beta1_power", "family/Adam", "training/SGD/iter", "w", "w/Adam", "w/Adam_1"];
    const source = await writeTemporary(keys.map((key) => [key, createFloats(1)]));
    expect(await listKeys(await copyTo(source, { stripOptimizer: true }))).toEqual([
      "family/Adam",
      "w",
    ]);
  });

  test("a rename changes the key, the name and the graph", async () => {
    const edits = { rename: { "dense/*": "encoder/*" }, stripOptimizer: true };
    const renamed = await copyTo(getModelPath("keras3"), edits);
    expect((await listVariables(renamed))[0]).toMatchObject({
      name: `encoder/bias${SUFFIX}`,
      variableName: "encoder/bias",
    });
    expect(await listReachableKeys(renamed)).toEqual(await listKeys(renamed));
    const plain = await copyTo(getModelPath("keras3"), { ...edits, drop: [GRAPH_KEY] });
    expect((await listEntries(plain))[0].name).toBe("encoder/bias");
  });

  test("safetensors with the keys of objects get a graph", async () => {
    const source = toSafetensors(await listVariables(getModelPath("keras2-legacy")));
    const converted = await copyTo(source);
    expect(await listReachableKeys(converted)).toEqual(
      await listKeys(getModelPath("keras2-legacy")),
    );
  });

  test("a wildcard casts only floats, and a replacement takes the variable's dtype", async () => {
    const source = await writeTemporary({
      a: createFloats(1.5),
      b: createFloats(1),
      step: { data: Int32Array.of(9) },
    });
    const edits = {
      cast: { "*": "bfloat16", b: "int8" },
      replace: { b: { data: Float64Array.of(-3) } },
    };
    expect(Object.fromEntries(await readAll(await copyTo(source, edits)))).toEqual({
      a: { dtype: "bfloat16", shape: [1], bits: Uint16Array.of(0x3fc0) },
      b: { dtype: "int8", shape: [1], data: Int8Array.of(-3) },
      step: { dtype: "int32", shape: [1], data: Int32Array.of(9) },
    });
  });

  test.for([
    [{ rename: { a: "b" } }, "INVALID_ARGUMENT", /would both have the key "b"/],
    [{ rename: { a: "*" } }, "INVALID_ARGUMENT", /more wildcards/],
    [{ drop: ["c"] }, "INVALID_ARGUMENT", /no tensor matches "c"/],
    [{ drop: ["*"] }, "INVALID_ARGUMENT", /no variables/],
    [{ stripOptimiser: true }, "INVALID_ARGUMENT", /did you mean stripOptimizer/],
    [{ cast: { a: "string" } }, "INVALID_ARGUMENT", /float32 does not convert to string/],
    [{ cast: { "*": "float16" } }, "INVALID_VALUE", /variable "b".*out of range for float16/],
    [
      { replace: { a: createFloats(1, 2) } },
      "INVALID_ARGUMENT",
      /expected float32\[1\], but got float32\[2\]/,
    ],
  ])("rejects %j, and writes nothing", async ([edits, code, message]) => {
    const source = await open(await writeTemporary({ a: createFloats(1), b: createFloats(1e9) }));
    const directory = createTemporaryDirectory();
    await expectRejection(copyCheckpoint(source, `${directory}/ckpt`, edits), code, message);
    expect(readdirSync(directory)).toEqual([]);
  });
});

describe("copySavedModel", () => {
  const copyModel = (edits) => copyTo(getModelPath("scorer"), edits, copySavedModel);

  test("no op or object refers to a dropped or a former key", async () => {
    const model = await open(
      await copyModel({ drop: ["scorer/unused"], rename: { weight: "kernel" } }),
    );
    await checkFile(model);
    const text = model.messageType.toText(model.message);
    expect(text).toContain(`kernel${SUFFIX}`);
    expect(text).not.toMatch(/(weight|unused)\/\.ATTRIBUTES|local_name: "unused"/);
  });

  test.for([
    [{ drop: ["weight"] }, /function ".*" uses it/],
    [{ drop: ["counts/*"] }, /requires the object/],
    [{ drop: ["*-keys"] }, /restores both together/],
    [{ drop: [GRAPH_KEY] }, /loader requires it/],
    [{ rename: { "*-keys": "keys" } }, /other than a variable/],
    [{ cast: { weight: "float16" } }, /declares it as float32\[2\]/],
    [
      { replace: { weight: createFloats(1) }, allowShapeChange: true },
      /declares it as float32\[2\]/,
    ],
  ])("rejects %j, which could not be loaded", async ([edits, message]) => {
    await expectRejection(copyModel(edits), "INVALID_ARGUMENT", message);
  });
});
