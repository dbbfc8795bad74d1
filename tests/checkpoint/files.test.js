// A checkpoint on disk: replacement, symbolic links, descriptors and memory.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  linkSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { checkFile, open } from "tensorproto";
import { describe, expect, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";
import { expectRejection } from "../support/errors.js";
import {
  encodeBundleEntry,
  encodeCheckpoint,
  encodePartitionedEntry,
  encodeSliceKey,
} from "../support/formats.js";
import { projectDirectory, runCapped } from "../support/subprocess.js";
import { writeSparseCheckpoint } from "./sparse.js";
import { createFloats, listEntries, readFirst, validateFirst } from "./support.js";

const INDEX = "ckpt.index";
const SHARD = "ckpt.data-00000-of-00001";

/** Two versions have files of equal size, and differ only in the variable "b". */
const createVersion = (value) =>
  encodeCheckpoint([
    ["a", createFloats(1)],
    ["b", createFloats(value)],
  ]);

function replaceByRename(path, bytes) {
  writeFileSync(`${path}.new`, bytes);
  renameSync(`${path}.new`, path);
}

describe.each([
  ["by rename", replaceByRename],
  ["in place", writeFileSync],
])("replacement %s", (_, replaceFile) => {
  test.each([[[INDEX]], [[SHARD]], [[INDEX, SHARD]]])("of %j is an error", async (paths) => {
    for (const readsFirst of [false, true]) {
      const directory = createTemporaryDirectory(createVersion(2));
      // File times have the resolution of the kernel's clock tick, so these must start earlier.
      for (const path of paths) utimesSync(join(directory, path), 1, 1);
      const entries = await listEntries(directory);
      if (readsFirst) expect((await entries[0].read()).data[0]).toBe(1);
      for (const { path, file } of createVersion(3)) {
        if (paths.includes(path)) replaceFile(join(directory, path), file);
      }
      for (const operation of entries.flatMap(({ read, validate }) => [read, validate])) {
        const error = await expectRejection(operation(), "UNREADABLE_FILE", /changed/);
        expect(error.file).toBe(join(directory, paths[0]));
      }
      const reopened = await listEntries(directory);
      expect((await reopened[0].read()).data[0]).toBe(1);
    }
  });

  test("of a shard between two chunks of one variable is an error", async () => {
    const files = encodeCheckpoint([["a", { shape: [2 ** 21], data: new Float32Array(2 ** 21) }]]);
    const directory = createTemporaryDirectory(files);
    utimesSync(join(directory, SHARD), 1, 1);
    const onProgress = () => replaceFile(join(directory, SHARD), files[1].file);
    await expectRejection(readFirst(directory, { onProgress }), "UNREADABLE_FILE", /changed/);
  });
});

test.each([
  ["chmod", (path) => chmodSync(path, 0o400)],
  ["a hard link", (path) => linkSync(path, `${path}.backup`)],
])("%s is not a modification", async (_, changeMetadata) => {
  const directory = createTemporaryDirectory(createVersion(2));
  const entries = await listEntries(directory);
  // The change time has the resolution of the kernel's clock tick.
  await setTimeout(20);
  for (const path of [INDEX, SHARD]) changeMetadata(join(directory, path));
  expect((await entries[1].read()).data[0]).toBe(2);
});

test("an overwrite that restores the modification time fails the checksum", async () => {
  const directory = createTemporaryDirectory(createVersion(2));
  utimesSync(join(directory, SHARD), 1, 1);
  const entries = await listEntries(directory);
  writeFileSync(join(directory, SHARD), createVersion(3)[1].file);
  utimesSync(join(directory, SHARD), 1, 1);
  await expectRejection(entries[1].read(), "CORRUPT_FILE", /checksum mismatch/);
});

test("a shard that appears after open stays missing", async () => {
  const [index, shard] = createVersion(2);
  const directory = createTemporaryDirectory([index]);
  const [entry] = await listEntries(directory);
  writeFileSync(join(directory, SHARD), shard.file);
  await expectRejection(entry.read(), "UNREADABLE_FILE", /is missing/);
});

test("a linked index uses the shards beside the link, or else those beside its target", async () => {
  const target = createTemporaryDirectory(encodeCheckpoint([["a", createFloats(1)]]));
  const directory = createTemporaryDirectory();
  const link = join(directory, "best.index");
  symlinkSync(join(target, INDEX), link);
  for (const source of [link, join(directory, "best"), directory]) {
    expect((await readFirst(source)).data[0]).toBe(1);
  }
  const localShard = join(directory, "best.data-00000-of-00001");
  renameSync(join(target, SHARD), localShard);
  writeFileSync(join(target, SHARD), "junk");
  expect((await readFirst(link)).data[0]).toBe(1);

  for (const path of [localShard, join(target, SHARD)]) rmSync(path);
  const error = await expectRejection(readFirst(link), "UNREADABLE_FILE", /is missing/);
  expect(error.file).toBe(localShard);
});

test("2,000 parallel reads work with 64 file descriptors", () => {
  const variables = Array.from({ length: 2000 }, (_, i) => [`v${i}`, createFloats(i)]);
  const source = `
    const { open } = await import("tensorproto");
    const entries = await Array.fromAsync((await open(process.argv[1])).tensors());
    const tensors = await Promise.all(entries.map(({ read }) => read()));
    console.log(JSON.stringify(tensors.map(({ data }) => data[0])));`;
  const command = [
    process.execPath,
    "--eval",
    source,
    createTemporaryDirectory(encodeCheckpoint(variables)),
  ];
  const output = execFileSync("sh", ["-c", 'ulimit -n 64 && exec "$@"', "sh", ...command], {
    cwd: projectDirectory,
  });
  expect(JSON.parse(output)).toEqual(variables.map((_, i) => i));
});

describe("checkFile", () => {
  const checkDirectory = async (directory) => checkFile(await open(directory));

  test("reports a truncated shard with the expected and actual size", async () => {
    const directory = createTemporaryDirectory(createVersion(2));
    truncateSync(join(directory, SHARD), 6);
    const error = await expectRejection(checkDirectory(directory), "TRUNCATED", /variable "b"/);
    expect(error).toMatchObject({ file: join(directory, SHARD), expected: "8", actual: "6" });
  });

  test("ignores shard bytes that belong to no variable, as TensorFlow does", async () => {
    const [index, shard] = encodeCheckpoint([["a", { ...createFloats(1), offset: 8 }]]);
    const padded = new Uint8Array(16).fill(9);
    padded.set(shard.file, 8);
    const directory = createTemporaryDirectory([index, { ...shard, file: padded }]);
    expect(await checkDirectory(directory)).toMatchObject({ tensorCount: 1 });
  });
});

test("a variable may start past 4 GiB", async () => {
  const directory = createTemporaryDirectory();
  writeSparseCheckpoint(directory, { dtype: 4, shape: [16], size: 16, offset: 5e9 });
  expect((await open(directory)).size).toBeGreaterThan(5e9);
  const { data } = await readFirst(directory);
  expect([data[0], data.at(-1)]).toEqual([1, 2]);
});

test("validation holds only a chunk in memory", () => {
  const directory = createTemporaryDirectory();
  writeSparseCheckpoint(directory, { dtype: 19, shape: [2 ** 27], size: 2 ** 28 });
  const bytesRead = runCapped(
    async ({ open }, path) => {
      const [entry] = await Array.fromAsync((await open(path)).tensors());
      let progress;
      await entry.validate({ onProgress: (each) => (progress = each) });
      return progress.bytesRead;
    },
    directory,
    { megabytes: 150 },
  );
  expect(bytesRead).toBe(2 ** 28);
});

test("the default maxTensorBytes applies to slices that share their stored bytes", async () => {
  const shape = [4096, 2 ** 20];
  const row = { dtype: 4, shape: [1, shape[1]], offset: 0, size: shape[1], crc: [0, 0, 0, 0] };
  // prettier-ignore
  const slices = Array.from({ length: shape[0] }, (_, i) => [[i, 1], [0, -1]]);
  const files = encodeCheckpoint([
    ...slices.map((extents) => [encodeSliceKey("v", extents), encodeBundleEntry(row)]),
    ["v", encodePartitionedEntry(4, shape, slices)],
  ]).with(1, { path: SHARD, file: new Uint8Array(shape[1]) });
  await expectRejection(readFirst(files), "LIMIT_EXCEEDED", /maxTensorBytes/);
  await expectRejection(validateFirst(files), "LIMIT_EXCEEDED", /maxTensorBytes/);
});
