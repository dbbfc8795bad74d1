import { throwArgumentError } from "../base/arguments.js";
import { checkNotDetached } from "../base/bytes.js";
import { allocateOrThrow, TensorProtoError } from "../base/errors.js";
import { tryDecodeText } from "../base/utf8.js";

/** The elements of a string tensor. They are bytes, since TensorFlow keeps images in them too. */
export class StringList implements Iterable<Uint8Array> {
  constructor(
    /** The concatenated elements. */
    readonly bytes: Uint8Array,
    /** Where each element starts in `bytes`, and then where the last one ends. */
    readonly offsets: Uint32Array,
  ) {
    if (!ArrayBuffer.isView(bytes) || !("subarray" in bytes))
      throwArgumentError("a Uint8Array", bytes);
    if (!ArrayBuffer.isView(offsets)) throwArgumentError("a Uint32Array", offsets);
    checkNotDetached(bytes);
  }

  get length(): number {
    return this.offsets.length - 1;
  }

  /** Returns a view of one element. A negative index counts from the end. */
  at(index: number): Uint8Array | undefined {
    if (typeof index !== "number") throwArgumentError("an index", index);
    const i = Math.trunc(index) + (index <= -1 ? this.length : 0);
    return i >= 0 && i < this.length ? this.#viewElement(i) : undefined;
  }

  *[Symbol.iterator](): Iterator<Uint8Array> {
    for (let i = 0; i < this.length; i++) yield this.#viewElement(i);
  }

  /** Returns the elements as text. Throws if one is not UTF-8. */
  toStrings(): string[] {
    const { offsets } = this;
    const strings = allocateOrThrow(() => new Array<string>(this.length));
    // Each TextDecoder call has a high fixed cost, so adjacent elements share one.
    for (let first = 0, end = 0; first < strings.length; first = end) {
      do end++;
      while (end < strings.length && offsets[end + 1] - offsets[first] < 0x1_0000);
      if (this.#decodeRange(first, end, strings)) continue;
      for (let i = first; i < end; i++) strings[i] = this.#decodeElement(i);
    }
    return strings;
  }

  /** Decodes the elements from `first` up to `end`. Returns false if one is not UTF-8. */
  #decodeRange(first: number, end: number, strings: string[]): boolean {
    const { bytes, offsets } = this;
    const base = offsets[first];
    const run = bytes.subarray(base, offsets[end]);
    const text = tryDecodeText(run);
    if (text === undefined) return false;
    const words = new DataView(run.buffer, run.byteOffset, run.length);
    let nonAsciiIndex = text.length === run.length ? run.length : skipAscii(words, 0);
    for (let i = first, start = 0; i < end; i++) {
      const from = offsets[i] - base;
      const to = offsets[i + 1] - base;
      let length = to - from;
      for (; nonAsciiIndex < to; nonAsciiIndex = skipAscii(words, nonAsciiIndex + 1)) {
        // A continuation byte adds no UTF-16 unit, and the first of four bytes adds two.
        if (run[nonAsciiIndex] >= 0xf0) length++;
        if (run[nonAsciiIndex] >= 0xc0) continue;
        if (nonAsciiIndex === from) return false;
        length--;
      }
      strings[i] = text.substring(start, (start += length));
    }
    return true;
  }

  #viewElement(index: number): Uint8Array {
    return this.bytes.subarray(this.offsets[index], this.offsets[index + 1]);
  }

  #decodeElement(index: number): string {
    const text = tryDecodeText(this.#viewElement(index));
    if (text !== undefined) return text;
    throw new TensorProtoError("INVALID_UTF8", "the element is not UTF-8 text; read it as bytes", {
      path: `data[${String(index)}]`,
    });
  }
}

/** Returns the index of the first non-ASCII byte from `index` on, or the size of `bytes`. */
function skipAscii(bytes: DataView, index: number): number {
  const size = bytes.byteLength;
  for (; index + 4 <= size; index += 4) {
    const highBits = bytes.getInt32(index) & 0x8080_8080;
    if (highBits !== 0) return index + (Math.clz32(highBits) >> 3);
  }
  while (index < size && bytes.getUint8(index) < 0x80) index++;
  return index;
}
