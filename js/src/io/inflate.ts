import { inflateNatively } from "#zlib";
import { TensorProtoError } from "../base/errors.js";
import type { Content } from "./content.js";
import { startsWithSnappyRecords } from "./snappy.js";
import { ProgressTracker } from "./stored-file.js";
import type { Compression } from "./types.js";

const OUTPUT_BYTES = 0x4_0000;

/** Detects compression from the first bytes. A message can also start with the 2 bytes of zlib. */
export function detectCompression(head: Uint8Array): Compression {
  const [first, second, third] = head;
  if (first === 0x1f && second === 0x8b && third === 8) return "gzip";
  if (startsWithSnappyRecords(head)) return "snappy";
  return (first & 0x8f) === 8 && (first * 256 + second) % 31 === 0 ? "zlib" : "none";
}

/**
 * Has the result of `inflate`, at the speed of the runtime's zlib. That drops the output just before
 * an error, and stops at padding, so `inflate` takes over wherever it ends before the file does.
 */
export async function* inflateFile(
  content: Content,
  compression: "gzip" | "zlib",
  progress: ProgressTracker,
): AsyncGenerator<Uint8Array, TensorProtoError | undefined> {
  const stored = content.readChunks("consume", progress);
  if (!inflateNatively) return yield* inflate(stored, compression);
  const { inputSize, outputSize } = yield* inflateNatively(stored, compression);
  if (inputSize === progress.totalBytes) return undefined;

  const onProgress = ({ bytesRead }: { bytesRead: number }): void => {
    if (bytesRead > progress.bytesRead) progress.add(bytesRead - progress.bytesRead);
  };
  const replayProgress = new ProgressTracker({ ...progress.task, onProgress }, undefined);
  const replay = inflate(content.readChunks("consume", replayProgress), compression);
  try {
    for (let offset = 0; ;) {
      const { done, value } = await replay.next();
      if (done) return value;
      if (offset + value.length > outputSize)
        yield value.subarray(Math.max(0, outputSize - offset));
      offset += value.length;
    }
  } finally {
    await replay.return(undefined);
  }
}

/**
 * Inflates concatenated members into chunks of at most OUTPUT_BYTES. On corrupt or truncated data, it
 * yields all preceding output and then returns the error.
 */
export async function* inflate(
  chunks: AsyncIterable<Uint8Array>,
  compression: "gzip" | "zlib",
): AsyncGenerator<Uint8Array, TensorProtoError | undefined> {
  const {
    ZStream,
    zlibInflate,
    zlibInflateInit2,
    zlibInflateReset,
    Z_BUF_ERROR,
    Z_OK,
    Z_STREAM_END,
  } = await import("pako");
  const stream = new ZStream();
  zlibInflateInit2(stream, compression === "gzip" ? 31 : 15);
  let isAtMemberEnd = false;
  for await (const chunk of chunks) {
    Object.assign(stream, { input: chunk, next_in: 0, avail_in: chunk.length });
    do {
      if (isAtMemberEnd) {
        // Tapes and some archivers pad with zeros.
        for (; chunk[stream.next_in] === 0; stream.next_in++) stream.avail_in--;
        if (stream.avail_in === 0) break;
        zlibInflateReset(stream);
      }
      if (stream.avail_out === 0) {
        const output = new Uint8Array(OUTPUT_BYTES);
        Object.assign(stream, { output, next_out: 0, avail_out: OUTPUT_BYTES });
      }
      const start = stream.next_out;
      const status = zlibInflate(stream, 0);
      if (stream.next_out > start) yield stream.output.subarray(start, stream.next_out);
      isAtMemberEnd = status === Z_STREAM_END;
      if (!isAtMemberEnd && status !== Z_OK && status !== Z_BUF_ERROR) {
        const reason = `corrupt ${compression} data: ${stream.msg || "a preset dictionary is required"}`;
        return new TensorProtoError("CORRUPT_FILE", reason);
      }
    } while (stream.avail_in > 0 || stream.avail_out === 0);
  }
  if (isAtMemberEnd) return undefined;
  const reason = `the ${compression} data ends early; the file is truncated, or still being written`;
  return new TensorProtoError("TRUNCATED", reason);
}
