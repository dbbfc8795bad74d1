// Reads shards as runs of verified frames.
import { tryInflateSync } from "#zlib";
import { addErrorContext, copyError, hasErrorCode } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { type Limits, pickLimits } from "../base/options.js";
import { FRAME_HEADER_BYTES, FRAME_OVERHEAD_BYTES, HEAD_BYTES } from "../constants.js";
import { ByteReader, readPrefix } from "../io/byte-reader.js";
import { type Content, createFileContent, type ReadMode } from "../io/content.js";
import { detectCompression } from "../io/inflate.js";
import { createMemoryFile, readChunk } from "../io/stored-file.js";
import type { Compression, Progress } from "../io/types.js";
import { addGcPressure } from "../platform/gc-pressure.js";
import { type Frames, startsWithHeader } from "../records/batch.js";
import { readRecordBatches, type RecordPosition } from "../records/reader.js";
import type { RecordDamage } from "../records/types.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputSegments } from "../wasm/host.js";
import { checkResult } from "../wasm/transfer.js";
import type { PassOptions } from "./options.js";
import { READ_BUFFER_BYTES, type ReadBuffers } from "./read-buffers.js";
import { type DatasetReader, PassProgress, resolvePassOptions } from "./reader.js";

const MAX_SYNC_INFLATED_BYTES = 0x100_0000;
const SPAN_OVERLAP_BYTES = 0x2000;
const UNCOMPRESSED_PROBE = { compression: "none", hasValidStart: true } as const;

/** At least one record of one shard. */
export interface RecordChunk extends Frames {
  readonly file: string | undefined;
}

export interface ChunkOptions extends PassOptions {
  /** With `skipDamaged`, also skips the records that are not well-formed Examples. */
  readonly validatesExamples?: boolean;
  /** With `"peek"`, a stream is kept in memory for the next pass. */
  readonly readMode?: ReadMode | undefined;
}

export interface ShardReadOptions extends ChunkOptions {
  /** Reads files into reused buffers. Without it, the bytes of a chunk are never overwritten. */
  readonly buffers?: ReadBuffers;
  /** The first record to read, which is advanced to the first one that was not read. */
  readonly position?: RecordPosition | undefined;
  /** Omits the frames that start at or after this offset. */
  readonly end?: number;
  /** Replaces `onProgress`. It receives `Infinity` at the end. */
  readonly onBytesRead?: (bytesRead: number) => void;
}

/** Yields the records of all shards in order, or the first `maxRecordCount` of them. */
export async function* readDatasetChunks(
  reader: DatasetReader,
  userOptions?: ChunkOptions,
  maxRecordCount = Infinity,
): AsyncGenerator<RecordChunk, undefined> {
  const options = resolvePassOptions(reader, userOptions);
  const progress = new PassProgress(reader, options);
  options.signal?.throwIfAborted();
  let remainingCount = maxRecordCount;
  for (const { content, size } of reader.shards) {
    const shardOptions = { ...options, onBytesRead: progress.trackRange(size) };
    for await (const chunk of readShardChunks(content, shardOptions)) {
      yield sliceChunk(chunk, 0, Math.min(remainingCount, countRecords(chunk)));
      remainingCount -= countRecords(chunk);
      if (remainingCount <= 0) return;
    }
  }
}

export async function* readShardChunks(
  shardContent: Content,
  options: ShardReadOptions,
): AsyncGenerator<RecordChunk, undefined> {
  const { position = { offset: 0, record: 0 }, end = Infinity, onBytesRead } = options;
  const file = shardContent.path;
  const onDamage = (damage: RecordDamage): void => {
    options.onDamage?.({ ...damage, file, error: copyError(damage.error, { file }) });
  };
  let hasValidStart = true;
  try {
    if (position.offset >= end) {
      onBytesRead?.(Infinity);
      return;
    }
    const shard = await openShard(shardContent, position.offset, options);
    ({ hasValidStart } = shard);
    const task = { ...options, onProgress: ({ bytesRead }: Progress) => onBytesRead?.(bytesRead) };
    const input = new ByteReader(
      shard.content,
      shard.compression,
      options.readMode ?? "consume",
      task,
    );
    const passOptions = { ...options, types: [], keepsFrames: true, onDamage, start: position };
    for await (const [frames] of readRecordBatches(input, passOptions)) {
      const { starts, offset, firstRecord } = frames as Frames;
      if (shard.compression !== "none") addGcPressure(starts[starts.length - 1]);
      let count = starts.length - 1;
      while (count > 0 && offset + starts[count - 1] >= end) count--;
      const chunk = sliceChunk({ ...(frames as Frames), file }, 0, count);
      [position.offset, position.record] = [offset + starts[count], firstRecord + count];
      if (options.skipDamaged && options.validatesExamples) {
        yield* omitMalformedExamples(chunk, options, onDamage);
      } else if (count > 0) yield chunk;
      if (position.offset >= end) break;
    }
    if (position.offset < end) position.offset = input.offset;
    onBytesRead?.(Infinity);
    options.signal?.throwIfAborted();
  } catch (error) {
    // The reason of an UNREADABLE_FILE error names the file.
    const isShardError = error instanceof TensorProtoError && error.code !== "UNREADABLE_FILE";
    if (!isShardError || error === options.signal?.reason) throw error;
    const cause = hasValidStart ? "" : "; the file is not a TFRecord file, or its start is corrupt";
    throw copyError(error, { file, reason: error.reason + cause });
  }
}

