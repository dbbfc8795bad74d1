// The memory of one flat form that JavaScript is writing, and its strings and bytes.
import type { Address } from "../wasm/bindings.js";
import { getHeapView, I32, type NumberArray, U8 } from "../wasm/heap.js";
import { setInputSegments, type InputSegments } from "../wasm/host.js";
import { core, limits } from "../wasm/instance.js";
import { allocate, copyTextToWasm } from "../wasm/transfer.js";
import { checkMessageSize } from "../base/options.js";
import { throwTextTooLongError } from "../base/utf8.js";
import {
  IN_INPUT,
  MAX_TEXT_BYTES,
  PENDING_STRING_LENGTH,
  PENDING_STRING_PREVIOUS,
} from "../constants.js";
import { requireString } from "./check-scalar.js";
import { estimateMinEncodedSize } from "./min-size.js";
import { BLOCK_WORDS, MAX_JOINED_LENGTH, MAX_LOOP_LENGTH, MIN_EXTERNAL_BYTES } from "./sizes.js";
import { throwValueError, throwTypeMismatchError } from "./value-errors.js";

/**
 * The next reader of the flat form. The encoder and JavaScript read large arrays in place,
 * and JavaScript also reads strings in place. Printers and comparers need everything in WebAssembly memory.
 */
export type Consumer = "encoder" | "printer" | "comparer" | "javascript";

const FIRST_ESTIMATE_BYTES = 0x20_0000;
/** Limits size estimation to a small fraction of the time of writing. */
const BYTES_PER_ESTIMATE_STEP = 4096;

/** Unlike an assignment, this reads `I32` after its argument has run, which may replace it. */
export function setPointer(slot: number, address: Address): void {
  I32[slot] = address;
}

/** Stores the first 64 presence bits of the message at `start`, and returns its address. */
export function setPresence(start: number, lowBits: number, highBits: number): Address {
  I32[start] = lowBits;
  I32[start + 1] = highBits;
  return start * 4;
}

/** Positions are indexes of 32-bit words in the heap. */
export class SlotWriter {
  /** Where the consumer is JavaScript, the strings that slots refer to. */
  readonly keptStrings: string[] | undefined;
  readonly #allowsExternalArrays: boolean;
  readonly #checksEachString: boolean;
  readonly #root: unknown;
  readonly #maxTextBytes: number;
  #allocatedBytes = 0;
  #nextEstimateBytes = FIRST_ESTIMATE_BYTES;
  #areWellFormed = true;
  // With the first block allocated here, `allocate` rarely calls out, and engines inline it.
  #top = allocate(4 * BLOCK_WORDS) >>> 2;
  #limit = this.#top + BLOCK_WORDS;
  #text = "";
  #lastString: Address = 0;
  #segments: InputSegments | undefined;
  #byteCount = 0;

  /** `root` is all that will be written, if that is known. */
  constructor(consumer: Consumer, root: unknown, checksEachString: boolean) {
    this.#checksEachString = checksEachString || consumer === "javascript";
    this.keptStrings = consumer === "javascript" ? [] : undefined;
    this.#allowsExternalArrays = consumer === "encoder" || consumer === "javascript";
    this.#maxTextBytes = consumer === "printer" ? MAX_TEXT_BYTES : Infinity;
    this.#root = root;
  }

  /** `words` is even. */
  allocate(words: number): number {
    const wordIndex = this.#top;
    if (words > this.#limit - wordIndex) return this.#allocateInNewBlock(words);
    this.#top = wordIndex + words;
    return wordIndex;
  }

  #allocateInNewBlock(words: number): number {
    this.#trackAllocation(4 * (words > BLOCK_WORDS / 4 ? words : BLOCK_WORDS));
    if (words > BLOCK_WORDS / 4) return allocate(4 * words) >>> 2;
    const wordIndex = allocate(4 * BLOCK_WORDS) >>> 2;
    this.#top = wordIndex + words;
    this.#limit = wordIndex + BLOCK_WORDS;
    return wordIndex;
  }

