import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync, gzipSync, inflateSync } from "node:zlib";
import {
  openDataset,
  reshardDataset,
  sampleDataset,
  shuffleDataset,
  splitDataset,
  writeShards,
} from "tensorproto";
import { describe, expect, test } from "vitest";
import { splitIntoChunks } from "../support/chunks.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import { encodeRecordFile } from "../support/formats.js";
import { flipBit } from "../support/random.js";

// The records are no protobuf messages, so only a copy can reproduce them.
const createIds = (count) => Array.from({ length: count }, (_, index) => index);
const encodeIds = (ids) => encodeRecordFile(ids.map((id) => Buffer.from(String(id).padEnd(4))));
const FRAME_SIZE = 20;
const IDS = createIds(1000);
const FILE = encodeIds(IDS);

async function readIds({ shards }) {
  const dataset = await openDataset(shards.map(({ path }) => path));
  return (await Array.fromAsync(dataset.readRecords()))
    .flat()
    .map((record) => Number(Buffer.from(record).toString()));
}

const listNames = (directory) => readdirSync(directory).sort();
const sortIds = (ids) => ids.toSorted((a, b) => a - b);

describe("reshardDataset", () => {
  test.for([
    [
      "train@3",
      {},
      { "train-00000-of-00003": 334, "train-00001-of-00003": 333, "train-00002-of-00003": 333 },
    ],
    ["train.tfrecord", {}, { "train.tfrecord": 1000 }],
    ["train", {}, { "train-00000-of-00001": 1000 }],
    ["", {}, { "data-00000-of-00001.tfrecord": 1000 }],
    [
      "a.tfrecord",
      { outputShardCount: 2 },
      { "a-00000-of-00002.tfrecord": 500, "a-00001-of-00002.tfrecord": 500 },
    ],
    [
      "a@*.rec",
      { maxShardBytes: 601 * FRAME_SIZE - 1 },
      { "a-00000-of-00002.rec": 600, "a-00001-of-00002.rec": 400 },
    ],
  ])("%j with %j keeps every byte, in order", async ([name, options, expected]) => {
    for (const source of [FILE, splitIntoChunks(gzipSync(FILE), 999)]) {
      const directory = createTemporaryDirectory();
      const { recordCount, shards } = await reshardDataset(source, join(directory, name), options);
      expect(recordCount).toBe(1000);
      expect(
        Object.fromEntries(shards.map((shard) => [basename(shard.path), shard.recordCount])),
      ).toEqual(expected);
      expect(listNames(directory)).toEqual(Object.keys(expected));
      expect(Buffer.concat(shards.map(({ path }) => readFileSync(path))).equals(FILE)).toBe(true);
    }
  });

  test("a shard may be empty, or hold one record that exceeds the size limit", async () => {
    const directory = createTemporaryDirectory();
    const getCounts = async (ids, name, options) =>
      (await reshardDataset(encodeIds(ids), name, { directory, ...options })).shards.map(
        ({ recordCount }) => recordCount,
      );
    expect(await getCounts([1, 2], "a@3")).toEqual([1, 1, 0]);
    expect(await getCounts([], "b")).toEqual([0]);
    expect(await getCounts([1, 2], "c", { maxShardBytes: 1 })).toEqual([1, 1]);
  });

  test("compression follows the option or the extension", async () => {
    const directory = createTemporaryDirectory();
    await reshardDataset(FILE, "a.tfrecord.gz", { directory });
    await reshardDataset(FILE, "b@1", { directory, compression: "zlib" });
    expect(gunzipSync(readFileSync(join(directory, "a.tfrecord.gz"))).equals(FILE)).toBe(true);
    expect(inflateSync(readFileSync(join(directory, "b-00000-of-00001"))).equals(FILE)).toBe(true);
  });

  test.for([
    ["a@0", {}, /from 1 to 99999/],
    ["a@2", { outputShardCount: 3 }, /must be 2/],
    ["a@2", { maxShardBytes: 9 }, /both a shard count and a shard size/],
    ["a.gz", { compression: "zlib" }, /must match the extension/],
    ["a.snappy", {}, /compression must be/],
  ])("%j with %j is rejected", async ([name, options, pattern]) => {
    const directory = createTemporaryDirectory();
    await expectRejection(
      reshardDataset(FILE, name, { directory, ...options }),
      "INVALID_ARGUMENT",
      pattern,
    );
  });
});

