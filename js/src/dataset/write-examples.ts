// Writes columns as Examples, with no object for a record.
import { isIterable } from "../base/arguments.js";
import { addErrorContext } from "../base/error-context.js";
import { allocateOrThrow } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { refreshViews, U32, viewHeap } from "../wasm/heap.js";
import { copyBytes } from "../wasm/host.js";
import { allocate, takeError } from "../wasm/transfer.js";
import { type BatchInit, resolveBatch } from "./batch-init.js";
import { type ColumnBatch, copyColumnsToWasm, sliceBatch } from "./feature-columns.js";
import type { ShardOutputOptions } from "./shard-output.js";
import { writeFramesToShards, type WrittenShards } from "./shard-writer.js";

/** At this size, the cost of one write for each chunk is negligible. */
const CHUNK_BYTES = 0x10_0000;
const SLICE_STRUCT_BYTES = 8;

/** Collects the frames of rows in one buffer, which it reuses. */
class FrameBuffer {
  size = 0;
  #bytes = new Uint8Array(0);
  #recordCount = 0;

  constructor(readonly limits: Limits | undefined) {}

  addRows({ rowCount, columns }: ColumnBatch): void {
    runFullCall(this.limits, () => {
      const result = allocate(SLICE_STRUCT_BYTES);
      const views = copyColumnsToWasm(columns);
      const count = getFullCore().encodeExamples(views, columns.length, rowCount, result);
      refreshViews();
      const record = (this.#recordCount += count);
      if (count < rowCount) throw addErrorContext(`record ${record}`, takeError(), { record });
      this.#append(viewHeap(U32[result >>> 2], U32[(result >>> 2) + 1]));
    });
  }

  /** The result is valid until rows are added. */
  takeFrames(): Uint8Array<ArrayBuffer> {
    const frames = this.#bytes.subarray(0, this.size);
    this.size = 0;
    return frames;
  }

  #append(frames: Uint8Array): void {
    if (this.size + frames.length > this.#bytes.length) {
      const grown = allocateOrThrow(() => new Uint8Array(2 * this.size + frames.length));
      grown.set(this.#bytes.subarray(0, this.size));
      this.#bytes = grown;
    }
    this.#bytes.set(frames, this.size);
    this.size += frames.length;
  }
}

/** Yields chunks of frames. Each is valid until the next is requested. */
export async function* encodeBatches(
  batches: Iterable<ColumnBatch> | AsyncIterable<ColumnBatch>,
  limits: Limits,
): AsyncGenerator<Uint8Array> {
  const buffer = new FrameBuffer(limits);
  for await (const batch of batches) {
    for (const slice of sliceBatch(batch)) {
      buffer.addRows(slice);
      if (buffer.size >= CHUNK_BYTES) yield buffer.takeFrames();
    }
  }
  yield buffer.takeFrames();
}

/**
 * Returns the bytes of a TFRecord file with an Example for each row, or a SequenceExample if a
 * column is a feature list. The results of several calls can be concatenated.
 */
export function encodeExamples(batch: BatchInit, options?: Limits): Uint8Array<ArrayBuffer> {
  const buffer = new FrameBuffer(checkOptions(options));
  for (const slice of sliceBatch(resolveBatch(batch))) buffer.addRows(slice);
  return copyBytes(buffer.takeFrames());
}

/** Writes the rows of `batches`, as `encodeExamples` does, to the shards that `output` names. */
export async function writeExamples(
  output: string | URL,
  batches: BatchInit | Iterable<BatchInit> | AsyncIterable<BatchInit>,
  userOptions?: ShardOutputOptions & Limits,
): Promise<WrittenShards> {
  const options = checkOptions(userOptions) ?? {};
  if (!isIterable(batches)) {
    const batch = resolveBatch(batches);
    const frames = encodeBatches([batch], options);
    return writeFramesToShards(output, frames, { ...options, recordCount: batch.rowCount });
  }
  async function* resolveBatches(): AsyncGenerator<ColumnBatch> {
    for await (const batch of batches as AsyncIterable<BatchInit>) yield resolveBatch(batch);
  }
  return writeFramesToShards(output, encodeBatches(resolveBatches(), options), options);
}
