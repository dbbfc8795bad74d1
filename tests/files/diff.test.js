import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  diffFiles,
  open,
  SavedModel,
  SequenceExample,
  toNpy,
  toSequenceExample,
} from "tensorproto";
import { expect, test } from "vitest";
import { getFaultPath, getWrittenPath } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { encodeCheckpoint, encodeExample, encodeRecordFile } from "../support/formats.js";
import { concatBytes } from "../support/wire.js";

const diffSources = async (a, b, options) =>
  Array.fromAsync(diffFiles(await open(a), await open(b), options));
const listChanges = async (...args) =>
  (await diffSources(...args)).map(({ kind, path }) => `${kind} ${path}`);

const WEIGHT = 'variables["weight/.ATTRIBUTES/VARIABLE_VALUE"]';

test.each([
  ["model", "model", []],
  ["serving", "model-other-weights", []],
  ["model", "model-other-asset", ['changed assets["assets/vocabulary.txt"]']],
  ["model", "model-no-asset", ['removed assets["assets/vocabulary.txt"]']],
  ["model/saved_model.pb", "model-other-weights/saved_model.pb", [`values ${WEIGHT}`]],
  ["model", "model-other-weights/saved_model.pb", [`values ${WEIGHT}`]],
])("compares %s with %s", async (a, b, expected) => {
  expect(await listChanges(getFaultPath(a), getFaultPath(b))).toEqual(expected);
});

test("compares assets that the graph does not name, and ignores hidden files", async () => {
  const directory = createTemporaryDirectory();
  cpSync(getFaultPath("model"), directory, { recursive: true });
  mkdirSync(join(directory, "assets.extra"));
  writeFileSync(join(directory, "assets.extra/tf_serving_warmup_requests"), "x");
  writeFileSync(join(directory, "assets/.DS_Store"), "x");
  rmSync(join(directory, "variables"), { recursive: true });
  const changes = await listChanges(getFaultPath("model"), directory);
  expect(changes).toEqual([
    `removed ${WEIGHT}`,
    'added assets["assets.extra/tf_serving_warmup_requests"]',
  ]);
});

test("a graph file equals its conversion to text", async () => {
  const path = getFaultPath("model/saved_model.pb");
  expect(
    await listChanges(path, concatBytes(SavedModel.toText((await open(path)).message))),
  ).toEqual([]);
});

test("names the file that cannot be read", async () => {
  const differences = diffSources(getFaultPath("model"), getFaultPath("model-corrupt-shard"));
  const error = await expectRejection(differences, "CORRUPT_FILE", /weight|OBJECT_GRAPH/);
  expect(error.file).toContain("model-corrupt-shard");
});

test("an ambiguous message takes the type of the other file", async () => {
  const changes = await listChanges(getWrittenPath("run-options.pbtxt"), Uint8Array.of(8, 2));
  expect(changes).toContain("changed trace_level");
});

test("files of different kinds are not comparable", async () => {
  const differences = diffSources(
    getWrittenPath("sliced"),
    getWrittenPath("examples-zlib.tfrecord"),
  );
  expect(await expectRejection(differences, "WRONG_TYPE", /cannot compare/)).toMatchObject({
    expected: "checkpoint",
    actual: "tensorflow.Example records",
  });
});

test("a .npy file equals the TensorProto that it was made from", async () => {
  const [entry] = await Array.fromAsync((await open(getWrittenPath("image-tensor.pb"))).tensors());
  const npy = toNpy(await entry.read());
  expect(await open(npy)).toMatchObject({ kind: "message", encoding: "npy", size: npy.length });
  expect(await listChanges(npy, getWrittenPath("image-tensor.pb"))).toEqual([]);
});

test("a variable of several chunks has the statistics of one tensor", async () => {
  const shape = [5, 1_000_000];
  const data = new Float32Array(5_000_000);
  const changed = data.slice();
  [changed[7], changed[2_500_000], changed[4_999_999]] = [1, 3, 3];
  const [a, b] = [data, changed].map((values) =>
    encodeCheckpoint([["w", { shape, data: values }]]),
  );
  expect(await diffSources(a, b)).toMatchObject([
    { count: 3, total: 5_000_000, maxError: 3, index: 2_500_000, position: [2, 500_000], b: "3" },
  ]);
  expect(await diffSources(a, b, { absoluteTolerance: 3 })).toEqual([]);
});

test("records are compared by position, also with an empty shard", async () => {
  const [a, b] = [
    encodeRecordFile([1, 2].map(encodeExample)),
    encodeRecordFile([1, 5, 6].map(encodeExample)),
  ];
  expect(await listChanges(a, b)).toEqual([
    'changed records[1].features.feature["id"].int64_list.value[0]',
    "added records[2]",
  ]);
  expect(await listChanges(new File([], "part-r-00000"), a)).toHaveLength(2);
});

test("ignoreUnknown does not hide feature lists that come after the sample", async () => {
  const [a, b] = [1n, 2n].map((frame) => {
    const last = SequenceExample.encode(toSequenceExample({ featureLists: { frames: [frame] } }));
    return encodeRecordFile([...Array(40).fill(encodeExample(1)), last]);
  });
  expect(await listChanges(a, b, { ignoreUnknown: true })).toEqual([
    'changed records[40].feature_lists.feature_list["frames"].feature[0].int64_list.value[0]',
  ]);
});
