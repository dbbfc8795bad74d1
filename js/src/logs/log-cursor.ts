// Reads an event file at ascending offsets: directly, or through decompression or a stream.
import { allocateOrThrow, type TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { ByteReader, concatenateChunks } from "../io/byte-reader.js";
import { type Content, ignoreError } from "../io/content.js";
import { createShortReadError, readRange, type StoredFile } from "../io/stored-file.js";
import type { Compression, TaskOptions } from "../io/types.js";

/** One call of the scanner takes about this many bytes, so that they stay in the CPU's cache. */
const CHUNK_BYTES = 0x10_0000;
/** A large record is read with only this much of what follows it, which may be read again. */
const LOOKAHEAD_BYTES = 0x1000;

export interface LogChunk {
  /** Valid until the next read. */
  readonly bytes: Uint8Array;
  /** The decompressed size of the file, once it is known. */
  readonly endOffset: number | undefined;
  /** The error that ended decompression early. */
  readonly failure?: TensorProtoError | undefined;
}

export interface LogCursor {
  /** Returns the bytes from `offset`: at least `minSize`, unless the file ends before that. */
  readonly read: (offset: number, minSize: number) => Promise<LogChunk>;
  readonly close?: () => Promise<void>;
}

/** Reads exactly `size` bytes of a file that may have grown since it was found. */
export async function readLogRange(
  file: StoredFile,
  offset: number,
  size: number,
  target?: Uint8Array,
): Promise<Uint8Array> {
  if (!file.appendOnly) return readRange(file, offset, size);
  const bytes = await file.appendOnly.read(offset, size, target);
  if (bytes.length === size) return bytes;
  throw createShortReadError(file.path, offset + size, offset + bytes.length);
}

/** The memory that the files of one pass are read into, one after another. */
export class ReadBuffer {
  #bytes = new Uint8Array(0);

  reserve(size: number): Uint8Array {
    if (size > this.#bytes.length) this.#bytes = allocateOrThrow(() => new Uint8Array(1.25 * size));
    return this.#bytes.subarray(0, size);
  }
}

export function createFileCursor(file: StoredFile, buffer: ReadBuffer): LogCursor {
  let start = 0;
  let bytes: Uint8Array = new Uint8Array(0);
  return {
    async read(offset, minSize) {
      if (offset < start || Math.min(offset + minSize, file.size) > start + bytes.length) {
        const preferredSize = minSize > CHUNK_BYTES / 4 ? minSize + LOOKAHEAD_BYTES : CHUNK_BYTES;
        const size = Math.min(preferredSize, file.size - offset);
        bytes = await readLogRange(file, offset, size, file.appendOnly && buffer.reserve(size));
        start = offset;
      }
      return { bytes: bytes.subarray(offset - start), endOffset: file.size };
    },
  };
}

/** Whether reads of `file` have a latency that reading ahead can hide, as those of a `Blob` do. */
export function hasSlowReads(file: StoredFile): boolean {
  return !file.appendOnly && !file.bytes;
}

/** A cursor from `initialOffset` that always has the read of its next chunk in progress. */
export function createReadAheadCursor(file: StoredFile, initialOffset: number): LogCursor {
  let start = initialOffset;
  let bytes: Uint8Array = new Uint8Array(0);
  let nextChunk = readNextChunk();

  function readNextChunk(): Promise<Uint8Array> | undefined {
    const end = start + bytes.length;
    if (end >= file.size) return undefined;
    const chunk = readRange(file, end, Math.min(CHUNK_BYTES, file.size - end));
    // The chunk may never be awaited.
    chunk.catch(ignoreError);
    return chunk;
  }

  return {
    async read(offset, minSize) {
      const requiredEnd = Math.min(offset + minSize, file.size);
      if (offset < start || requiredEnd > start + bytes.length) {
        const chunks = [];
        let end = offset;
        if (offset >= start && offset <= start + bytes.length && nextChunk) {
          const chunk = await nextChunk;
          if (offset < start + bytes.length) chunks.push(bytes.subarray(offset - start));
          chunks.push(chunk);
          end = start + bytes.length + chunk.length;
        }
        if (end < requiredEnd) chunks.push(await readRange(file, end, requiredEnd - end));
        bytes = concatenateChunks(chunks, Math.max(end, requiredEnd) - offset);
        start = offset;
        nextChunk = readNextChunk();
      }
      return { bytes: bytes.subarray(offset - start), endOffset: file.size };
    },
  };
}

export function createSequentialCursor(
  content: Content,
  compression: Compression,
  options: Limits & Pick<TaskOptions, "signal">,
): LogCursor {
  const reader = new ByteReader(content, compression, "consume", options);
  return {
    async read(offset, minSize) {
      while (reader.offset < offset && (await reader.fill(1))) {
        reader.skip(Math.min(offset - reader.offset, reader.bytes.length));
      }
      await reader.fill(minSize);
      const bytes = reader.bytes.subarray(0, Math.max(minSize, CHUNK_BYTES));
      return { bytes, endOffset: reader.endOffset, failure: reader.failure };
    },
    close: () => reader.close(),
  };
}
