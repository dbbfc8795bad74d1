import { fieldSpans } from "tensorproto";
import { expect, test } from "vitest";
import { captureError } from "../support/errors.js";
import {
  concatBytes,
  encodeDelimited,
  encodeFloat,
  encodeGroup,
  encodeInteger,
  encodeTag,
} from "../support/wire.js";

test("each wire type gives its offsets, and a number its bits", () => {
  const bytes = concatBytes(
    encodeInteger(1, -1),
    concatBytes(encodeTag(2, 1), Float64Array.of(1)),
    encodeDelimited(300, "abc"),
    encodeGroup(20, encodeInteger(1, 5), encodeGroup(20)),
    encodeFloat(5, 1),
  );
  const rows = Array.from(fieldSpans(bytes), (span) => [
    ...[span.number, span.wireType, span.value],
    ...[span.start, span.payloadStart, span.payloadEnd, span.end],
  ]);
  expect(rows).toEqual([
    [1, "varint", 2n ** 64n - 1n, 0, 1, 11, 11],
    [2, "fixed64", 0x3ff0_0000_0000_0000n, 11, 12, 20, 20],
    [300, "length", undefined, 20, 23, 26, 26],
    [20, "group", undefined, 26, 28, 34, 36],
    [5, "fixed32", 0x3f80_0000n, 36, 37, 41, 41],
  ]);
});

test("the spans of a long message cover it, and an empty one has none", () => {
  const bytes = concatBytes(
    ...Array.from({ length: 3000 }, (_, i) => encodeDelimited(1, "x".repeat(i % 200))),
  );
  const spans = [...fieldSpans(bytes)];
  expect(spans.map((span) => span.payloadEnd - span.payloadStart)).toEqual(
    Array.from({ length: 3000 }, (_, i) => i % 200),
  );
  expect(spans.at(-1).end).toBe(bytes.length);
  expect([...fieldSpans(new Uint8Array())]).toEqual([]);
});

test("corruption is reported after the fields before it", () => {
  const spans = fieldSpans(
    concatBytes(encodeInteger(1, 7), encodeDelimited(2, "abc")).subarray(0, -1),
  );
  expect(spans.next().value).toMatchObject({ number: 1, value: 7n });
  expect(captureError(() => spans.next())).toMatchObject({ code: "TRUNCATED", offset: 2 });
});