describe("existing files", () => {
  test("an earlier set is replaced as a whole, and only on request", async () => {
    const directory = createTemporaryDirectory(
      ["train-00000-of-00003.idx", "train2-00000-of-00001"].map((path) => ({ path, file: "" })),
    );
    await reshardDataset(FILE, "train@3.gz", { directory });
    const before = listNames(directory);
    const error = await expectRejection(
      reshardDataset(FILE, "train@1", { directory }),
      "UNWRITABLE_FILE",
      /and 2 more/,
    );
    expect([error.hint, listNames(directory)]).toEqual(["overwrite", before]);
    await reshardDataset(FILE, "train@1", { directory, overwrite: true });
    expect(listNames(directory)).toEqual([
      "train-00000-of-00001",
      "train-00000-of-00003.idx",
      "train2-00000-of-00001",
    ]);
  });

  test("an input is never replaced, under any of its names", async () => {
    const directory = createTemporaryDirectory([{ path: "a/train-00000-of-00001", file: FILE }]);
    symlinkSync("a", join(directory, "link"));
    const [input, options] = [join(directory, "a"), { directory, overwrite: true, count: 1 }];
    for (const write of [reshardDataset, sampleDataset, shuffleDataset]) {
      await expectRejection(
        write(input, "link/train@2", options),
        "INVALID_ARGUMENT",
        /would replace the input/,
      );
    }
    await expectRejection(
      splitDataset(input, input, { train: 1 }, { overwrite: true }),
      "INVALID_ARGUMENT",
      /would replace the input/,
    );
  });

  test("an error or an abort leaves the earlier set, and nothing else", async () => {
    const directory = createTemporaryDirectory();
    const earlier = await reshardDataset(encodeIds([7]), "train@1", { directory });
    const options = {
      directory,
      overwrite: true,
      maxShardBytes: 5000,
      maxBufferBytes: 5000,
      count: 1,
    };
    for (const write of [reshardDataset, sampleDataset, shuffleDataset]) {
      await expectRejection(
        write(flipBit(FILE, FILE.length - 6), "train", options),
        "CORRUPT_FILE",
        /record 999/,
      );
      const controller = new AbortController();
      const onProgress = ({ bytesRead }) => bytesRead > FILE.length / 2 && controller.abort("stop");
      const aborted = write(splitIntoChunks(FILE, 3000), "train", {
        ...options,
        signal: controller.signal,
        onProgress,
      });
      await expect(aborted).rejects.toBe("stop");
    }
    expect(listNames(directory)).toEqual(["train-00000-of-00001"]);
    expect(await readIds(earlier)).toEqual([7]);
  });

  test("an input that grows between the two passes is an error", async () => {
    const directory = createTemporaryDirectory([{ path: "in.tfrecord", file: FILE }]);
    const path = join(directory, "in.tfrecord");
    const onProgress = ({ bytesRead }) =>
      bytesRead === FILE.length && writeFileSync(path, FILE, { flag: "a" });
    await expectRejection(
      reshardDataset(path, "out@2", { directory, onProgress }),
      "UNREADABLE_FILE",
      /changed/,
    );
  });
});

test("writeShards takes messages or bytes", async () => {
  const written = await writeShards(
    "ids@2",
    [1, 2, 3].map((id) => Buffer.from(`${id}`)),
    { directory: createTemporaryDirectory() },
  );
  expect(written.shards.map(({ recordCount }) => recordCount)).toEqual([2, 1]);
  expect(await readIds(written)).toEqual([1, 2, 3]);
  const invalid = writeShards("a", [{ feature: 1 }], {
    directory: createTemporaryDirectory(),
    type: "Example",
  });
  await expectRejection(invalid, "UNKNOWN_FIELD", /record 0/);
});

