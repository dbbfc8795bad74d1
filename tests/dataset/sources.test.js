import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { isDataset, isShardName, listShards, listSplits, tryOpenDataset } from "tensorproto";
import { describe, expect, test } from "vitest";
import { corpusDirectory } from "../support/data.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { encodeExample, encodeRecordFile } from "../support/formats.js";

const records = encodeRecordFile([encodeExample(1)]);

/** Each entry is the path of a record file, or `[path, content]`. */
function createDataset(...entries) {
  const directory = createTemporaryDirectory(
    entries.map((entry) => {
      const [path, file = records] = [entry].flat();
      return { path, file };
    }),
  );
  const resolvePath = (path) => join(directory, path);
  const listNames = async (source = "", options) => {
    const paths = Array.isArray(source) ? source.map(resolvePath) : resolvePath(source);
    return (await listShards(paths, options)).map(({ path }) => relative(directory, path));
  };
  return { directory, resolvePath, listNames };
}

const getShardNames = (prefix, count, suffix = "") =>
  Array.from({ length: count }, (_, index) => `${prefix}-0000${index}-of-0000${count}${suffix}`);
const [train, validation] = [getShardNames("train", 3), getShardNames("val", 2)];

describe("a directory", () => {
  test("of Spark has its parts, empty ones too, and not its markers", async () => {
    const parts = ["part-00000-ab12.tfrecord.gz", "part-00003-ab12.tfrecord.gz"];
    const { listNames } = createDataset(
      [parts[1], ""],
      [parts[0], gzipSync(records)],
      ["_SUCCESS", ""],
      [`.${parts[0]}.crc`, "crc"],
      "_temporary/0/part-00001",
    );
    expect(await listNames()).toEqual(parts);
  });

  test("with Spark's partitions is one split", async () => {
    const parts = ["day=1/part-r-00000", "day=2/part-r-00000"];
    expect(await createDataset(...parts).listNames()).toEqual(parts);
  });

  test("with sets whose names differ only in digits is one split", async () => {
    const paths = ["train-2023-0-of-1", "train-2024-0-of-1"];
    expect(await createDataset(...paths).listNames()).toEqual(paths);
  });

  test("has the files that hold records under any name, and their corrupt siblings", async () => {
    const { listNames } = createDataset(
      ["data_0.bin", "corrupt"],
      "data_1.bin",
      ["more.gz", gzipSync(records)],
      ["vocabulary", "a\nb\n"],
      ["data.tfrecord.idx", "0 12"],
      ["label_map.pbtxt", "item {}"],
    );
    expect(await listNames()).toEqual(["data_0.bin", "data_1.bin", "more.gz"]);
  });

  test.each([
    [[...train, ...validation], "val", validation, '"train", "val"'],
    [["test.record", "train.record"], "train", ["train.record"], '"test", "train"'],
    [["Split-eval/a.gz", "Split-train/a.gz"], "eval", ["Split-eval/a.gz"], '"eval", "train"'],
    [["v1/train.tfr", "v2/train.tfr"], "v2/train", ["v2/train.tfr"], '"v1/train", "v2/train"'],
    [["testset.tfr", "trainset.tfr"], "test", ["testset.tfr"], '"test", "train"'],
    [["myTestData.tfr", "myTrainData.tfr"], "Test", ["myTestData.tfr"], '"Test", "Train"'],
    [["train-0-of-1", "train_small-0-of-1"], "train", ["train-0-of-1"], '"train", "train_small"'],
    [["a-0-of-1", "b-0-of-1"], "b", ["b-0-of-1"], '"a", "b"'],
  ])("with the splits %j asks which", async (paths, split, expected, names) => {
    const { listNames } = createDataset(...paths);
    const error = await expectRejection(listNames(), "INVALID_ARGUMENT", /has 2 splits/);
    expect(error).toMatchObject({ expected: names, hint: "chooseSplit" });
    expect(await listNames("", { split })).toEqual(expected);
    await expectRejection(listNames("", { split: "x" }), "INVALID_ARGUMENT", /no split "x"/);
  });

  test("without shards is an error", async () => {
    const { listNames, directory } = createDataset("events.out.tfevents.1.host", ["a.txt", ""]);
    const error = await expectRejection(listNames(), "UNSUPPORTED_FILE", /no dataset shards/);
    expect(error.hint).toBe("openLogDirectory");
    expect(await isDataset(directory)).toBe(false);
  });

  test("with a dangling link to a shard is an error", async () => {
    const { listNames, resolvePath } = createDataset("a.tfrecord");
    symlinkSync("missing", resolvePath("b.tfrecord"));
    await expectRejection(listNames(), "UNREADABLE_FILE", /b\.tfrecord/);
  });

  test("of a model is no dataset, though it has warm-up records", async () => {
    const { directory } = createDataset(["saved_model.pb", ""], "assets.extra/warmup_requests");
    expect(await isDataset(directory)).toBe(false);
  });
});

