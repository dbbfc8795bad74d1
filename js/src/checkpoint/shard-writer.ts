import { ignoreError } from "../io/content.js";
import type { OutputFile } from "../io/output.js";

const BUFFER_BYTES = 0x10_0000;
/** Copying a larger segment would cost more than a write of its own. */
const MAX_BUFFERED_SEGMENT_BYTES = 0x4_0000;

/** Appends to a file. Small segments share a buffer, which is written while the next one fills. */
export class ShardWriter {
  /** The number of bytes that have been appended. */
  size = 0;
  #buffer = new Uint8Array(BUFFER_BYTES);
  #spareBuffer = new Uint8Array(BUFFER_BYTES);
  #bufferedSize = 0;
  #pendingWrite: Promise<void> | undefined;

  constructor(readonly file: OutputFile) {}

  canBuffer(size: number): boolean {
    return size <= MAX_BUFFERED_SEGMENT_BYTES && this.#bufferedSize + size <= BUFFER_BYTES;
  }

  /** Copies `bytes` into the buffer, or returns false. */
  tryAppend(bytes: Uint8Array): boolean {
    if (!this.canBuffer(bytes.length)) return false;
    this.#buffer.set(bytes, this.#bufferedSize);
    this.#bufferedSize += bytes.length;
    this.size += bytes.length;
    return true;
  }

  /** Runs `overlappedWork` while `bytes` are being written. They may be reused afterward. */
  async append(bytes: Uint8Array, overlappedWork?: () => void): Promise<void> {
    await this.#flushBuffer();
    if (this.tryAppend(bytes)) return overlappedWork?.();
    await this.#pendingWrite;
    this.#startWrite(bytes);
    this.size += bytes.length;
    overlappedWork?.();
    await this.#pendingWrite;
  }

  async close(): Promise<void> {
    await this.#flushBuffer();
    await this.#pendingWrite;
    await this.file.close();
  }

  /** A file must not be closed during a write, so call this before abandoning it. */
  async waitForWrite(): Promise<void> {
    await this.#pendingWrite?.catch(ignoreError);
  }

  async #flushBuffer(): Promise<void> {
    if (this.#bufferedSize === 0) return;
    await this.#pendingWrite;
    this.#startWrite(this.#buffer.subarray(0, this.#bufferedSize));
    [this.#buffer, this.#spareBuffer] = [this.#spareBuffer, this.#buffer];
    this.#bufferedSize = 0;
  }

  #startWrite(bytes: Uint8Array): void {
    this.#pendingWrite = this.file.write(bytes);
    // The next operation awaits the write, and reports its error.
    this.#pendingWrite.catch(ignoreError);
  }
}
