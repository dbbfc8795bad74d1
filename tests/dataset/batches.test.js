import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openDataset, serializeStatistics, writeRecords } from "tensorproto";
import { collectInto, concatChunks, splitIntoChunks } from "../support/chunks.js";
import { createTemporaryDirectory } from "../support/directory.js";
import { captureRejection, expectRejection } from "../support/errors.js";
import { encodeRecordFile } from "../support/formats.js";
import { createRandomBytes, flipBit } from "../support/random.js";
import { projectDirectory } from "../support/subprocess.js";
import { encodeRow, range, readAllBatches } from "./support.js";

const spec = { id: { dtype: "int64", shape: [] } };
const encodeIds = (start, count, features) =>
  concatChunks(
    writeRecords(range(count).map((i) => encodeRow({ id: BigInt(start + i), ...features?.(i) }))),
  );
const listIds = (batches) => batches.flatMap(({ columns }) => Array.from(columns.id.data, Number));

function writeShards(...shards) {
  const directory = createTemporaryDirectory();
  shards.forEach((bytes, index) => writeFileSync(join(directory, `part-${index}.tfrecord`), bytes));
  return directory;
}

describe.each([1, 2])("on %i threads", (threads) => {
  test("batches span shards of any compression, and empty ones", async () => {
    const directory = writeShards(
      gzipSync(await encodeIds(0, 300)),
      new Uint8Array(0),
      deflateSync(await encodeIds(300, 5)),
      gzipSync(new Uint8Array(0)),
      await encodeIds(305, 400),
    );
    const dataset = await openDataset(directory, { threads });
    expect(await dataset.inferSpec()).toEqual(spec);
    const batches = await readAllBatches(dataset, { batchSize: 2 });
    expect(batches.map(({ rowCount }) => rowCount)).toEqual([...Array(352).fill(2), 1]);
    expect(listIds(batches)).toEqual(range(705));
    expect((await Array.fromAsync(dataset.readRecords())).flat()).toHaveLength(705);
  });

  test("reads the values around strings that are too long to be copied for parsing", async () => {
    const sizes = [3, 500, 2047, 8191, 8192, 8193, 40_000];
    const rows = range(50).map((row) => ({
      first: range(row % 4).map((i) => createRandomBytes(row + 1, sizes[(row + 3 * i) % 7])),
      ids: range(row % 5 === 0 ? 9000 : 2).map((i) => BigInt(row * i)),
      second: range(row === 20 ? 300 : 1).map(() =>
        createRandomBytes(row + 99, sizes[(row + 5) % 7]),
      ),
      id: BigInt(row),
    }));
    const encodeFields = ({ first, ...rest }) =>
      encodeRow(first.length > 0 ? { first, ...rest } : rest);
    const dataset = await openDataset(encodeRecordFile(rows.map(encodeFields)), { threads });
    const batches = await readAllBatches(dataset, { batchSize: rows.length });
    expect(listIds(batches)).toEqual(range(rows.length));
    const { columns } = batches[0];
    expect([...columns.ids.data]).toEqual(rows.flatMap(({ ids }) => ids));
    for (const name of ["first", "second"]) {
      const expected = Buffer.concat(rows.flatMap((row) => row[name]));
      expect(expected.equals(columns[name].data.bytes)).toBe(true);
    }
  });

  test("large batches stay intact while the read buffers are reused", async () => {
    const createBlob = (i) => new Uint8Array(i % 50 === 0 ? 150_000 : 9000).fill(i);
    const bytes = await encodeIds(0, 800, (i) => ({
      blob: [createBlob(i)],
      list: Array(i % 3).fill(1n),
    }));
    const dataset = await openDataset(writeShards(bytes, bytes), { threads });
    for (const batchSize of [70, 1590]) {
      const batches = await readAllBatches(dataset, { batchSize });
      expect(listIds(batches)).toEqual([...range(800), ...range(800)]);
      const blobs = batches.flatMap(({ columns }) => [...columns.blob.data]);
      expect(blobs.findIndex((blob, i) => Buffer.compare(blob, createBlob(i % 800)))).toBe(-1);
      const { rowSplits, shape } = batches[0].columns.list;
      expect([rowSplits.length, rowSplits.at(-1)]).toEqual([batchSize + 1, shape[0]]);
    }
    const [{ rowCount }] = await readAllBatches(dataset, { spec });
    expect(rowCount).toBeLessThan(800);
  });

  test("an error follows the batches that precede it", async () => {
    const first = await encodeIds(0, 10);
    for (const [second, code] of [
      [flipBit(first, 14), "CORRUPT_FILE"],
      [encodeRecordFile([encodeRow({ id: "text" })]), "WRONG_TYPE"],
    ]) {
      const directory = writeShards(first, second);
      const dataset = await openDataset(directory, { threads });
      const expected = {
        name: "TensorProtoError",
        code,
        file: join(directory, "part-1.tfrecord"),
        record: 0,
      };
      const batches = [];
      const reading = collectInto(dataset.readBatches({ spec, batchSize: 4 }), batches);
      expect(await captureRejection(reading)).toMatchObject(expected);
      expect(listIds(batches)).toEqual(range(8));
      expect(await captureRejection(dataset.inferSpec())).toMatchObject(expected);
    }
  });

  test("skipDamaged skips corrupt frames and malformed Examples, and reports each once", async () => {
    const records = [encodeRow({ id: 3n }), Uint8Array.of(0x0a, 0x7f), encodeRow({ id: 4n })];
    const directory = writeShards(flipBit(await encodeIds(0, 3), 14), encodeRecordFile(records));
    const damages = [];
    const onDamage = ({ file, record, error }) => damages.push([file.at(-10), record, error.code]);
    const dataset = await openDataset(directory, { threads, skipDamaged: true, onDamage });
    const expected = [
      ["0", 0, "CORRUPT_FILE"],
      ["1", 1, "INVALID_BINARY"],
    ];
    expect(await dataset.inferSpec()).toEqual(spec);
    expect(damages.splice(0)).toEqual(expected);
    expect(listIds(await readAllBatches(dataset))).toEqual([1, 2, 3, 4]);
    expect(damages).toEqual(expected);
  });

  test("progress counts all shards, and a signal or a callback's error ends the pass", async () => {
    const bytes = await encodeIds(0, 50);
    const dataset = await openDataset(writeShards(bytes, bytes, bytes), { threads });
    const totalBytes = 3 * bytes.length;
    for (const run of [
      (options) => dataset.inferSpec(options),
      (options) => readAllBatches(dataset, options),
    ]) {
      const counts = [];
      await run({
        onProgress: (progress) => counts.push(progress.bytesRead / progress.totalBytes),
      });
      expect(counts).toEqual(counts.toSorted());
      expect(counts.at(-1)).toBe(1);
      const controller = new AbortController();
      const reason = new Error(`canceled before ${totalBytes} bytes`);
      const onProgress = () => controller.abort(reason);
      await expect(run({ signal: controller.signal, onProgress })).rejects.toBe(reason);
      const throwReason = () => {
        throw reason;
      };
      await expect(run({ onProgress: throwReason })).rejects.toBe(reason);
    }
  });
});