describe("TensorFlow Datasets", () => {
  const info = JSON.stringify({
    name: "digits",
    splits: [
      { name: "train", shardLengths: ["1", "1"] },
      { name: "extra", shardLengths: ["1"] },
    ],
  });
  const paths = getShardNames("1.0.0/digits-train.tfrecord", 2);
  const extraPath = "1.0.0/digits-extra.tfrecord-00000-of-00001";

  test("has the splits of dataset_info.json", async () => {
    const { listNames } = createDataset(["1.0.0/dataset_info.json", info], ...paths, extraPath);
    await expectRejection(listNames(), "INVALID_ARGUMENT", /"train", "extra"/);
    expect(await listNames("", { split: "extra" })).toEqual([extraPath]);
  });

  test("opens the only split that was downloaded, and names the shards of another", async () => {
    const { listNames } = createDataset(["1.0.0/dataset_info.json", `\uFEFF${info}`], ...paths);
    expect(await listNames("1.0.0")).toEqual(paths);
    await expectRejection(listNames("", { split: "extra" }), "UNREADABLE_FILE", /digits-extra/);
  });

  test("names an invalid JSON file", async () => {
    const { listNames } = createDataset(["dataset_info.json", "{"], "a.tfrecord");
    await expectRejection(listNames(), "INVALID_JSON", /dataset_info\.json/);
  });

  test.skipIf(!corpusDirectory)("opens a public directory", async () => {
    const shards = await listShards(join(corpusDirectory, "../samples/datasets/tfds"));
    expect(shards.map(({ path }) => path)).toEqual([expect.stringContaining("-val.tfrecord-")]);
  });
});

describe("patterns and lists", () => {
  test.each([["train-*"], ["train@3"], ["train@*"], [train.toReversed()]])(
    "%j gives the shards in name order",
    async (source) => {
      const { listNames } = createDataset(...train, ...validation, ["train-notes.txt", ""]);
      expect(await listNames(source)).toEqual(train);
    },
  );

  test("select a subset, several splits, or one of them", async () => {
    const { listNames } = createDataset(...train, ...validation, ["_SUCCESS", ""]);
    expect(await listNames("train-0000[02]-*")).toEqual([train[0], train[2]]);
    expect(await listNames("*")).toEqual([...train, ...validation]);
    expect(await listNames("*", { split: "val" })).toEqual(validation);
    await expectRejection(listNames("train@4"), "UNREADABLE_FILE", /no file matches/);
  });

  test("keep a file of records that has the name of a sidecar file", async () => {
    const shardNames = ["_a.tfrecord", "b.pb", "c.tfrecord"];
    const otherEntries = ["c.tfrecord.tmp", "events.out.tfevents.1", ["schema.pb", "\n\0"]];
    const { listNames } = createDataset(...shardNames, ...otherEntries);
    expect(await listNames([...shardNames, "schema.pb"])).toEqual(shardNames);
    expect(await listNames("*")).toEqual(shardNames);
    expect(await listNames()).toEqual(["b.pb", "c.tfrecord"]);
  });

  test("give each shard of a recursive glob once", async () => {
    const paths = ["data/day=1/part-0", "data/day=2/part-0"];
    expect(await createDataset(...paths).listNames("data/**")).toEqual(paths);
  });

  test("take an existing file by its name", async () => {
    const { listNames } = createDataset("a[1].tfrecord", "a1.tfrecord");
    expect(await listNames("a[1].tfrecord")).toEqual(["a[1].tfrecord"]);
  });

  test("are divided among processes", async () => {
    const { listNames } = createDataset(...train);
    expect(await listNames("", { shardIndex: 0, shardCount: 2 })).toEqual([train[0], train[2]]);
    expect(await listNames("", { shardIndex: 1, shardCount: 2 })).toEqual([train[1]]);
    const invalid = listNames("", { shardIndex: 2, shardCount: 2 });
    await expectRejection(invalid, "INVALID_ARGUMENT", /shardIndex must be .* 0 to 1/);
  });
});

