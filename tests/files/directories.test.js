import { join } from "node:path";
import { open, SavedModel } from "tensorproto";
import { expect, test } from "vitest";
import { getWrittenPath } from "../support/data.js";
import { computeFileDigests } from "../support/digest.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { encodeCheckpoint } from "../support/formats.js";
import { concatBytes } from "../support/wire.js";

const variables = encodeCheckpoint([["w", { shape: [], data: Float32Array.of(2) }]]);
const renameFiles = (files, from, to) =>
  files.map((entry) => ({ ...entry, path: entry.path.replace(from, to) }));

const constant = {
  op: "Const",
  attr: { value: { tensor: { dtype: "DT_FLOAT", floatVal: [1] } } },
};
const graphDef = { node: [{ name: "w", ...constant }] };
const model = [
  {
    path: "saved_model.pb",
    file: SavedModel.encode({ savedModelSchemaVersion: 1, metaGraphs: [{ graphDef }] }),
  },
  ...renameFiles(variables, "ckpt", "variables/variables"),
];
const listTensorNames = async (source) => Object.keys(await computeFileDigests(await open(source)));

test("a SavedModel lists its constants and its variables", async () => {
  const selectedFiles = model.map(({ path, file }) =>
    Object.assign(new File([file], path.split("/").at(-1)), {
      webkitRelativePath: `m/1/${path}`,
    }),
  );
  const flat = model.map(({ path, file }) => new File([file], path.split("/").at(-1)));
  for (const source of [
    createTemporaryDirectory(model),
    model,
    renameFiles(model, /^/, "/m\\1/"),
    selectedFiles,
    flat,
  ]) {
    expect(await listTensorNames(source)).toEqual(["w#2", "w"]);
  }
  const size = model.reduce((sum, { file }) => sum + file.length, 0);
  expect(await open(selectedFiles)).toMatchObject({
    name: "1",
    size,
    type: "tensorflow.SavedModel",
  });
  expect(await listTensorNames(join(createTemporaryDirectory(model), "saved_model.pb"))).toEqual([
    "w",
  ]);
  expect(await listTensorNames(createTemporaryDirectory(model.slice(0, 1)))).toEqual(["w"]);
});

test("a SavedModel error names the missing or invalid file", async () => {
  await expectRejection(
    open(model.toSpliced(1, 1)),
    "UNREADABLE_FILE",
    /variables\.index" is missing/,
  );
  const pointer = concatBytes(
    "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
  );
  for (const i of [0, 1]) {
    const files = model.with(i, { ...model[i], file: pointer });
    await expectRejection(
      open(files),
      "UNSUPPORTED_FILE",
      /^"(saved_model.pb|variables\/variables.index)": .*Git LFS/,
    );
  }
});

test("a checkpoint opens by its directory, prefix, index or shard", async () => {
  const directory = createTemporaryDirectory(variables);
  for (const name of ["", "ckpt", ...variables.map(({ path }) => path)]) {
    expect(await listTensorNames(join(directory, name))).toEqual(["w"]);
  }
  await expectRejection(open([variables[1]]), "UNSUPPORTED_FILE", /data shard.*"ckpt\.index"/);
});

test("the `checkpoint` file selects the latest checkpoint, regardless of its directory", async () => {
  const older = renameFiles(
    encodeCheckpoint([["old", { shape: [], data: Float32Array.of(1) }]]),
    "ckpt",
    "a",
  );
  const createCheckpointFiles = (latest) => [
    {
      path: "checkpoint",
      file: concatBytes(`model_checkpoint_path: ${JSON.stringify(latest)}\r\n`),
    },
    ...older,
    ...variables,
  ];
  for (const latest of ["ckpt", "./ckpt", "/home/train/run/ckpt", "C:\\run\\ckpt", "../run/ckpt"]) {
    expect(await listTensorNames(createTemporaryDirectory(createCheckpointFiles(latest)))).toEqual([
      "w",
    ]);
  }
  await expectRejection(
    open(createCheckpointFiles("ckpt-9")),
    "UNREADABLE_FILE",
    /no "ckpt-9\.index"/,
  );
  await expectRejection(
    open([...older, ...variables]),
    "UNSUPPORTED_FILE",
    /"a\.index".*"ckpt\.index"/,
  );
});

test("a single event log opens, and the error for any other directory lists its entries", async () => {
  expect((await open(getWrittenPath("logs"))).type).toBe("tensorflow.Event");
  const logs = ["events.out.tfevents.1", "events.out.tfevents.2"].map((path) => ({
    path,
    file: concatBytes(),
  }));
  await expectRejection(open(logs), "UNSUPPORTED_FILE", /tfevents\.1", ".*tfevents\.2"/);
  await expectRejection(
    open(getWrittenPath("")),
    "UNSUPPORTED_FILE",
    /"bfloat16-tensor\.pb", .* and \d+ more/,
  );
  await expectRejection(open(createTemporaryDirectory()), "UNSUPPORTED_FILE", /is empty/);
});