describe("a shard that is divided among threads", () => {
  const blob = createRandomBytes(1, 3000);
  const encodeBlobs = (start, count) => encodeIds(start, count, () => ({ blob: [blob] }));

  /** Returns everything that a pass delivers. */
  async function recordPass(directory, options) {
    const [batches, damages, progress] = [[], [], []];
    const dataset = await openDataset(directory, {
      onDamage: ({ error, ...damage }) => damages.push({ ...damage, reason: error.reason }),
      onProgress: ({ bytesRead, totalBytes }) => progress.push(bytesRead / totalBytes),
    });
    const error = await collectInto(dataset.readBatches({ spec, ...options }), batches).then(
      () => void expect(progress.at(-1)).toBe(1),
      (thrown) => ({ ...thrown }),
    );
    const rowCounts = batches.map(({ rowCount }) => rowCount);
    return { ids: listIds(batches).join(), rowCounts, damages, error };
  }

  test("gives the batches, errors and corruption reports of one thread", async () => {
    const bytes = await encodeBlobs(0, 1200);
    const wrongType = encodeRecordFile([encodeRow({ id: "text" })]);
    // Every range starts inside a payload that consists of valid frames.
    const inner = await encodeIds(0, 400);
    const nested = await encodeIds(0, 150, () => ({ blob: [inner] }));
    for (const [shards, errorRecord] of [
      [[bytes, gzipSync(await encodeBlobs(0, 9)), bytes]],
      [[nested, bytes]],
      [[flipBit(bytes, bytes.length - 100), bytes], 1199],
      [[bytes.subarray(0, -100), bytes], 1199],
      [[Buffer.concat([bytes, wrongType, bytes])], 1200],
    ]) {
      const directory = writeShards(...shards);
      for (const options of [
        { batchSize: 7 },
        { batchSize: 1000, skipDamaged: true },
        { maxBatchBytes: 100_000 },
      ]) {
        const expected = await recordPass(directory, { ...options, threads: 1 });
        if (!options.skipDamaged) expect(expected.error?.record).toBe(errorRecord);
        for (const threads of [2, 3]) {
          expect(await recordPass(directory, { ...options, threads })).toEqual(expected);
        }
      }
    }
  });

  test("skips a malformed Example in any unit", async () => {
    const bytes = await encodeBlobs(0, 170);
    const malformed = encodeRecordFile([Uint8Array.of(0xff, 0xff)]);
    for (const index of range(3)) {
      const directory = writeShards(...[bytes, bytes, bytes].toSpliced(index + 1, 0, malformed));
      const expected = await recordPass(directory, { skipDamaged: true, threads: 1 });
      expect(expected.damages).toHaveLength(1);
      expect(await recordPass(directory, { skipDamaged: true, threads: 2 })).toEqual(expected);
    }
  });

  test("reports the first of two errors in a batch", async () => {
    const bytes = await encodeBlobs(0, 400);
    const wrongType = encodeRecordFile([encodeRow({ id: "text" })]);
    const directory = writeShards(wrongType, bytes, bytes.subarray(0, -100));
    for (const threads of [1, 2]) {
      expect((await recordPass(directory, { threads })).error.code).toBe("WRONG_TYPE");
    }
  });

  test("leaves no worker waiting after corruption in the first unit", async () => {
    const bytes = await encodeBlobs(0, 1200);
    const directory = writeShards(flipBit(bytes, 100));
    const options = { skipDamaged: true, threads: 3 };
    // Concurrent passes queue their units in the workers while the ports close.
    const passes = await Promise.all(range(4).map(() => recordPass(directory, options)));
    passes.push(await recordPass(directory, options));
    for (const { rowCounts } of passes) expect(rowCounts).toEqual([1024, 175]);
  });

  test("applies maxTensorBytes to the complete batch", async () => {
    const dataset = await openDataset(writeShards(await encodeBlobs(0, 1200)), { threads: 2 });
    const reading = readAllBatches(dataset, { batchSize: 1200, maxTensorBytes: 3_500_000 });
    await expectRejection(reading, "LIMIT_EXCEEDED", /needs 3600000 bytes/);
  });

  test("counts records from its start in inferSpec and computeStatistics", async () => {
    const prefix = Array(9).fill(await encodeBlobs(0, 1000));
    const late = encodeRecordFile([encodeRow({ late: 1n })]);
    const directory = writeShards(Buffer.concat([...prefix, late]));
    const dataset = await openDataset(directory, { threads: 2 });
    const statistics = await dataset.computeStatistics();
    expect(statistics.recordCount).toBe(9001);
    expect(serializeStatistics(statistics)).toEqual(
      serializeStatistics(await dataset.computeStatistics({ threads: 1 })),
    );
    writeFileSync(join(directory, "part-1.tfrecord"), encodeRecordFile([encodeRow({ late: "a" })]));
    const conflicting = await openDataset(directory, { threads: 2 });
    for (const result of [conflicting.inferSpec, conflicting.computeStatistics]) {
      await expectRejection(result(), "WRONG_TYPE", /int64 in record 9000 of .*part-0/);
    }
  });
});

