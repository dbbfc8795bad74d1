import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import {
  diffFiles,
  dtypes,
  formatDiff,
  open,
  selectTensors,
  toNpy,
  toSafetensors,
  writeCheckpoint,
} from "tensorproto";
import { beforeAll, describe, expect, test } from "vitest";
import { cliPath } from "../cli/workspace.js";
import { getWrittenPath, viewBytes } from "../support/data.js";
import { createTemporaryPath, startPython, writeTemporaryFile } from "./python.js";

const callPython = startPython(new URL("checkpoints.py", import.meta.url));

/** Runs `tensorproto copy`, and returns its output path. */
function runCopy(source, ...flags) {
  const output = createTemporaryPath();
  execFileSync(process.execPath, [cliPath, "copy", source, "-o", output, ...flags], {
    stdio: "pipe",
  });
  return output;
}

function createDirectory() {
  const directory = createTemporaryPath();
  mkdirSync(directory);
  return directory;
}

const listKeys = async (source) =>
  Array.fromAsync((await open(source)).tensors({ kind: "variable" }), ({ name }) => name);

function expectClose(actual, expected, tolerance = 1e-6) {
  const errors = expected.flat().map((value, i) => Math.abs(value - actual.flat()[i]));
  expect(Math.max(...errors)).toBeLessThan(tolerance);
}

describe("writeCheckpoint", () => {
  test.for([
    getWrittenPath("dtypes/ckpt"),
    getWrittenPath("sliced/ckpt"),
    fileURLToPath(new URL("../checkpoint/data/ckpt", import.meta.url)),
  ])("rewrites what TensorFlow wrote, bit for bit: %s", async (source) => {
    const expected = await callPython("read_checkpoint", source);
    const entries = await Array.fromAsync((await open(source)).tensors());
    const decoded = await Array.fromAsync(entries, async ({ name, read }) => [name, await read()]);
    for (const [tensors, options] of [[entries], [decoded, { maxShardBytes: 40 }]]) {
      const prefix = createTemporaryPath();
      await writeCheckpoint(prefix, tensors, options);
      expect(await callPython("read_checkpoint", prefix)).toEqual(expected);
    }
  });

  test("writes an index of many blocks, a large tensor and NaN payloads", async () => {
    const words = Uint32Array.from({ length: 3_000_000 }, (_, i) => Math.imul(i, 0x9e3779b1));
    const tensors = [
      ...Array.from({ length: 20_000 }, (_, i) => [`é${i}/😀`, Int32Array.of(i)]),
      ["random", new Float32Array(words.buffer)],
    ];
    const prefix = createTemporaryPath();
    await writeCheckpoint(
      prefix,
      tensors.map(([name, data]) => [name, { data }]),
    );
    const expected = tensors.map(([name, data]) => {
      const dtype = dtypes.indexOf(data instanceof Int32Array ? "int32" : "float32") + 1;
      return [name, [dtype, [data.length], viewBytes(data).toString("base64")]];
    });
    expect(await callPython("read_checkpoint", prefix)).toEqual(Object.fromEntries(expected));
    expect(await callPython("get_tensor", prefix, "é19999/😀")).toEqual([19_999]);
  });

  test("a copy of a partitioned variable restores by slice", async () => {
    const source = getWrittenPath("sliced/ckpt");
    const readSlice = (prefix) => callPython("read_slice", prefix, "embedding", "10 4 3,5:-");
    expect(await readSlice(runCopy(source))).toEqual(await readSlice(source));
  });
});

