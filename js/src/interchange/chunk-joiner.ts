import { type Chunk, splitIntoChunks } from "./chunks.js";

const INITIAL_CAPACITY = 0x800;
const JOINED_CHUNK_BYTES = 0x1_0000;
/** Copying a larger segment would cost more than yielding it. */
const MAX_JOINED_SEGMENT_BYTES = 0x4000;

/** Joins small segments into one chunk, since each chunk costs its consumer a write. */
export class ChunkJoiner {
  #buffer = new Uint8Array(0);
  #size = 0;

  /** Copies `segment` if it is small and the current chunk has capacity for it. */
  tryAppend(segment: Chunk): boolean {
    const end = this.#size + segment.length;
    if (segment.length > MAX_JOINED_SEGMENT_BYTES || end > JOINED_CHUNK_BYTES) return false;
    if (end > this.#buffer.length) {
      // A small file does not pay for a complete buffer.
      const capacity = end <= INITIAL_CAPACITY ? INITIAL_CAPACITY : JOINED_CHUNK_BYTES;
      const buffer = new Uint8Array(capacity);
      buffer.set(this.#buffer);
      this.#buffer = buffer;
    }
    this.#buffer.set(segment, this.#size);
    this.#size = end;
    return true;
  }

  /** Yields the current chunk, and then `segment` unless it starts the next one. */
  *append(segment: Chunk, shouldCopy: boolean): Generator<Chunk> {
    yield* this.flush();
    if (!this.tryAppend(segment)) yield* splitIntoChunks([segment], shouldCopy);
  }

  *flush(): Generator<Chunk> {
    const chunk = this.#buffer.slice(0, this.#size);
    this.#size = 0;
    if (chunk.length > 0) yield chunk;
  }
}
