import { write } from "node:fs";
import { promisify } from "node:util";

export type Chunk = string | Uint8Array;
export type AnyIterable<T> = Iterable<T> | AsyncIterable<T>;

/** One write holds at most 2^31 - 1 bytes. A smaller size also keeps Ctrl-C responsive. */
const MAX_WRITE_BYTES = 0x400_0000;

const writeAsync = promisify(write);

export function* splitForWriting(chunk: Chunk): Generator<Uint8Array> {
  const bytes = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
  for (let start = 0; start < bytes.length; start += MAX_WRITE_BYTES) {
    yield bytes.subarray(start, start + MAX_WRITE_BYTES);
  }
}

/**
 * Writes all of `chunk`. After a short write, the next write continues or reports the cause.
 * `writeBlocked` takes the bytes that a non-blocking `descriptor` does not accept.
 */
export async function writeFully(
  descriptor: number,
  chunk: Chunk,
  writeBlocked?: (bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  for (let bytes of splitForWriting(chunk)) {
    try {
      while (bytes.length > 0)
        bytes = bytes.subarray((await writeAsync(descriptor, bytes)).bytesWritten);
    } catch (error) {
      if (!writeBlocked || (error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      await writeBlocked(bytes);
    }
  }
}
