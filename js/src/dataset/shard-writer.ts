// Writes records to a set of shards, in order. The set gets its final names only when complete.
import type { BytesLike } from "../base/bytes.js";
import { TensorProtoError } from "../base/errors.js";
import { createDeflatingFile } from "../io/deflate-file.js";
import { type FileSet, type OutputFile, writeFileSet } from "../io/output.js";
import type { OutputDirectory } from "../io/types.js";
import type { AnyMessage, MessageInit } from "../message/message-type.js";
import type { WriteRecordsOptions } from "../records/types.js";
import { writeRecords } from "../records/write.js";
import { checkOptions } from "../wasm/check-options.js";
import { type FrameChunks, getFrameSize, spoolFrames } from "./frames.js";
import {
  checkReplacement,
  createShardLayout,
  getDefaultOutputName,
  getOutputPath,
  resolveOutputPath,
  type ShardLayout,
  type ShardOutputOptions,
} from "./shard-output.js";

export interface WrittenShards {
  readonly recordCount: number;
  readonly shards: { readonly path: string; readonly recordCount: number }[];
}

export interface FrameOutputOptions extends ShardOutputOptions {
  /** The files on disk that the records come from. The output must not replace one. */
  inputPaths?: readonly string[] | undefined;
  /** The number of records, if known. Without it, a fixed shard count needs a scratch copy. */
  recordCount?: number | undefined;
}

/** A set of shards that is being staged. */
export interface ShardTarget {
  readonly files: FileSet;
  readonly directory: OutputDirectory;
  readonly layout: ShardLayout;
  readonly signal: AbortSignal | undefined;
}

/**
 * Writes `records` to the shards that `output` names, such as `train@16` or `train.tfrecord`. Each
 * record is a message of `options.type`, or bytes.
 */
export async function writeShards<T extends object = AnyMessage>(
  output: string | URL,
  records:
    | Iterable<MessageInit<NoInfer<T>> | BytesLike>
    | AsyncIterable<MessageInit<NoInfer<T>> | BytesLike>,
  userOptions?: WriteRecordsOptions<T> & ShardOutputOptions,
): Promise<WrittenShards> {
  const options = checkOptions(userOptions) ?? {};
  const frames = writeRecords(records, { ...options, compression: "none" });
  async function* readChunks(): AsyncGenerator<Uint8Array> {
    // Safari's streams are not async iterable.
    const reader = frames.getReader();
    try {
      for (let next; !(next = await reader.read()).done;) yield next.value;
    } finally {
      await reader.cancel();
    }
  }
  return writeFramesToShards(output, readChunks(), options);
}

export function writeFramesToShards(
  output: string | URL,
  chunks: FrameChunks,
  options: FrameOutputOptions,
): Promise<WrittenShards> {
  return stageShards(output, options, async (target) => {
    let { recordCount } = options;
    if (recordCount === undefined && (target.layout.shardCount ?? 1) > 1) {
      ({ chunks, recordCount } = await spoolFrames(target.files, chunks, options));
    }
    return writeStagedShards(target, chunks, recordCount);
  });
}

export async function writeStagedShards(
  target: ShardTarget,
  chunks: FrameChunks,
  recordCount: number | undefined,
): Promise<WrittenShards> {
  const writer = new ShardWriter(target, recordCount);
  for await (const chunk of chunks) await writer.write(chunk);
  return writer.close();
}

/** Checks the output, and then runs `write`, which stages its shards. */
export async function stageShards<T>(
  output: string | URL,
  options: FrameOutputOptions,
  write: (target: ShardTarget) => Promise<T>,
): Promise<T> {
  const { directory, name } = await resolveOutputPath(output, options);
  const layout = createShardLayout(name || getDefaultOutputName("data", options), options);
  return writeFileSet(
    directory,
    async (files) => {
      const target = { files, directory, layout, signal: options.signal };
      await removeEarlierShards(target, options);
      return write(target);
    },
    options,
  );
}

export async function removeEarlierShards(
  { files, directory, layout }: ShardTarget,
  options: FrameOutputOptions,
): Promise<void> {
  const names = (await files.list()).filter(layout.isReplaced);
  await checkReplacement(directory, names, options);
  for (const name of names) files.remove(name);
}

/** Fills one shard after another. With a fixed shard count, record counts differ by at most 1. */
export class ShardWriter {
  /** The record count of each shard so far. */
  readonly #counts: number[] = [];
  #file: OutputFile | undefined;
  #remainingRecords = 0;
  #remainingBytes = 0;

  /** `recordCount` is required for a fixed count of several shards. */
  constructor(
    readonly target: ShardTarget,
    readonly recordCount = Infinity,
  ) {}

  async write(frames: Uint8Array): Promise<void> {
    this.target.signal?.throwIfAborted();
    for (let start = 0; start < frames.length;) {
      let end = start;
      const index = this.#counts.length - 1;
      for (; end < frames.length && this.#remainingRecords > 0; this.#remainingRecords--) {
        const size = getFrameSize(frames, end);
        // A record that exceeds the size limit gets a shard of its own.
        if (size > this.#remainingBytes && this.#counts[index] > 0) break;
        this.#remainingBytes -= size;
        this.#counts[index]++;
        end += size;
      }
      await (end > start ? this.#file?.write(frames.subarray(start, end)) : this.#startShard());
      start = end;
    }
  }

  async close(): Promise<WrittenShards> {
    const { files, directory, layout } = this.target;
    while (this.#counts.length < (layout.shardCount ?? 1)) await this.#startShard();
    await this.#file?.close();
    const shards = this.#counts.map((recordCount, index) => {
      const name = layout.formatName(index, this.#counts.length);
      files.rename(layout.formatName(index, 0), name);
      return { path: getOutputPath(directory, name), recordCount };
    });
    return { recordCount: this.#counts.reduce((sum, count) => sum + count), shards };
  }

  async #startShard(): Promise<void> {
    const { shardCount, maxShardBytes, compression, formatName } = this.target.layout;
    const index = this.#counts.length;
    if (index === shardCount) {
      const reason = `the input changed while it was read: expected ${this.recordCount} records, but got more`;
      throw new TensorProtoError("UNREADABLE_FILE", reason);
    }
    await this.#file?.close();
    // The final name depends on the number of shards, so `close` sets it.
    const file = await this.target.files.create(formatName(index, 0));
    this.#file = compression === "none" ? file : createDeflatingFile(file, compression);
    this.#counts.push(0);
    this.#remainingBytes = maxShardBytes;
    this.#remainingRecords =
      shardCount === undefined ? Infinity : Math.ceil((this.recordCount - index) / shardCount);
  }
}
