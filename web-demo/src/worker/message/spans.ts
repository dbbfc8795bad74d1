// The byte ranges of fields in an encoded message.
import { type FieldSpan, fieldSpans } from "tensorproto";

/** A field's span, with offsets from the start of the root message. */
export type Span = Pick<FieldSpan, "start" | "payloadStart" | "payloadEnd" | "end">;

export function createRootSpan(bytes: Uint8Array): Span {
  return { start: 0, payloadStart: 0, payloadEnd: bytes.length, end: bytes.length };
}

/** Bounds the memory for one field's spans. Real graphs have fewer nodes. */
const MAX_SPANS = 2_000_000;

/** Finds every occurrence of field `number` in the payloads of `parentSpans`. */
export function findFieldSpans(
  bytes: Uint8Array,
  parentSpans: readonly Span[],
  number: number,
): Span[] {
  const spans: Span[] = [];
  for (const { payloadStart: base, payloadEnd } of parentSpans) {
    for (const span of fieldSpans(bytes.subarray(base, payloadEnd))) {
      if (span.number !== number) continue;
      if (spans.length === MAX_SPANS) return spans;
      spans.push({
        start: base + span.start,
        payloadStart: base + span.payloadStart,
        payloadEnd: base + span.payloadEnd,
        end: base + span.end,
      });
    }
  }
  return spans;
}

export type ByteRange = readonly [start: number, end: number];

/** Returns the byte ranges of `spans`, with adjacent ranges merged. */
export function mergeSpans(spans: readonly Span[]): ByteRange[] {
  const ranges: [number, number][] = [];
  for (const { start, end } of spans) {
    const last = ranges.at(-1);
    if (last?.[1] === start) last[1] = end;
    else ranges.push([start, end]);
  }
  return ranges;
}
