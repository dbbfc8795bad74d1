// Chunking for the streamed exports.
import type { AnyIterable } from "../base/arguments.js";
import { encodeText } from "../base/utf8.js";

/** A segment of an output file. Later iteration does not change it. */
export type Chunk = Uint8Array<ArrayBuffer>;

/** At this length, the cost of one write per chunk is negligible. */
export const CHUNK_CHARACTERS = 0x1_0000;
const CHUNK_BYTES = 0x40_0000;

/** Yields one line per item. If `items` throws, all earlier lines are yielded first. */
export async function* createLineChunks<T>(
  items: AnyIterable<T>,
  formatLine: (item: T) => string,
): AsyncGenerator<Chunk> {
  let text = "";
  try {
    for await (const item of items) {
      text += `${formatLine(item)}\n`;
      if (text.length < CHUNK_CHARACTERS) continue;
      const chunk = encodeText(text);
      text = "";
      yield chunk;
    }
  } finally {
    if (text !== "") yield encodeText(text);
  }
}

/** Splits `segments` into chunks that are small enough for one write: copies, or views. */
export function* splitIntoChunks(segments: Iterable<Chunk>, shouldCopy: boolean): Generator<Chunk> {
  for (const segment of segments) {
    for (let start = 0; start < segment.length; start += CHUNK_BYTES) {
      const view = segment.subarray(start, start + CHUNK_BYTES);
      yield shouldCopy ? view.slice() : view;
    }
  }
}
