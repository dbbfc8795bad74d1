// Fields that the schema does not know, by their numbers.
import { type FieldSpan, fieldSpans, TensorProtoError } from "tensorproto";
import { formatQuantity } from "../../ui/format.ts";
import type { Content, TreeNode } from "./node.ts";
import { findFieldSpans } from "./spans.ts";
import { quoteText } from "./scalars.ts";

/** Beyond this depth a payload is displayed as bytes, even if it parses as a message. */
const MAX_SPECULATIVE_DEPTH = 32;

export function createUnknownNodes(fields: Uint8Array, depth = 0): TreeNode[] {
  const occurrenceCounts = new Map<number, number>();
  return Array.from(fieldSpans(fields), (span) => {
    const occurrence = occurrenceCounts.get(span.number) ?? 0;
    occurrenceCounts.set(span.number, occurrence + 1);
    return {
      name: String(span.number),
      mark: "unknown",
      ...createContent(span, fields.subarray(span.payloadStart, span.payloadEnd), depth),
      findSpans: (bytes, parentSpans) =>
        findFieldSpans(bytes, parentSpans, span.number).slice(occurrence).slice(0, 1),
    };
  });
}

function createContent(
  { wireType, value }: FieldSpan,
  payload: Uint8Array,
  depth: number,
): Content {
  if (value !== undefined) {
    const hex = `0x${value.toString(16).padStart(2 * payload.length, "0")}`;
    return { token: "number", formatText: () => (wireType === "varint" ? String(value) : hex) };
  }
  const isPrintable = wireType === "length" && payload.every((byte) => byte >= 0x20);
  const count = isPrintable || depth >= MAX_SPECULATIVE_DEPTH ? 0 : countFields(payload);
  if (count === 0)
    return { token: "string", formatText: (maxLength) => quoteText(payload, maxLength) };
  let nodes: TreeNode[] | undefined;
  return {
    token: "note",
    formatText: () => formatQuantity(count, "field"),
    children: {
      getCount: () => count,
      getChild: (index) => (nodes ??= createUnknownNodes(payload, depth + 1))[index],
    },
  };
}

/** Returns 0 if `payload` is not valid wire format. */
function countFields(payload: Uint8Array): number {
  try {
    return [...fieldSpans(payload)].length;
  } catch (error) {
    if (error instanceof TensorProtoError) return 0;
    throw error;
  }
}