  /** Each time its memory has doubled, the writer checks a lower bound of the final size. */
  #trackAllocation(bytes: number): void {
    this.#allocatedBytes += bytes;
    if (this.#allocatedBytes < this.#nextEstimateBytes) return;
    this.#nextEstimateBytes = 2 * this.#allocatedBytes;
    const steps = Math.min(this.#allocatedBytes, 2 ** 30) / BYTES_PER_ESTIMATE_STEP;
    const size = estimateMinEncodedSize(this.#root, steps, 2 * limits.maxDepth);
    checkMessageSize(size, limits);
    if (size > this.#maxTextBytes) throwTextTooLongError();
  }

  /** Points a slot at `size` bytes to fill, and returns their position. */
  allocateSlice(slot: number, size: number): number {
    const wordIndex = this.allocate(
      size < 0x4000_0000 ? ((size + 7) >> 3) << 1 : getWordCount(size),
    );
    I32[slot] = wordIndex << 2;
    I32[slot + 1] = size;
    return wordIndex;
  }

  writeString(slot: number, value: unknown): void {
    if (typeof value !== "string") throwTypeMismatchError("a string", value);
    if (this.#checksEachString && this.#checkAndKeepString(slot, value)) return;
    const { length } = value;
    if (length <= MAX_LOOP_LENGTH) {
      const address = this.allocate(((length + 7) >> 3) << 1) * 4;
      const bytes = U8;
      let allBits = 0;
      for (let i = 0; i < length; i++) allBits |= bytes[address + i] = value.charCodeAt(i);
      // The slot of a oneof may hold a pending string, which `#joinString` may still flush.
      if (allBits < 0x80) {
        I32[slot] = address;
        I32[slot + 1] = length;
        return;
      }
    }
    this.#joinString(slot, value);
  }

  #joinString(slot: number, value: string): void {
    if (this.#text.length + value.length > MAX_JOINED_LENGTH) this.#flushStrings();
    I32[slot + PENDING_STRING_PREVIOUS] = this.#lastString;
    I32[slot + PENDING_STRING_LENGTH] = value.length;
    this.#lastString = slot * 4;
    this.#text += value;
  }

  /** Whether the string stays in JavaScript. */
  #checkAndKeepString(slot: number, value: string): boolean {
    requireString(value);
    if (!this.keptStrings) return false;
    const header = this.allocate(2);
    I32[header] = -this.keptStrings.push(value);
    I32[slot] = (header + 1) << 2;
    I32[slot + 1] = 0;
    return true;
  }

  /**
   * Pass `canStayExternal` only for bytes that are the same on the wire as in memory, or that C++ converts a
   * window at a time. `minEncodedSize` is what they then add to the message.
   */
  writeBytes(
    slot: number,
    bytes: Uint8Array,
    canStayExternal: boolean,
    minEncodedSize = bytes.length,
  ): void {
    if (canStayExternal) checkMessageSize((this.#byteCount += minEncodedSize), limits);
    const { length } = bytes;
    if (length > MAX_LOOP_LENGTH) {
      this.#writeLongBytes(slot, bytes, canStayExternal);
      return;
    }
    const address = this.allocateSlice(slot, length) * 4;
    for (let i = 0; i < length; i++) U8[address + i] = bytes[i];
  }

  #writeLongBytes(slot: number, bytes: Uint8Array, canStayExternal: boolean): void {
    if (bytes.length < MIN_EXTERNAL_BYTES || !canStayExternal || !this.#allowsExternalArrays) {
      const wordIndex = this.allocateSlice(slot, bytes.length);
      U8.set(bytes, wordIndex * 4);
      return;
    }
    const segments = (this.#segments ??= { arrays: [], starts: [], size: 0 });
    const range = this.allocate(2);
    I32[range] = segments.size;
    I32[range + 1] = bytes.length;
    I32[slot] = range << 2;
    I32[slot + 1] = IN_INPUT;
    segments.arrays.push(bytes);
    segments.starts.push(segments.size);
    segments.size += bytes.length;
  }

  writeNumbers(
    slot: number,
    list: NumberArray["prototype"],
    type: NumberArray,
    width: number,
    canStayExternal: boolean,
  ): void {
    const size = list.length * width;
    if (size >= MIN_EXTERNAL_BYTES) {
      this.writeBytes(slot, new Uint8Array(list.buffer, list.byteOffset, size), canStayExternal);
    } else {
      // A small array gets a buffer only when asked for one, which is slow.
      const wordIndex = this.allocateSlice(slot, size);
      getHeapView(type).set(list as never, (wordIndex * 4) / width);
    }
  }

  /** Prepares the written data for its consumer. Returns false if a string is not well-formed. */
  finish(): boolean {
    this.#flushStrings();
    if (this.#segments) checkSegmentsUnchanged(this.#segments);
    setInputSegments(this.#segments);
    return this.#areWellFormed;
  }

  #flushStrings(): void {
    if (this.#lastString === 0) return;
    this.#trackAllocation(this.#text.length);
    const [address, size] = copyTextToWasm(this.#text);
    const isAscii = size === this.#text.length;
    this.#areWellFormed &&=
      (isAscii || this.#text.isWellFormed()) &&
      core.importStrings(this.#lastString, address, size, isAscii);
    this.#lastString = 0;
    this.#text = "";
  }
}

function getWordCount(size: number): number {
  return 2 * Math.ceil(size / 8);
}

/** A getter may have shrunk or detached an array since it was added to the input. */
function checkSegmentsUnchanged({ arrays, starts, size }: InputSegments): void {
  for (let i = 0; i < arrays.length; i++) {
    if (arrays[i].length === (starts.at(i + 1) ?? size) - starts[i]) continue;
    throwValueError("an array was resized or detached while its message was written");
  }
}
