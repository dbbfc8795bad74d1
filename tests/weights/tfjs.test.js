import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { checkFile, discoverSources, open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { createTfjsFiles, readVariables } from "../support/weights.js";

const require = createRequire(import.meta.url);
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");
tf.env().set("PROD", true);

/** Compares every weight with what TensorFlow.js decodes from the same bytes. */
async function expectEqualToTfjs(source, specs, data) {
  const expected = tf.io.decodeWeights(new Uint8Array(data).buffer, specs);
  const actual = await readVariables(await open(source));
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  for (const [name, { dtype, shape, data: values }] of Object.entries(actual)) {
    expect([dtype, shape]).toEqual([expected[name].dtype, expected[name].shape]);
    if (dtype === "string") expect([...values]).toEqual(await expected[name].bytes());
    else
      expect(
        expected[name].dataSync().every((x, i) => Object.is(x, values[i])),
        name,
      ).toBe(true);
  }
}

test.each([7, 1024, 1 << 20])(
  "every dtype equals tfjs's, in shards of %i bytes",
  async (shardSize) => {
    const { specs, data } = await tf.io.encodeWeights({
      flags: tf.tensor([true, false, true]),
      words: tf.tensor([
        ["", "é"],
        ["x".repeat(300), "b"],
      ]),
      kernel: tf.tensor([
        [1.5, -0],
        [NaN, Infinity],
      ]),
      ids: tf.tensor([-(2 ** 31), 7], [2], "int32"),
      word: tf.scalar("last"),
      phase: tf.complex([1, 2], [3, 4]),
      empty: tf.zeros([0, 3]),
    });
    await expectEqualToTfjs(createTfjsFiles(specs, Buffer.from(data), shardSize), specs, data);
  },
);

test.each([
  ["float32", { dtype: "uint8", min: -1.2069439495311063, scale: 0.009007044399485869 }],
  ["float32", { dtype: "uint16", min: -0.3, scale: 1e-5 / 3 }],
  ["float32", { dtype: "float16", original_dtype: "float32" }],
  ["int32", { dtype: "uint8", min: -10, scale: 0.5 }],
  ["int32", { dtype: "uint16", min: -(2 ** 31), scale: 70_000.25 }],
])("every code of a quantized %s equals tfjs's: %j", async (dtype, quantization) => {
  const codes =
    quantization.dtype === "uint8"
      ? Uint8Array.from({ length: 256 }, (_, i) => i)
      : Uint16Array.from({ length: 65_536 }, (_, i) => i);
  const specs = [{ name: "w", shape: [codes.length], dtype, quantization }];
  const files = createTfjsFiles(specs, codes, 50_001);
  await expectEqualToTfjs(files, specs, codes.buffer);
  const [entry] = await Array.fromAsync((await open(files)).tensors());
  expect(entry.storage.quantization).toBe(quantization.dtype);
});

const samplesDirectory = join(corpusDirectory ?? "", "../samples/tfjs");

test
  .skipIf(!corpusDirectory || !existsSync(samplesDirectory))
  .each([
    "graph/model.json",
    "layers/model.json",
    "manifest/tiny_face_detector_model-weights_manifest.json",
  ])("the public %s equals tfjs's", async (name) => {
  const path = join(samplesDirectory, name);
  const json = JSON.parse(readFileSync(path, "utf8"));
  const groups = json.weightsManifest ?? json;
  const shards = groups.flatMap(({ paths }) => paths.map((shard) => join(dirname(path), shard)));
  const data = Buffer.concat(shards.map((shard) => readFileSync(shard)));
  await expectEqualToTfjs(
    path,
    groups.flatMap(({ weights }) => weights),
    data,
  );
});

const specs = [{ name: "w", shape: [700], dtype: "float32" }];
const files = createTfjsFiles(
  specs,
  Float32Array.from({ length: 700 }, (_, i) => i),
);

describe("a shard of the wrong size is named", () => {
  const resizeShard = (list, path, size) =>
    list.map((item) => (item.path === path ? { path, file: new Uint8Array(size) } : item));

  test.each([
    ["shard1.bin", 1000, 1024, "TRUNCATED"],
    ["shard2.bin", 0, 1024, "TRUNCATED"],
    ["shard3.bin", 751, 752, "TRUNCATED"],
    ["shard2.bin", 1030, 1024, "CORRUPT_FILE"],
  ])("%s of %i bytes", async (path, actual, expected, code) => {
    const file = await open(resizeShard(files, path, actual));
    const pattern = new RegExp(`"${path}" has ${actual} bytes; expected ${expected} bytes`);
    const error = await expectRejection(checkFile(file), code, pattern);
    expect(file.shardErrors.map(({ reason }) => reason)).toEqual([expect.stringMatching(pattern)]);
    expect(error).toMatchObject({ file: path, expected: `${expected}`, actual: `${actual}` });
  });

  test.each([
    ["shard1.bin", 2000, 2048],
    ["shard2.bin", 700, 752],
  ])("of two: %s", async (path, actual, expected) => {
    const pair = createTfjsFiles(specs, new Float32Array(700), 2048);
    const pattern = new RegExp(`"${path}" has ${actual} bytes; expected ${expected} bytes`);
    await expectRejection(
      checkFile(await open(resizeShard(pair, path, actual))),
      "TRUNCATED",
      pattern,
    );
  });

  test("if it is missing", async () => {
    const file = await open(files.filter(({ path }) => path !== "shard2.bin"));
    expect(file.missingFiles).toEqual(["shard2.bin"]);
    await expectRejection(
      checkFile(file),
      "UNREADABLE_FILE",
      /"shard2.bin" is missing; expected 1024/,
    );
  });

  test("if it ends inside strings", async () => {
    const strings = [{ name: "s", shape: [2], dtype: "string" }];
    const file = await open(createTfjsFiles(strings, Uint8Array.of(200, 0, 0, 0, 1)));
    await expectRejection(checkFile(file), "TRUNCATED", /has 5 bytes; expected at least 208/);
  });
});

test.each(["../x.bin", "a/../../x", "..\\x", "/etc/x", "C:\\x", "//host/x", "http://host/x", ""])(
  "the shard path %j is rejected",
  async (path) => {
    const manifest = Buffer.from(JSON.stringify([{ paths: [path], weights: specs }]));
    await expectRejection(open(manifest), "INVALID_VALUE", /outside the manifest's directory/);
  },
);

test.each([
  [{ shape: [-1] }, /shape: expected an integer/],
  [{ shape: undefined }, /name, shape and dtype/],
  [{ dtype: "float64" }, /tensor "w": dtype: expected float32/],
  [{ quantization: { dtype: "uint8" } }, /requires min and scale/],
  [{ dtype: "bool", quantization: { dtype: "float16" } }, /bool cannot be quantized/],
])("an invalid weight is rejected: %j", async (change, pattern) => {
  const invalid = createTfjsFiles([{ ...specs[0], ...change }], new Uint8Array(4));
  await expect(open(invalid)).rejects.toThrow(pattern);
});

test("a directory opens as its model, which is one source with its shards", async () => {
  const all = [...files, { path: "metadata.json", file: Buffer.from('{"labels": []}') }];
  const file = await open(createTemporaryDirectory(all));
  expect(file).toMatchObject({
    kind: "weights",
    encoding: "tfjs",
    metadata: { format: "layers-model" },
  });
  expect((await discoverSources(all)).map(({ kind, source }) => [kind, source])).toEqual([
    ["weights", files],
    ["file", all.slice(-1)],
  ]);
});
