import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AssetFileDef, checkFile, open, SavedModel, toNpz } from "tensorproto";
import { describe, expect, test } from "vitest";
import { getFaultPath, getWrittenPath } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";

const checkPath = async (path) => checkFile(await open(path));

function createModel(metaGraph) {
  const file = SavedModel.encode({ savedModelSchemaVersion: 1, metaGraphs: [metaGraph] });
  return createTemporaryDirectory([{ path: "saved_model.pb", file }]);
}

describe.each(["", "/saved_model.pb"])("checkFile of model%s", (suffix) => {
  test("reads the graph, the variables and the assets", async () => {
    const counts = await checkPath(getFaultPath(`model${suffix}`));
    expect(counts).toEqual({ tensorCount: 11, recordCount: 0, assetCount: 1 });
  });

  test.each([
    [
      "model-no-variables",
      "UNREADABLE_FILE",
      /checkpoint file "variables\/variables\.index" is missing/,
    ],
    ["model-no-asset", "UNREADABLE_FILE", /asset "assets\/vocabulary\.txt" is missing/],
    ["model-corrupt-shard", "CORRUPT_FILE", /variables\.data-00000-of-00001/],
  ])("rejects %s", (name, code, pattern) =>
    expectRejection(checkPath(getFaultPath(name + suffix)), code, pattern),
  );

  test("rejects a missing shard", async () => {
    const directory = createTemporaryDirectory();
    cpSync(getFaultPath("model"), directory, { recursive: true });
    rmSync(join(directory, "variables/variables.data-00000-of-00001"));
    await expectRejection(checkPath(directory + suffix), "UNREADABLE_FILE", /data-00000-of-00001/);
  });
});

test("a model without a graph is corrupt", async () => {
  const error = await expectRejection(
    open(getFaultPath("model-empty-graph")),
    "CORRUPT_FILE",
    /no graph/,
  );
  expect(error.file).toBe(getFaultPath("model-empty-graph/saved_model.pb"));
  const directory = createModel({ metaInfoDef: { tags: ["serve"] } });
  await expectRejection(checkPath(directory), "CORRUPT_FILE", /meta_graphs\[0\].*no graph/);
});

test("a TensorFlow 1 model requires a checkpoint only if it has variables", async () => {
  const getMissingFiles = async (op) =>
    (await open(createModel({ saverDef: {}, graphDef: { node: [{ name: "w", op }] } })))
      .missingFiles;
  expect(await getMissingFiles("VariableV2")).toEqual(["variables/variables.index"]);
  expect(await getMissingFiles("Placeholder")).toEqual([]);
});

test("a TensorFlow 1 model lists its assets in a collection", async () => {
  const value = [{ value: AssetFileDef.encode({ filename: "labels.txt" }) }];
  const collectionDef = { saved_model_assets: { anyList: { value } } };
  const directory = createModel({ graphDef: {}, collectionDef });
  expect((await open(directory)).missingFiles).toEqual(["assets/labels.txt"]);
  mkdirSync(join(directory, "assets"));
  writeFileSync(join(directory, "assets/labels.txt"), "cat");
  const { missingFiles, assets } = await open(directory);
  expect([missingFiles, assets.map(({ path }) => path)]).toEqual([[], ["assets/labels.txt"]]);
  expect(new TextDecoder().decode(await assets[0].read())).toBe("cat");
});

test("a model without its variables cannot be exported, but lists its constants", async () => {
  const model = await open(getFaultPath("model-no-variables"));
  await expectRejection(
    Array.fromAsync(toNpz(model.tensors())),
    "UNREADABLE_FILE",
    /variables\.index/,
  );
  expect(await Array.fromAsync(model.tensors({ kind: "constant" }))).not.toHaveLength(0);
});

test("a graph file alone reports the missing files of its model", async () => {
  const bytes = readFileSync(getFaultPath("model/saved_model.pb"));
  const model = await (await open(new File([bytes], "saved_model.pb"))).openModel();
  expect(model.missingFiles).toEqual(["variables/variables.index", "assets/vocabulary.txt"]);
  expect((await open(bytes)).openModel).toBeUndefined();
});

test("a Serving base path opens its highest version, and never an older one", async () => {
  expect(await open(getFaultPath("serving"))).toMatchObject({ kind: "savedModel", name: "10" });
  const directory = createTemporaryDirectory();
  for (const version of ["9", "0010"]) {
    cpSync(getFaultPath("model"), join(directory, version), { recursive: true });
  }
  expect((await open(directory)).name).toBe("0010");
  mkdirSync(join(directory, "11"));
  await expectRejection(open(directory), "UNREADABLE_FILE", /highest version.*11/);
});

test.each([
  ["image-tensor.pb", "message", { tensorCount: 1, recordCount: 0 }],
  ["sliced", "checkpoint", { tensorCount: 3, recordCount: 0 }],
  ["examples-zlib.tfrecord", "records", { tensorCount: 0, recordCount: 20 }],
])("%s is of the kind %s", async (path, kind, counts) => {
  const file = await open(getWrittenPath(path));
  expect(file.kind).toBe(kind);
  expect(await checkFile(file)).toMatchObject(counts);
  if (kind !== "records") expect(() => file.records()).toThrow(/not a TFRecord file/);
});

test("checkFile does not expand a fill", async () => {
  expect((await checkPath(getFaultPath("large-fill.pbtxt"))).tensorCount).toBe(1);
});
