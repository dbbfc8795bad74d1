// Sequential access to a file or a stream.
import {
  createShortReadError,
  MAX_READ_CHUNK_BYTES,
  type ProgressTracker,
  type StoredFile,
} from "./stored-file.js";

/**
 * `"peek"` buffers stream data so that the next pass can replay it. `"consume"` does not buffer, and
 * the stream cannot be read again.
 */
export type ReadMode = "peek" | "consume";

export interface Content {
  readonly path: string | undefined;
  /** Absent for a stream. */
  readonly file?: StoredFile;
  /** Reads from offset 0. No chunk is overwritten later, so results may be views of the chunks. */
  readonly readChunks: (
    mode: ReadMode,
    progress: ProgressTracker,
  ) => AsyncGenerator<Uint8Array, undefined>;
  /** Cancels a stream. It never rejects, and may be called repeatedly. */
  readonly release?: () => Promise<void>;
}

/** The first chunk is small, because a peek seldom needs more. Later chunks grow. */
const FIRST_CHUNK_BYTES = 0x1_0000;

interface ChunkSource {
  /** The offset of the first chunk. */
  readonly start?: number;
  /** Supplies the memory of the chunk at `position`, which its owner may overwrite later. */
  readonly allocateChunk?: (position: number) => Uint8Array;
}

export function createFileContent(
  file: StoredFile,
  { start = 0, allocateChunk }: ChunkSource = {},
): Content {
  async function* readChunks(
    mode: ReadMode,
    progress: ProgressTracker,
  ): AsyncGenerator<Uint8Array, undefined> {
    const appendOnly = allocateChunk ? undefined : file.appendOnly;
    const size = (mode === "consume" ? await appendOnly?.getSize() : undefined) ?? file.size;
    progress.totalBytes = size;
    const readAt = (position: number): Promise<Uint8Array> => {
      const target = allocateChunk?.(position);
      const { signal } = progress.task;
      if (target) return file.read(position, target.length, target, signal);
      const chunkSize = Math.min(FIRST_CHUNK_BYTES + 3 * position, MAX_READ_CHUNK_BYTES);
      const length = Math.min(chunkSize, size - position);
      return appendOnly?.read(position, length) ?? file.read(position, length, undefined, signal);
    };
    let prefetch: Promise<Uint8Array> | undefined;
    try {
      for (let position = start; position < size;) {
        const chunk = await (prefetch ?? readAt(position));
        if (chunk.length === 0) throw createShortReadError(file.path, size, position);
        position += chunk.length;
        prefetch = mode === "consume" && position < size ? readAt(position) : undefined;
        // A prefetch error is reported when its chunk is requested.
        prefetch?.catch(ignoreError);
        progress.add(chunk.length);
        yield chunk;
      }
    } finally {
      await prefetch?.catch(ignoreError);
    }
  }
  return { path: file.path, file, readChunks };
}

export function ignoreError(): undefined {
  return undefined;
}
