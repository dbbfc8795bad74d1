// Reads the start of a file without consuming it.
import { HEAD_BYTES } from "../constants.js";
import { readPrefix } from "../io/byte-reader.js";
import type { Content } from "../io/content.js";
import { detectCompression } from "../io/inflate.js";
import type { Compression, TaskOptions } from "../io/types.js";
import { startsWithHeader } from "./batch.js";

type PeekOptions = Pick<TaskOptions, "signal">;

export function peekPrefix(
  content: Content,
  compression: Compression,
  size: number,
  { signal }: PeekOptions,
) {
  return readPrefix(content, compression, "peek", size, { signal });
}

/** Returns the compression of `content`, and its first `HEAD_BYTES` bytes after decompression. */
export async function readHead(
  content: Content,
  options: PeekOptions,
): Promise<{ compression: Compression; head: Uint8Array }> {
  const { bytes: storedHead } = await peekPrefix(content, "none", HEAD_BYTES, options);
  const compression = detectCompression(storedHead);
  // A record length can have the same bytes as a compression header.
  if (compression !== "none" && !startsWithHeader(storedHead)) {
    const { bytes: head, failure } = await peekPrefix(content, compression, HEAD_BYTES, options);
    // Many messages start with a valid two-byte zlib header, but fail to inflate.
    if (compression !== "zlib" || !failure || startsWithHeader(head)) return { compression, head };
  }
  return { compression: "none", head: storedHead };
}
