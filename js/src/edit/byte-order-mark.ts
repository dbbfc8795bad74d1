// Restores the character encoding in which a text was saved. C++ reads all of them as UTF-8.
import { decodeText } from "../base/utf8.js";
import { concatBytes } from "./folded-content.js";

export type ByteOrderMark = "utf-8" | "utf-16le" | "utf-16be";

/** Requires valid text, in which no other character starts with these bytes. */
export function detectByteOrderMark(source: string | Uint8Array): ByteOrderMark | undefined {
  if (typeof source === "string") return source.startsWith("\uFEFF") ? "utf-8" : undefined;
  if (source[0] === 0xef) return "utf-8";
  return source[0] === 0xff ? "utf-16le" : source[0] === 0xfe ? "utf-16be" : undefined;
}

/** Joins chunks of UTF-8 or binary data, in the encoding of `mark`. */
export function encodeContent(
  chunks: readonly Uint8Array[],
  mark: ByteOrderMark | undefined,
): Uint8Array<ArrayBuffer> {
  const bytes = concatBytes(mark ? [Uint8Array.of(0xef, 0xbb, 0xbf), ...chunks] : chunks);
  if (mark === undefined || mark === "utf-8") return bytes;
  const text = decodeText(bytes);
  const view = new DataView(new ArrayBuffer(2 * text.length));
  for (let index = 0; index < text.length; index++) {
    view.setUint16(2 * index, text.charCodeAt(index), mark === "utf-16le");
  }
  return new Uint8Array(view.buffer);
}
