import { allocateUninitializedBytes } from "#buffers";

export const READ_BUFFER_BYTES = 0x10_0000;
/** Older buffers are left to the garbage collector, since a huge record releases none. */
const MAX_TRACKED_BUFFERS = 64;

/**
 * Reuses the buffers into which files on disk are read. A new buffer for each read costs page faults
 * and garbage collections that take a third of the time for large records.
 */
export class ReadBuffers {
  /** In the order of the reads, which is the order of the records. */
  readonly #used: ArrayBufferLike[] = [];
  readonly #free: ArrayBufferLike[] = [];
  /** The number of bytes that are allocated in the last used buffer. */
  #lastSize = READ_BUFFER_BYTES;

  /** `size` is at most `READ_BUFFER_BYTES`. */
  allocate(size: number): Uint8Array {
    if (this.#used.length === 0 || this.#lastSize + (size || 1) > READ_BUFFER_BYTES) {
      this.adopt(this.#free.pop() ?? allocateUninitializedBytes(READ_BUFFER_BYTES).buffer);
      this.#lastSize = 0;
    }
    this.#lastSize += size;
    return new Uint8Array(this.#used[this.#used.length - 1], this.#lastSize - size, size);
  }

  /** Frees `buffer` when its records are released, instead of leaving it to the garbage collector. */
  adopt(buffer: ArrayBufferLike): void {
    if (this.#used.push(buffer) > MAX_TRACKED_BUFFERS) this.#used.shift();
    this.#lastSize = READ_BUFFER_BYTES;
  }

  /** Declares that the records up to the end of `chunks` are no longer needed. */
  releaseBefore({ chunks }: { readonly chunks: readonly { readonly bytes: Uint8Array }[] }): void {
    // The last buffer may hold later records too. A record that spans two buffers is a copy.
    const indices = chunks.slice(-2).map(({ bytes }) => this.#used.indexOf(bytes.buffer));
    this.#releaseFirst(Math.max(0, ...indices));
  }

  releaseAll(): void {
    this.#releaseFirst(this.#used.length);
  }

  #releaseFirst(count: number): void {
    for (const buffer of this.#used.splice(0, count)) {
      if (buffer.byteLength === READ_BUFFER_BYTES) this.#free.push(buffer);
      else (buffer as ArrayBuffer).transfer(0);
    }
  }
}
