import type { Zlib } from "node:zlib";

/** Each output chunk takes a round trip to the thread pool, which waits while this thread is busy. */
const MAX_OUTPUT_CHUNK_BYTES = 0x10_0000;
const MIN_OUTPUT_CHUNK_BYTES = 0x4000;

interface InflatedSizes {
  /** The number of bytes up to the end of the compressed data, or `undefined` if that is corrupt. */
  readonly inputSize: number | undefined;
  readonly outputSize: number;
}

async function* inflateWithZlib(
  chunks: AsyncGenerator<Uint8Array, undefined>,
  compression: "gzip" | "zlib",
): AsyncGenerator<Uint8Array, InflatedSizes> {
  const zlib = process.getBuiltinModule("node:zlib");
  const { pipeline } = process.getBuiltinModule("node:stream/promises");
  const { value: head = new Uint8Array(0) } = await chunks.next();
  const chunkSize = Math.min(MIN_OUTPUT_CHUNK_BYTES + 16 * head.length, MAX_OUTPUT_CHUNK_BYTES);
  const options = { chunkSize, readableHighWaterMark: 4 * chunkSize };
  const stream = compression === "gzip" ? zlib.createGunzip(options) : zlib.createInflate(options);
  let readFailure: { error: unknown } | undefined;
  async function* readInput(): AsyncGenerator<Uint8Array> {
    yield head;
    try {
      yield* chunks;
    } catch (error) {
      readFailure = { error };
    }
  }
  // An error also ends the iteration below.
  const writing = pipeline(readInput, stream).catch(() => undefined);
  let inputSize: number | undefined;
  let outputSize = 0;
  try {
    for await (const { buffer, byteOffset, length } of stream as AsyncIterable<Buffer>) {
      outputSize += length;
      yield new Uint8Array(buffer, byteOffset, length);
    }
    inputSize = stream.bytesWritten;
  } catch {
    // `inputSize` reports the error.
  } finally {
    stream.destroy();
    await writing;
    await chunks.return(undefined);
  }
  if (readFailure) throw readFailure.error;
  return { inputSize, outputSize };
}

export const inflateNatively: typeof inflateWithZlib | undefined = inflateWithZlib;

/** Returns `undefined` unless all of `bytes` is valid, and inflates to at most `maxSize` bytes. */
function tryInflate(bytes: Uint8Array, maxSize: number): Uint8Array | undefined {
  const zlib = process.getBuiltinModule("node:zlib");
  // A result of one chunk is not copied. A chunk of this size is never part of Node's buffer pool.
  const options = {
    info: true,
    maxOutputLength: maxSize,
    chunkSize: Buffer.poolSize + 6 * bytes.length,
  };
  try {
    const { buffer, engine } = zlib.unzipSync(bytes, options) as unknown as {
      buffer: Buffer;
      engine: Zlib;
    };
    return engine.bytesWritten === bytes.length ? buffer : undefined;
  } catch {
    return undefined;
  }
}

export const tryInflateSync: typeof tryInflate | undefined = tryInflate;

const ZIP_CODEC = {
  computeCrc32(bytes: Uint8Array): number {
    const zlib = process.getBuiltinModule("node:zlib");
    let crc = 0;
    // zlib takes a length of 32 bits.
    for (let start = 0; start < bytes.length; start += 2 ** 30) {
      crc = zlib.crc32(bytes.subarray(start, start + 2 ** 30), crc);
    }
    return crc;
  },
  /** Inflates raw deflate data into a new array. Throws if the result exceeds `maxSize` bytes. */
  inflate(bytes: Uint8Array, maxSize: number): Uint8Array {
    const zlib = process.getBuiltinModule("node:zlib");
    return new Uint8Array(zlib.inflateRawSync(bytes, { maxOutputLength: Math.max(maxSize, 1) }));
  },
};

export const nativeZipCodec: typeof ZIP_CODEC | undefined = ZIP_CODEC;
