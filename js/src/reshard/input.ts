// The records of a dataset as frames, which are copied byte for byte.
import { TensorProtoError } from "../base/errors.js";
import type { RegisteredOptions } from "../base/option-types.js";
import { countFrames, type FrameChunks, spoolFrames } from "../dataset/frames.js";
import { openDataset } from "../dataset/open-dataset.js";
import { getDatasetReader, resolvePassOptions } from "../dataset/reader.js";
import { readDatasetChunks } from "../dataset/record-chunks.js";
import { type ShardTarget, stageShards, type WrittenShards } from "../dataset/shard-writer.js";
import type { DatasetSource } from "../dataset/shards.js";
import type { PassOptions } from "../dataset/options.js";
import type { Dataset } from "../dataset/types.js";
import { ignoreError } from "../io/content.js";
import type { FileSet } from "../io/output.js";
import type { Progress } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import type { ReshardOptions } from "./types.js";

/** An open dataset, or anything that `openDataset` takes. */
export type DatasetInput = Dataset | DatasetSource;

/** Validates the options, and omits those that are null. */
export function resolveOptions<T extends PassOptions>(
  options: RegisteredOptions<T> | undefined,
): Partial<T> {
  return resolvePassOptions({ defaults: {} }, checkOptions<T>(options));
}

export function resolveDataset(input: DatasetInput, options: object): Promise<Dataset> {
  const isOpen = typeof (input as Partial<Dataset> | null)?.readBatches === "function";
  return isOpen ? Promise.resolve(input as Dataset) : openDataset(input as DatasetSource, options);
}

/** Opens `input`, checks that `output` does not replace it, and runs `write` to stage the shards. */
export async function rewriteDataset(
  input: DatasetInput,
  output: string | URL,
  options: ReshardOptions,
  write: (dataset: Dataset, target: ShardTarget) => Promise<WrittenShards>,
): Promise<WrittenShards> {
  const dataset = await resolveDataset(input, options);
  const outputOptions = { ...options, inputPaths: listInputPaths(dataset) };
  return stageShards(output, outputOptions, (target) => write(dataset, target));
}

export function listInputPaths(dataset: Dataset): string[] {
  const { shards } = getDatasetReader(dataset);
  return shards.flatMap(({ path, isOnDisk }) => (isOnDisk && path) || []);
}

export async function* readFrames(
  dataset: Dataset,
  options: PassOptions,
): AsyncGenerator<Uint8Array> {
  for await (const { bytes, starts } of readDatasetChunks(getDatasetReader(dataset), options)) {
    yield bytes.subarray(starts[0], starts.at(-1));
  }
}

/** Counts the records in a first pass. A stream is copied to a scratch file for the second. */
export async function readCountedFrames(
  dataset: Dataset,
  files: FileSet,
  options: PassOptions,
): Promise<{ chunks: FrameChunks; recordCount: number }> {
  if (dataset.shards.some(({ size }) => size === undefined)) {
    return spoolFrames(files, readFrames(dataset, options), options);
  }
  const { onProgress } = resolvePassOptions(getDatasetReader(dataset), options);
  const createReporter = (passIndex: number) => (progress: Progress) => {
    const { bytesRead, totalBytes = 0 } = progress;
    onProgress?.({
      bytesRead: passIndex * totalBytes + bytesRead,
      totalBytes: 2 * totalBytes,
    });
  };
  let recordCount = 0;
  for await (const chunk of readFrames(dataset, { ...options, onProgress: createReporter(0) })) {
    recordCount += countFrames(chunk);
  }
  async function* readAgain(): AsyncGenerator<Uint8Array> {
    let remainingCount = recordCount;
    const secondPass = { ...options, onProgress: createReporter(1), onDamage: ignoreError };
    for await (const chunk of readFrames(dataset, secondPass)) {
      remainingCount -= countFrames(chunk);
      if (remainingCount < 0) break;
      yield chunk;
    }
    if (remainingCount === 0) return;
    const reason = `the input changed while it was read: its record count is no longer ${recordCount}`;
    throw new TensorProtoError("UNREADABLE_FILE", reason);
  }
  return { chunks: readAgain(), recordCount };
}
