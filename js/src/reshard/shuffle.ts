// A uniform shuffle in bounded memory. Records that exceed the buffer go to random buckets in
// scratch files, and each bucket is then shuffled in the same way.
import { throwOptionError } from "../base/arguments.js";
import { allocateOrThrow } from "../base/errors.js";
import {
  countFrames,
  type FrameChunks,
  getFrameSize,
  readScratchFrames,
  WriteBuffer,
} from "../dataset/frames.js";
import { ShardWriter, type WrittenShards } from "../dataset/shard-writer.js";
import type { FileSet, ScratchFile } from "../io/output.js";
import type { TaskOptions } from "../io/types.js";
import { type DatasetInput, readFrames, resolveOptions, rewriteDataset } from "./input.js";
import { Random } from "./random.js";
import type { ShuffleOptions } from "./types.js";

const DEFAULT_BUFFER_BYTES = 0x200_0000;
const MAX_BUFFER_BYTES = 0x4000_0000;
const MAX_BUCKET_COUNT = 128;
const BUCKET_WRITE_BYTES = 0x2_0000;
const OUTPUT_WRITE_BYTES = 0x10_0000;

interface Bucket {
  readonly file: ScratchFile;
  size: number;
  recordCount: number;
}

/** Writes the records in a uniformly random order to the shards that `output` names. */
export async function shuffleDataset(
  input: DatasetInput,
  output: string | URL,
  userOptions?: ShuffleOptions,
): Promise<WrittenShards> {
  const options = resolveOptions(userOptions);
  const capacity = options.maxBufferBytes ?? DEFAULT_BUFFER_BYTES;
  if (!Number.isInteger(capacity) || capacity < 1 || capacity > MAX_BUFFER_BYTES) {
    throwOptionError(`the buffer size must be from 1 to ${MAX_BUFFER_BYTES} bytes`, capacity);
  }
  const random = new Random(options.seed);
  return rewriteDataset(input, output, options, async (dataset, target) => {
    const shuffler = new Shuffler(target.files, random, capacity, options);
    const buckets = await shuffler.loadFrames(readFrames(dataset, options), MAX_BUCKET_COUNT);
    const recordCount = buckets.reduce(
      (sum, bucket) => sum + bucket.recordCount,
      shuffler.countBuffered(),
    );
    const writer = new ShardWriter(target, recordCount);
    const out = new WriteBuffer((frames) => writer.write(frames), OUTPUT_WRITE_BYTES);
    await shuffler.writeFrames(buckets, out);
    await out.flush();
    return writer.close();
  });
}

class Shuffler {
  readonly #buffer: Uint8Array;
  #bufferedSize = 0;

  constructor(
    readonly files: FileSet,
    readonly random: Random,
    capacity: number,
    readonly task: TaskOptions,
  ) {
    this.#buffer = allocateOrThrow(() => new Uint8Array(capacity));
  }

  countBuffered(): number {
    return countFrames(this.#buffer.subarray(0, this.#bufferedSize));
  }

  /** Buffers all frames and returns no bucket or, if they exceed the buffer, buffers none. */
  async loadFrames(chunks: FrameChunks, bucketCount: number): Promise<Bucket[]> {
    let scatterer: Scatterer | undefined;
    for await (const chunk of chunks) {
      if (!scatterer && this.#bufferedSize + chunk.length <= this.#buffer.length) {
        this.#buffer.set(chunk, this.#bufferedSize);
        this.#bufferedSize += chunk.length;
        continue;
      }
      scatterer ??= new Scatterer(this.files, this.random, bucketCount);
      await scatterer.addFrames(this.#takeBuffered());
      await scatterer.addFrames(chunk);
    }
    return scatterer?.close() ?? [];
  }

  /** Writes the outcome of `loadFrames` in a random order. */
  async writeFrames(buckets: readonly Bucket[], out: WriteBuffer): Promise<void> {
    await this.#writeBuffered(out);
    for (const { file, size, recordCount } of buckets) {
      const chunks = readScratchFrames(file, this.task);
      if (recordCount === 1) {
        for await (const chunk of chunks) await out.append(chunk);
        continue;
      }
      const bucketCount = Math.min(Math.ceil((2 * size) / this.#buffer.length), MAX_BUCKET_COUNT);
      await this.writeFrames(await this.loadFrames(chunks, bucketCount), out);
    }
  }

  async #writeBuffered(out: WriteBuffer): Promise<void> {
    const offsets = new Uint32Array(this.countBuffered());
    const frames = this.#takeBuffered();
    for (let i = 1; i < offsets.length; i++)
      offsets[i] = offsets[i - 1] + getFrameSize(frames, offsets[i - 1]);
    // The Fisher-Yates shuffle.
    for (let count = offsets.length; count > 0; count--) {
      const index = this.random.chooseIndex(count);
      const offset = offsets[index];
      offsets[index] = offsets[count - 1];
      const writing = out.append(frames.subarray(offset, offset + getFrameSize(frames, offset)));
      if (writing) await writing;
    }
  }

  #takeBuffered(): Uint8Array {
    const frames = this.#buffer.subarray(0, this.#bufferedSize);
    this.#bufferedSize = 0;
    return frames;
  }
}

/** Appends each frame to a random bucket. A bucket's file is created with its first frame. */
class Scatterer {
  readonly #outputs: ({ bucket: Bucket; buffer: WriteBuffer } | undefined)[];

  constructor(
    readonly files: FileSet,
    readonly random: Random,
    bucketCount: number,
  ) {
    this.#outputs = Array.from({ length: bucketCount }, () => undefined);
  }

  async addFrames(frames: Uint8Array): Promise<void> {
    for (let start = 0, size; start < frames.length; start += size) {
      size = getFrameSize(frames, start);
      const index = this.random.chooseIndex(this.#outputs.length);
      const { bucket, buffer } = (this.#outputs[index] ??= await this.#createOutput());
      bucket.size += size;
      bucket.recordCount++;
      const writing = buffer.append(frames.subarray(start, start + size));
      if (writing) await writing;
    }
  }

  async close(): Promise<Bucket[]> {
    const outputs = this.#outputs.filter((output) => output !== undefined);
    for (const { bucket, buffer } of outputs) {
      await buffer.flush();
      await bucket.file.close();
    }
    return outputs.map(({ bucket }) => bucket);
  }

  async #createOutput() {
    const file = await this.files.createScratch();
    return {
      bucket: { file, size: 0, recordCount: 0 },
      buffer: new WriteBuffer(file.write, BUCKET_WRITE_BYTES),
    };
  }
}
