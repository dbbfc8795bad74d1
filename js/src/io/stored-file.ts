// Random access to files.
import { formatName, allocateOrThrow, TensorProtoError } from "../base/errors.js";
import type { TaskOptions } from "./types.js";

/** The maximum size of one read. It is a multiple of every element size. */
export const MAX_READ_CHUNK_BYTES = 0x40_0000;

export interface StoredFile {
  readonly path: string | undefined;
  /** The size when the file was found. */
  readonly size: number;
  /** The complete content, if the file is in memory. */
  readonly bytes?: Uint8Array;
  /**
   * Returns fewer than `size` bytes only at the end of the file. The result may be a view of `target`,
   * which has `size` bytes. Throws if the file was modified or replaced since it was found.
   * `signal` cancels a network request.
   */
  readonly read: (
    position: number,
    size: number,
    target?: Uint8Array,
    signal?: AbortSignal,
  ) => Promise<Uint8Array>;
  /** Throws if the file was modified, replaced or deleted since it was found. */
  readonly checkUnchanged?: () => Promise<void>;
  /**
   * For a file whose ranges are not verified individually, such as a member of a zip archive: checks
   * the complete content, once. Call it before reading data that has no checksum of its own.
   */
  readonly verifyContent?: (signal?: AbortSignal) => Promise<void>;
  /** For a file that can grow, such as a log: access that throws for any change except an append. */
  readonly appendOnly?: {
    readonly getSize: () => Promise<number>;
    readonly read: (position: number, size: number, target?: Uint8Array) => Promise<Uint8Array>;
  };
}

export function createMemoryFile(input: Uint8Array, path: string | undefined): StoredFile {
  // Subarrays of a Node Buffer would be Buffers too.
  const bytes = new Uint8Array(input.buffer, input.byteOffset, input.length);
  return {
    path,
    size: bytes.length,
    bytes,
    read: (position, size) => Promise.resolve(bytes.subarray(position, position + size)),
  };
}

/** Returns `file`, whose reads need no I/O if `prefix` is its complete content. */
export function reusePrefix(file: StoredFile, prefix: Uint8Array): StoredFile {
  if (file.bytes || prefix.length !== file.size) return file;
  return { ...file, read: createMemoryFile(prefix, file.path).read };
}

export function createBlobFile(blob: Blob, path: string | undefined): StoredFile {
  return {
    path,
    // In Chromium, the first read of a picked File's size is a synchronous call to the browser process.
    get size() {
      return blob.size;
    },
    async read(position, size) {
      try {
        // In Chromium, each slice costs a synchronous call to the browser process.
        const isComplete = position === 0 && size >= blob.size;
        const range = isComplete ? blob : blob.slice(position, position + size);
        return new Uint8Array(await range.arrayBuffer());
      } catch (cause) {
        throw createReadError(path, undefined, cause);
      }
    },
  };
}

/** Without a `description`, the reason quotes the message of `cause`. */
export function createReadError(
  path: string | undefined,
  description: string | undefined,
  cause?: unknown,
): TensorProtoError {
  description ??= formatName(cause instanceof Error ? cause.message : String(cause)).slice(1, -1);
  const reason = `cannot read ${path === undefined ? "the input" : formatName(path)}: ${description}`;
  return new TensorProtoError("UNREADABLE_FILE", reason, {}, cause ? { cause } : undefined);
}

export function createShortReadError(
  path: string | undefined,
  expectedEnd: number,
  actualEnd: number,
): TensorProtoError {
  return createReadError(path, `expected ${expectedEnd} bytes, but the file ends at ${actualEnd}`);
}

/** Reads exactly `size` bytes. */
export async function readChunk(
  file: StoredFile,
  position: number,
  size: number,
  target?: Uint8Array,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const bytes = await file.read(position, size, target, signal);
  if (bytes.length === size) return bytes;
  throw createShortReadError(file.path, position + size, position + bytes.length);
}

/** Reports a task's progress, and throws once its signal is aborted. */
export class ProgressTracker {
  bytesRead = 0;

  constructor(
    readonly task: TaskOptions,
    public totalBytes: number | undefined,
  ) {
    task.signal?.throwIfAborted();
  }

  add(bytes: number): void {
    this.bytesRead += bytes;
    this.task.onProgress?.({ bytesRead: this.bytesRead, totalBytes: this.totalBytes });
    this.task.signal?.throwIfAborted();
  }
}

/** Reads a range of any size into one array. */
export async function readRange(
  file: StoredFile,
  position: number,
  size: number,
  progress?: ProgressTracker,
): Promise<Uint8Array> {
  const signal = progress?.task.signal;
  if (file.bytes || size <= MAX_READ_CHUNK_BYTES) {
    const bytes = await readChunk(file, position, size, undefined, signal);
    progress?.add(size);
    return bytes;
  }
  const result = allocateOrThrow(() => new Uint8Array(size));
  for (let offset = 0; offset < size; offset += MAX_READ_CHUNK_BYTES) {
    const target = result.subarray(offset, offset + MAX_READ_CHUNK_BYTES);
    const chunk = await readChunk(file, position + offset, target.length, target, signal);
    if (chunk.buffer !== result.buffer) target.set(chunk);
    progress?.add(chunk.length);
  }
  return result;
}
