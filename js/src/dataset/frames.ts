// Copies TFRecord frames whose checksums are already verified or computed.
import { FRAME_HEADER_BYTES, FRAME_OVERHEAD_BYTES } from "../constants.js";
import { ByteReader } from "../io/byte-reader.js";
import { createFileContent } from "../io/content.js";
import type { FileSet, OutputFile, ScratchFile } from "../io/output.js";
import type { TaskOptions } from "../io/types.js";
import { readRecordBatches } from "../records/reader.js";

/** Each chunk consists of complete frames. A chunk may be reused once the next is requested. */
export type FrameChunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Returns the size of the frame at `offset`. */
export function getFrameSize(frames: Uint8Array, offset: number): number {
  const low = frames[offset] | (frames[offset + 1] << 8) | (frames[offset + 2] << 16);
  return low + frames[offset + 3] * 0x100_0000 + FRAME_OVERHEAD_BYTES;
}

export function countFrames(frames: Uint8Array): number {
  let count = 0;
  for (let offset = 0; offset < frames.length; offset += getFrameSize(frames, offset)) count++;
  return count;
}

/** Copies `chunks` to a scratch file, so that their records are counted before they are used. */
export async function spoolFrames(
  files: FileSet,
  chunks: FrameChunks,
  task: TaskOptions,
): Promise<{ chunks: FrameChunks; recordCount: number }> {
  const scratch = await files.createScratch();
  let recordCount = 0;
  for await (const chunk of chunks) {
    task.signal?.throwIfAborted();
    recordCount += countFrames(chunk);
    await scratch.write(chunk);
  }
  return { chunks: readScratchFrames(scratch, task), recordCount };
}

/** Closes `file`, and yields its frames with their checksums verified. */
export async function* readScratchFrames(
  file: ScratchFile,
  { signal }: TaskOptions,
): AsyncGenerator<Uint8Array> {
  const options = { signal, types: [], maxMessageBytes: Infinity };
  const input = new ByteReader(createFileContent(await file.open()), "none", "consume", options);
  for await (const payloads of readRecordBatches(input, options) as AsyncIterable<Uint8Array[]>) {
    // The payloads of a batch are views of consecutive frames.
    const [first, last] = [payloads[0], payloads[payloads.length - 1]];
    const size = last.byteOffset + last.length - first.byteOffset + FRAME_OVERHEAD_BYTES;
    yield new Uint8Array(first.buffer, first.byteOffset - FRAME_HEADER_BYTES, size);
  }
}

/** Collects small writes. `append` is synchronous, because an `await` for each record is slow. */
export class WriteBuffer {
  readonly #bytes: Uint8Array;
  #size = 0;

  constructor(
    readonly write: OutputFile["write"],
    capacity: number,
  ) {
    this.#bytes = new Uint8Array(capacity);
  }

  /** If the result is a promise, it must settle before the next call. */
  append(bytes: Uint8Array): Promise<void> | undefined {
    if (bytes.length > this.#bytes.length - this.#size) return this.#flushAndAppend(bytes);
    this.#bytes.set(bytes, this.#size);
    this.#size += bytes.length;
    return undefined;
  }

  async flush(): Promise<void> {
    if (this.#size > 0) await this.write(this.#bytes.subarray(0, this.#size));
    this.#size = 0;
  }

  async #flushAndAppend(bytes: Uint8Array): Promise<void> {
    await this.flush();
    await (bytes.length > this.#bytes.length ? this.write(bytes) : this.append(bytes));
  }
}
