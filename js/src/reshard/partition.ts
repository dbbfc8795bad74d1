// Random subsets of exact sizes, whose records keep their order.
import { throwArgumentError, throwOptionError } from "../base/arguments.js";
import { getTypeTag, TensorProtoError } from "../base/errors.js";
import { type FrameChunks, getFrameSize, WriteBuffer } from "../dataset/frames.js";
import {
  createShardLayout,
  getDefaultOutputName,
  resolveOutputDirectory,
} from "../dataset/shard-output.js";
import { removeEarlierShards, ShardWriter, type WrittenShards } from "../dataset/shard-writer.js";
import { writeFileSet } from "../io/output.js";
import type { OutputDirectory } from "../io/types.js";
import { safeFileNames } from "../interchange/names.js";
import {
  type DatasetInput,
  listInputPaths,
  readCountedFrames,
  resolveDataset,
  resolveOptions,
  rewriteDataset,
} from "./input.js";
import { Random } from "./random.js";
import type { SampleOptions, SplitOptions } from "./types.js";

const WRITE_BUFFER_BYTES = 0x4_0000;

/** Writes a uniform random sample of the records to the shards that `output` names. */
export async function sampleDataset(
  input: DatasetInput,
  output: string | URL,
  userOptions: SampleOptions,
): Promise<WrittenShards> {
  const options = resolveOptions(userOptions);
  const { count, fraction } = options;
  if ((count === undefined) === (fraction === undefined)) {
    throw new TensorProtoError("INVALID_ARGUMENT", "a sample needs either a count or a fraction");
  }
  if (count !== undefined && !(Number.isInteger(count) && count >= 0)) {
    throwOptionError("count must be a non-negative integer", count);
  }
  if (fraction !== undefined) checkFraction(fraction);
  const random = new Random(options.seed);
  return rewriteDataset(input, output, options, async (dataset, target) => {
    const { chunks, recordCount } = await readCountedFrames(dataset, target.files, options);
    const sampleSize = Math.min(count ?? Math.round((fraction ?? 0) * recordCount), recordCount);
    const [result] = await distributeFrames(
      chunks,
      recordCount,
      [new ShardWriter(target, sampleSize)],
      random,
    );
    return result;
  });
}

/**
 * Divides the records at random among named splits, such as `{ train: 0.8, test: 0.2 }`, and writes
 * the shards of each split to `directory`.
 */
export async function splitDataset<Name extends string>(
  input: DatasetInput,
  outputDirectory: OutputDirectory,
  fractions: Readonly<Record<Name, number>>,
  userOptions?: Omit<SplitOptions, "directory">,
): Promise<Record<Name, WrittenShards>> {
  const options = resolveOptions(userOptions);
  checkSplits(fractions);
  const names = Object.keys(fractions);
  const layouts = names.map((name) =>
    createShardLayout(getDefaultOutputName(name, options), options),
  );
  const random = new Random(options.seed);
  const dataset = await resolveDataset(input, options);
  const directory = resolveOutputDirectory(outputDirectory);
  const outputOptions = { ...options, inputPaths: listInputPaths(dataset) };
  const results = await writeFileSet(
    directory,
    async (files) => {
      const targets = layouts.map((layout) => ({
        files,
        directory,
        layout,
        signal: options.signal,
      }));
      for (const target of targets) await removeEarlierShards(target, outputOptions);
      const { chunks, recordCount } = await readCountedFrames(dataset, files, options);
      const sizes = apportionRecords(recordCount, Object.values(fractions));
      const writers = targets.map((target, index) => new ShardWriter(target, sizes[index]));
      return distributeFrames(chunks, recordCount, writers, random);
    },
    options,
  );
  return Object.fromEntries(names.map((name, index) => [name, results[index]])) as Record<
    Name,
    WrittenShards
  >;
}

function checkFraction(fraction: unknown): void {
  if (typeof fraction !== "number" || !(fraction >= 0 && fraction <= 1)) {
    throwOptionError("a fraction must be from 0 to 1", fraction);
  }
}

function checkSplits(fractions: Readonly<Record<string, number>>): void {
  if (getTypeTag(fractions) !== "Object")
    throwArgumentError("the fraction of each split", fractions);
  const names = Object.keys(fractions);
  const fileNames = safeFileNames(names);
  // A dataset's reader skips files whose names start with an underscore.
  const invalidName = names.find(
    (name, index) => name !== fileNames[index] || name.startsWith("_"),
  );
  if (invalidName !== undefined)
    throwArgumentError("distinct split names of letters and digits", invalidName);
  Object.values(fractions).forEach(checkFraction);
  const total = Object.values(fractions).reduce((sum, fraction) => sum + fraction, 0);
  if (Math.abs(total - 1) > 1e-6) {
    throwOptionError("the sum of the fractions must be 1", Number(total.toPrecision(7)));
  }
}

/** Rounds the boundaries between the splits, so that the sizes add up to `recordCount`. */
function apportionRecords(recordCount: number, fractions: number[]): number[] {
  let total = 0;
  const ends = fractions
    .map((fraction) => (total += fraction))
    .map((end) => Math.round((end / total) * recordCount));
  return ends.map((end, index) => end - (ends[index - 1] ?? 0));
}

/**
 * Selection sampling: a record goes to a writer with a probability proportional to the number of
 * records that the writer still lacks. Records that no writer takes are dropped.
 */
async function distributeFrames(
  chunks: FrameChunks,
  recordCount: number,
  writers: ShardWriter[],
  random: Random,
): Promise<WrittenShards[]> {
  const buffers = writers.map(
    (writer) => new WriteBuffer((frames) => writer.write(frames), WRITE_BUFFER_BYTES),
  );
  const remainingCounts = writers.map((writer) => writer.recordCount);
  for await (const chunk of chunks) {
    for (let start = 0, end; start < chunk.length; start = end) {
      end = start + getFrameSize(chunk, start);
      let index = 0;
      let choice = random.chooseIndex(recordCount--);
      while (index < writers.length && (choice -= remainingCounts[index]) >= 0) index++;
      if (index === writers.length) continue;
      remainingCounts[index]--;
      const writing = buffers[index].append(chunk.subarray(start, end));
      if (writing) await writing;
    }
  }
  const results = [];
  for (const [index, writer] of writers.entries()) {
    await buffers[index].flush();
    results.push(await writer.close());
  }
  return results;
}
