import { type BytesLike, requireBytes } from "../base/bytes.js";
import { checkOptions } from "../wasm/check-options.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setMessageInput } from "../wasm/transfer.js";
import type { Limits } from "../base/options.js";

/** The location of one field in the bytes of a message. */
export interface FieldSpan {
  readonly number: number;
  readonly wireType: "varint" | "fixed64" | "length" | "group" | "fixed32";
  /** The offset of its tag. */
  readonly start: number;
  /** The payload excludes the tag, any length, and a group's end tag. */
  readonly payloadStart: number;
  readonly payloadEnd: number;
  /** The offset after its last byte. */
  readonly end: number;
  /** The bits of a varint or a fixed-width number, unsigned. */
  readonly value: bigint | undefined;
}

const WORDS_PER_SPAN = 5;
const WIRE_TYPES = { 0: "varint", 1: "fixed64", 2: "length", 3: "group", 5: "fixed32" } as const;

/**
 * Yields the fields of a binary message in wire order, without a schema. To inspect a nested
 * message, pass its payload. On corrupt input it throws, after yielding every preceding field.
 */
export function* fieldSpans(bytes: BytesLike, limits?: Limits): Generator<FieldSpan, void> {
  checkOptions(limits);
  const input = requireBytes(bytes);
  for (let start = 0; start < input.length;) {
    const [words, values] = runFullCall(limits, () => {
      setMessageInput(input);
      return readColumns(getFullCore().readSpans(start), [Uint32Array, BigUint64Array]);
    });
    for (let i = 0; i < words.length; i += WORDS_PER_SPAN) {
      const number = words[i];
      const wireType = WIRE_TYPES[words[i + 1] as keyof typeof WIRE_TYPES];
      const [payloadStart, payloadEnd, end] = [words[i + 2], words[i + 3], words[i + 4]];
      const value =
        wireType === "length" || wireType === "group" ? undefined : values[i / WORDS_PER_SPAN];
      yield { number, wireType, start, payloadStart, payloadEnd, end, value };
      start = end;
    }
  }
}