describe.for(["keras2", "keras2-legacy", "keras3"])("%s", (name) => {
  const directory = createDirectory();
  const [checkpoint, model] = [`${directory}/ckpt`, `${directory}/model`];
  let predictions;
  beforeAll(async () => {
    predictions = await callPython("save_keras", name, directory);
  }, 300_000);

  test("a checkpoint without optimizer state restores completely", async () => {
    const slim = runCopy(checkpoint, "--strip-optimizer");
    expect(await listKeys(slim)).toHaveLength(6);
    expectClose(await callPython("restore_keras", name, slim, false), predictions);
  });

  test("a renamed checkpoint restores with its optimizer", async () => {
    const renamed = runCopy(checkpoint, "--rename", "dense/kernel=encoder/kernel");
    expect(await listKeys(renamed)).toContain("encoder/kernel/.ATTRIBUTES/VARIABLE_VALUE");
    expectClose(await callPython("restore_keras", name, renamed, true), predictions);
  });

  test("a cast checkpoint restores into a layer of that dtype", async () => {
    const casts = ["kernel", "bias"].flatMap((weight) => ["--cast", `dense/${weight}=float16`]);
    const half = runCopy(checkpoint, "--strip-optimizer", ...casts);
    expectClose(await callPython("restore_keras", name, half, false, "float16"), predictions, 1e-2);
  });

  test("a checkpoint restores after a round trip through safetensors", async () => {
    const chunks = toSafetensors((await open(checkpoint)).tensors({ kind: "variable" }));
    const converted = runCopy(await writeTemporaryFile(chunks));
    expectClose(await callPython("restore_keras", name, converted, true), predictions);
  });

  test("a SavedModel loads after a strip, a rename and a replacement", async () => {
    const beta = `${createTemporaryPath()}.npy`;
    const [entry] = selectTensors(await Array.fromAsync((await open(model)).tensors()), [
      "norm/beta",
    ]);
    await writeFile(
      beta,
      toNpy({ data: Float64Array.from((await entry.read()).data, (value) => value + 1) }),
    );
    const edited = runCopy(
      model,
      "--strip-optimizer",
      "--rename",
      "dense/kernel=first",
      "--replace",
      `norm/beta=${beta}`,
    );
    expect((await listKeys(edited)).filter((key) => /optimizer/i.test(key))).toEqual([]);
    const expected = predictions.flat().map((value) => value + 1);
    for (const actual of await callPython("predict", edited, name !== "keras3")) {
      expectClose(actual, expected, 1e-5);
    }
  });
});

test.for(["keras2", "keras3"])("two saves of one %s model do not differ", async (name) => {
  const directories = [createTemporaryPath(), createTemporaryPath()];
  await callPython("save_twice", name, directories);
  const [a, b] = await Array.fromAsync(directories, (directory) => open(directory));
  expect(a.bytes).not.toEqual(b.bytes);
  expect(formatDiff(await Array.fromAsync(diffFiles(a, b)))).toBe("");
});

test("a TensorFlow 1 model loads without its slots, but not without its weights", async () => {
  const model = createTemporaryPath();
  const predictions = await callPython("save_v1_model", model);
  const slim = runCopy(model, "--strip-optimizer", "--rename", "kernel=weights");
  expect(await listKeys(slim)).toEqual(["bias", "weights"]);
  for (const actual of await callPython("predict", slim, false)) expectClose(actual, predictions);
  for (const key of ["bias", "kernel"]) {
    expect(() => runCopy(model, "--drop", key)).toThrow("a signature of the model uses it");
  }
});

test("renamed variables restore by the old or the new attribute, and may swap", async () => {
  const source = createTemporaryPath();
  await callPython("save_variables", source, { a: 1, b: 2, c: 3 });
  const renamed = runCopy(source, "--rename", "a=x", "--drop", "c");
  expect(await callPython("restore_variables", renamed, ["x", "b"])).toEqual({ x: 1, b: 2 });
  expect(await callPython("restore_variables", renamed, ["a", "b"])).toEqual({ a: 1, b: 2 });
  await expect(callPython("restore_variables", renamed, ["b", "c"])).rejects.toThrow("not bound");
  const swapped = runCopy(source, "--rename", "a=b", "--rename", "b=a");
  expect(await callPython("restore_variables", swapped, ["a", "b"])).toEqual({ a: 2, b: 1 });
});

test.for(["safetensors", "npz"])("a checkpoint from %s restores by name", async (extension) => {
  const directory = createDirectory();
  await callPython("save_archives", directory);
  const converted = runCopy(`${directory}/weights.${extension}`);
  expect(await callPython("restore_variables", converted, ["a", "b"])).toEqual({ a: 1.5, b: 2.5 });
});