export async function probeShard(content: Content, signal?: AbortSignal) {
  const { bytes: head } = await readPrefix(content, "none", "peek", HEAD_BYTES, { signal });
  // A record length can have the same bytes as a compression header.
  const hasHeader = startsWithHeader(head);
  const compression: Compression = hasHeader ? "none" : detectCompression(head);
  const hasValidStart = hasHeader || compression !== "none" || head.length < FRAME_HEADER_BYTES;
  return { compression, hasValidStart };
}

/** Returns the content from byte `start`, which is 0 unless the shard is an uncompressed file. */
async function openShard(content: Content, start: number, options: ShardReadOptions) {
  const { file, path } = content;
  const { signal, end = Infinity } = options;
  // Only files on disk are `appendOnly`, and only they fill a given buffer.
  const buffers = file?.appendOnly && options.buffers;
  // Detecting the compression and then reading would open a small file twice.
  if (file && start === 0 && file.size <= READ_BUFFER_BYTES) {
    const wrapBytes = (bytes: Uint8Array) => createFileContent(createMemoryFile(bytes, path));
    const bytes = await readChunk(file, 0, file.size, buffers?.allocate(file.size), signal);
    const probe = await probeShard(wrapBytes(bytes), signal);
    const inflated =
      buffers && probe.compression !== "none" && tryInflateSync?.(bytes, MAX_SYNC_INFLATED_BYTES);
    if (!inflated) return { ...probe, content: wrapBytes(bytes) };
    buffers.adopt(inflated.buffer);
    return { ...UNCOMPRESSED_PROBE, content: wrapBytes(inflated) };
  }
  const probe = start === 0 ? await probeShard(content, signal) : UNCOMPRESSED_PROBE;
  if (!buffers || probe.compression !== "none") return { ...probe, content };
  // Reads end shortly after `end`, and grow again for a record that extends further.
  const allocateChunk = (offset: number) =>
    buffers.allocate(
      Math.min(Math.abs(end - offset) + SPAN_OVERLAP_BYTES, file.size - offset, READ_BUFFER_BYTES),
    );
  return { ...probe, content: { ...createFileContent(file, { start, allocateChunk }), path } };
}

/** Throws `INVALID_BINARY` for the first record that is not a well-formed Example. */
export function validateExamples(chunks: readonly RecordChunk[], limits: Limits): void {
  runOnRecords({ chunks }, limits, () => checkResult(getFullCore().validateExamples()));
}

function* omitMalformedExamples(
  chunk: RecordChunk,
  limits: Limits,
  onDamage: (damage: RecordDamage) => void,
): Generator<RecordChunk> {
  for (let rest = chunk; countRecords(rest) > 0;) {
    try {
      validateExamples([rest], limits);
    } catch (error) {
      if (!hasErrorCode(error, "INVALID_BINARY")) throw error;
      const { record = 0, offset = 0 } = error;
      const index = record - rest.firstRecord;
      if (index > 0) yield sliceChunk(rest, 0, index);
      onDamage({ record, offset, size: rest.starts[index + 1] - rest.starts[index], error });
      rest = sliceChunk(rest, index + 1, countRecords(rest));
      continue;
    }
    yield rest;
    return;
  }
}

export function countRecords(chunk: RecordChunk): number {
  return chunk.starts.length - 1;
}

/** Returns the records from index `start` up to `end`. */
export function sliceChunk(chunk: RecordChunk, start: number, end: number): RecordChunk {
  if (start === 0 && end === countRecords(chunk)) return chunk;
  const base = chunk.starts[start];
  return {
    bytes: chunk.bytes.subarray(base, chunk.starts[end]),
    starts: chunk.starts.subarray(start, end + 1).map((position) => position - base),
    file: chunk.file,
    firstRecord: chunk.firstRecord + start,
    offset: chunk.offset + base,
  };
}

/** Returns a view of each record, without its frame. */
export function viewPayloads({ bytes, starts }: RecordChunk): Uint8Array[] {
  const { buffer, byteOffset } = bytes;
  const payloads = new Array<Uint8Array>(starts.length - 1);
  for (let i = 0; i < payloads.length; i++) {
    const size = starts[i + 1] - starts[i] - FRAME_OVERHEAD_BYTES;
    payloads[i] = new Uint8Array(buffer, byteOffset + starts[i] + FRAME_HEADER_BYTES, size);
  }
  return payloads;
}

/**
 * Runs `operation` in a call whose input is the frames of `chunks`, for `forEachRecord()` in C++.
 * An error about a record gets its file, index and offset.
 */
export function runOnRecords<T>(
  { chunks }: { readonly chunks: readonly RecordChunk[] },
  limits: Limits,
  operation: () => T,
): T {
  const starts: number[] = [];
  let size = 0;
  for (const { bytes } of chunks) {
    starts.push(size);
    size += bytes.length;
  }
  try {
    return runFullCall(pickLimits(limits), () => {
      setInputSegments({ arrays: chunks.map(({ bytes }) => bytes), starts, size });
      return operation();
    });
  } catch (error) {
    const position = error instanceof TensorProtoError ? error.offset : undefined;
    if (position === undefined) throw error;
    const chunkIndex = starts.findLastIndex((start) => start <= position);
    const chunk = chunks[chunkIndex];
    throw addRecordContext(error, [chunk], chunk.starts.indexOf(position - starts[chunkIndex]));
  }
}

/** Adds the location of a record to `error`. `index` counts through all of `chunks`. */
export function addRecordContext(
  error: unknown,
  chunks: readonly RecordChunk[],
  index: number,
): unknown {
  let chunkIndex = 0;
  while (index >= countRecords(chunks[chunkIndex])) index -= countRecords(chunks[chunkIndex++]);
  const { file, firstRecord, offset, starts } = chunks[chunkIndex];
  const record = firstRecord + index;
  const location = { file, record, offset: offset + starts[index] };
  return addErrorContext(`record ${record}`, error, location);
}