describe("shard numbering", () => {
  test.each([[""], ["train-*"], ["train@3"], [[train[0], train[2]]]])(
    "names the shard that %j lacks",
    async (source) => {
      const { listNames } = createDataset(train[0], train[2]);
      await expectRejection(listNames(source), "UNREADABLE_FILE", /train-00001-of-00003/);
      expect(await listNames(source, { allowMissingShards: true })).toEqual([train[0], train[2]]);
    },
  );

  test("is not checked for one named file", async () => {
    expect(await createDataset(train[1]).listNames(train[1])).toEqual([train[1]]);
  });

  test("may start at 1, and compression may differ", async () => {
    const paths = ["a-00001-of-00002.tfrecord", "a-00002-of-00002.tfrecord.gz"];
    expect(await createDataset(...paths).listNames()).toEqual(paths);
  });

  test.each([
    [`${train[0]}.gz`, /are the same shard/],
    ["train-00000-of-00001", /differ in shard count/],
  ])("rejects the stale shard %s", async (stalePath, message) => {
    await expectRejection(
      createDataset(...train, stalePath).listNames(),
      "INVALID_ARGUMENT",
      message,
    );
  });

  test("with a huge count fails at once", async () => {
    const { listNames } = createDataset("a-0-of-999999999999");
    await expectRejection(listNames(), "UNREADABLE_FILE", /a-1-of-9+".* and more/);
  });
});

test("the numbered files of a V1 checkpoint are not shards", async () => {
  const { directory } = createDataset(["export-00000-of-00001", "table"], ["export.meta", "graph"]);
  expect(await isDataset(directory)).toBe(false);
});

test("listSplits lists the names that select a stored shard", async () => {
  const { directory, resolvePath } = createDataset(...train, ...validation, ["_SUCCESS", ""]);
  const files = [...train, ...validation].map((path) => ({ path, file: records }));
  for (const source of [directory, resolvePath("*"), files]) {
    expect(await listSplits(source)).toEqual(["train", "val"]);
  }
  expect(await listSplits(records)).toEqual(["default"]);
});

test("tryOpenDataset opens a directory or a pattern, and no other source", async () => {
  const { directory, resolvePath } = createDataset(...train, ["notes/a.txt", "text"]);
  expect((await tryOpenDataset(directory)).shards).toHaveLength(3);
  expect((await tryOpenDataset(resolvePath("train@3"))).shards).toHaveLength(3);
  for (const path of [train[0], "notes", "absent"]) {
    expect(await tryOpenDataset(resolvePath(path))).toBeUndefined();
  }
});

test("isShardName accepts numbered record files only", () => {
  const shards = ["a/train-00001-of-00002", "train-1-of-2.tfrecord.gz"];
  const others = ["model-1-of-2.safetensors", "model.data-00000-of-00001", "train.tfrecord"];
  expect([...shards, ...others].filter(isShardName)).toEqual(shards);
});
