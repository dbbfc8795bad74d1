import { allocateOrThrow, TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import type { Content, ReadMode } from "./content.js";
import { inflate, inflateFile } from "./inflate.js";
import { decompressSnappyBlocks } from "./snappy.js";
import { ProgressTracker } from "./stored-file.js";
import type { Compression, TaskOptions } from "./types.js";

// These limits keep a small input from exhausting memory. Real data seldom has a ratio above 100.
const MIN_EXPANSION_LIMIT_BYTES = 0x100_0000;
const MAX_EXPANSION_RATIO = 200;

/** Returns the default limit of what `storedBytes` compressed bytes may expand to in memory. */
export function getExpansionLimit(storedBytes: number): number {
  return Math.max(MIN_EXPANSION_LIMIT_BYTES, MAX_EXPANSION_RATIO * storedBytes);
}

/** One pass over the decompressed bytes of a Content. It buffers only what `fill` requests. */
export class ByteReader {
  /** The buffered bytes. */
  bytes: Uint8Array = new Uint8Array(0);
  /** The offset of `bytes` in the decompressed content. */
  offset = 0;
  /** The error that ended decompression early. */
  failure: TensorProtoError | undefined;

  readonly #progress: ProgressTracker;
  readonly #chunks: AsyncGenerator<Uint8Array, TensorProtoError | undefined>;
  readonly #isCompressed: boolean;
  readonly #limitsExpansion: boolean;
  /** The part of the most recent chunk that follows `bytes`. */
  #remainder: Uint8Array | undefined;
  #hasEnded = false;

  constructor(
    content: Content,
    compression: Compression,
    mode: ReadMode,
    task: TaskOptions & Limits,
  ) {
    if (compression === "snappy") {
      const blocks = new ByteReader(content, "none", mode, task);
      this.#progress = blocks.#progress;
      this.#chunks = decompressSnappyBlocks(blocks, task);
    } else {
      this.#progress = new ProgressTracker(task, undefined);
      const stored = content.readChunks(mode, this.#progress);
      if (compression === "none") this.#chunks = stored;
      else if (mode === "peek" || !content.file) this.#chunks = inflate(stored, compression);
      else this.#chunks = inflateFile(content, compression, this.#progress);
    }
    this.#isCompressed = compression !== "none";
    this.#limitsExpansion = this.#isCompressed && task.maxMessageBytes === undefined;
  }

  /** The decompressed size of the content, once it is known. */
  get endOffset(): number | undefined {
    if (this.#hasEnded) return this.offset + this.bytes.length;
    return this.#isCompressed ? undefined : this.#progress.totalBytes;
  }

  /** The number of bytes read, before decompression. */
  get storedBytes(): number {
    return this.#progress.bytesRead;
  }

  /** Discards the first `size` buffered bytes. */
  skip(size: number): void {
    this.bytes = this.bytes.subarray(size);
    this.offset += size;
  }

  /** Buffers at least `size` bytes. If fewer remain, it buffers them all and returns false. */
  async fill(size: number): Promise<boolean> {
    const chunks = this.bytes.length > 0 ? [this.bytes] : [];
    let bufferedSize = this.bytes.length;
    while (bufferedSize < size) {
      let chunk = await this.#readChunk();
      if (!chunk) break;
      // Concatenation copies, so it takes only the required part of the last chunk.
      if (bufferedSize > 0 && chunk.length > size - bufferedSize) {
        this.#remainder = chunk.subarray(size - bufferedSize);
        chunk = chunk.subarray(0, size - bufferedSize);
      }
      chunks.push(chunk);
      bufferedSize += chunk.length;
      this.#checkExpansion(bufferedSize);
    }
    this.bytes = concatenateChunks(chunks, bufferedSize);
    return bufferedSize >= size;
  }

  async close(): Promise<void> {
    await this.#chunks.return(undefined);
  }

  async #readChunk(): Promise<Uint8Array | undefined> {
    const remainder = this.#remainder;
    this.#remainder = undefined;
    if (remainder) return remainder;
    this.#progress.task.signal?.throwIfAborted();
    const next = await this.#chunks.next();
    if (!next.done) return next.value;
    this.#hasEnded = true;
    this.failure ??= next.value;
    return undefined;
  }

  #checkExpansion(bufferedSize: number): void {
    const limit = getExpansionLimit(this.storedBytes);
    if (!this.#limitsExpansion || bufferedSize <= limit) return;
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `a message expands to at least ${bufferedSize} bytes, over ${MAX_EXPANSION_RATIO} times the compressed size (${this.storedBytes} bytes)`,
      { expected: String(limit), actual: String(bufferedSize), hint: "raiseMaxMessageBytes" },
    );
  }
}

export function concatenateChunks(chunks: readonly Uint8Array[], size: number): Uint8Array {
  if (chunks.length === 1) return chunks[0];
  const result = allocateOrThrow(() => new Uint8Array(size));
  let position = 0;
  for (const chunk of chunks) {
    result.set(chunk, position);
    position += chunk.length;
  }
  return result;
}

/** Reads at least the first `size` decompressed bytes, or all if there are fewer. */
export async function readPrefix(
  content: Content,
  compression: Compression,
  mode: ReadMode,
  size: number,
  task: TaskOptions & Limits,
): Promise<Pick<ByteReader, "bytes" | "failure" | "storedBytes">> {
  const reader = new ByteReader(content, compression, mode, task);
  try {
    await reader.fill(size);
    return reader;
  } finally {
    await reader.close();
  }
}