test("a gzip shard yields every record before its corruption", async () => {
  const compressed = gzipSync(await encodeIds(0, 20));
  const padded = Buffer.concat([compressed, new Uint8Array(9), gzipSync(await encodeIds(20, 1))]);
  expect(listIds(await readAllBatches(await openDataset(writeShards(padded))))).toEqual(range(21));
  const dataset = await openDataset(writeShards(flipBit(compressed, compressed.length - 6)));
  await expectRejection(readAllBatches(dataset), "CORRUPT_FILE", /record 20: corrupt gzip/);
  expect(listIds(await readAllBatches(dataset, { skipDamaged: true }))).toEqual(range(20));
});

test("a file of another format is named as such", async () => {
  const dataset = await openDataset(new File(["id,label\n1,0\n2,1\n"], "rows.csv"));
  await expectRejection(dataset.inferSpec(), "CORRUPT_FILE", /"rows.csv".*not a TFRecord file/);
});

test("a stream is read once, with or without a spec", async () => {
  const dataset = await openDataset(splitIntoChunks(await encodeIds(0, 30), 7));
  expect(listIds(await readAllBatches(dataset))).toEqual(range(30));
  await expectRejection(readAllBatches(dataset, { spec }), "INVALID_ARGUMENT", /only once/);
});

test.each(["batchSize", "maxBatchBytes", "threads", "sampleSize"])(
  "%s is checked",
  async (name) => {
    const dataset = await openDataset(await encodeIds(0, 1));
    for (const value of [0, 1.5, NaN]) {
      await expectRejection(
        readAllBatches(dataset, { [name]: value }),
        "INVALID_ARGUMENT",
        /positive/,
      );
    }
  },
);

test.each([
  ["module", 'import { openDataset } from "tensorproto";'],
  ["commonjs", 'const { openDataset } = require("tensorproto");'],
])("workers run from a %s, and an abandoned pass lets it exit", async (type, header) => {
  const directory = writeShards(await encodeIds(0, 200), await encodeIds(200, 200));
  const program = `${header}
    process.once("worker", () => console.log("worker"));
    openDataset(process.argv[1], { threads: 2 })
      .then((dataset) => dataset.readBatches({ batchSize: 1 }).next())
      .then(({ value }) => console.log(value.rowCount));`;
  const args = [`--input-type=${type}`, "--eval", program, directory];
  const options = { cwd: projectDirectory, encoding: "utf8" };
  expect(execFileSync(process.execPath, args, options)).toBe("worker\n1\n");
});