/** Runs `write` with a new output directory, and returns the records that it wrote. */
const runInDirectory = async (write, source, options) =>
  readIds(await write(source, "out@2", { directory: createTemporaryDirectory(), ...options }));

describe("sampleDataset", () => {
  test("a sample has an exact size, keeps its order, and depends only on the seed", async () => {
    const ids = await runInDirectory(sampleDataset, FILE, { fraction: 0.25, seed: 1 });
    expect([...new Set(ids)]).toHaveLength(250);
    expect(ids).toEqual(sortIds(ids));
    expect(Math.abs(ids[125] - 500)).toBeLessThan(100);
    expect(
      await runInDirectory(sampleDataset, splitIntoChunks(FILE, 777), { count: 250, seed: 1 }),
    ).toEqual(ids);
    expect(await runInDirectory(sampleDataset, FILE, { count: 250, seed: 2 })).not.toEqual(ids);
    expect(await runInDirectory(sampleDataset, FILE, { count: 2000 })).toEqual(IDS);
  });

  test("a seed selects the same records in every release", async () => {
    expect(await runInDirectory(sampleDataset, FILE, { count: 4, seed: 7 })).toEqual([
      595, 601, 689, 730,
    ]);
  });

  test.for([
    {},
    { count: 1, fraction: 1 },
    { fraction: 10 },
    { count: 0.5 },
    { count: 1, seed: -1 },
  ])("%j is rejected", async (options) => {
    await expectRejection(
      runInDirectory(sampleDataset, FILE, options),
      "INVALID_ARGUMENT",
      /count|fraction|seed/,
    );
  });
});

describe("splitDataset", () => {
  test("each record goes to one split, which openDataset finds by name", async () => {
    const directory = createTemporaryDirectory();
    const splits = await splitDataset(
      FILE,
      directory,
      { train: 0.7, validation: 0.2, test: 0.1 },
      { compression: "gzip" },
    );
    const ids = await Promise.all(Object.values(splits).map(readIds));
    expect(ids.map(({ length }) => length)).toEqual([700, 200, 100]);
    expect(sortIds(ids.flat())).toEqual(IDS);
    expect(Math.abs(ids[2][50] - 500)).toBeLessThan(150);
    expect(await readIds(await openDataset(directory, { split: "test" }))).toEqual(ids[2]);
  });

  test.for([{ train: 0.8, test: 0.1 }, { "../a": 1 }, { a: 0.5, A: 0.5 }, { a: 2, b: -1 }, {}])(
    "%j is rejected",
    async (fractions) => {
      await expectRejection(
        splitDataset(FILE, createTemporaryDirectory(), fractions),
        "INVALID_ARGUMENT",
        /fraction|split names/,
      );
    },
  );
});

describe("shuffleDataset", () => {
  test.for([undefined, 4000, 100])(
    "with a buffer of %s bytes, the order depends only on the seed",
    async (maxBufferBytes) => {
      const source = FILE.subarray(0, 400 * FRAME_SIZE);
      const ids = await runInDirectory(shuffleDataset, source, { maxBufferBytes });
      expect(sortIds(ids)).toEqual(createIds(400));
      const ascentCount = ids.filter((id, index) => id > ids[index - 1]).length;
      expect(Math.abs(ascentCount - 200)).toBeLessThan(20);
      expect(Math.abs(ids.slice(0, 200).filter((id) => id < 200).length - 100)).toBeLessThan(20);
      expect(
        await runInDirectory(shuffleDataset, splitIntoChunks(source, 777), { maxBufferBytes }),
      ).toEqual(ids);
      expect(await runInDirectory(shuffleDataset, source, { maxBufferBytes, seed: 1 })).not.toEqual(
        ids,
      );
    },
  );

  test("a record may exceed the buffer", async () => {
    expect(
      sortIds(
        await runInDirectory(shuffleDataset, encodeIds(createIds(30)), { maxBufferBytes: 1 }),
      ),
    ).toEqual(createIds(30));
  });
});
