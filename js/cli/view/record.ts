import {
  type AnyMessage,
  type AnyMessageType,
  escapeText,
  type FeatureValues,
  formatNumber,
  fromExample,
  type Limits,
} from "tensorproto";
import { truncateMessageText } from "./message.js";
import { quoteEscaped } from "./tensor.js";
import { formatColumns, formatCount } from "./text.js";

export type AnyRecord = AnyMessage | Uint8Array;

export const MAX_RECORD_LINES = 60;
const MAX_VALUES = 8;
const MAX_STRING_LENGTH = 60;
const MAX_RAW_LENGTH = 200;

/** Formats a heading, and then an Example as a table of features or any other record as text. */
export function formatRecord(
  index: number,
  record: AnyRecord,
  type: AnyMessageType | undefined,
  { all, limits }: { all: boolean; limits: Limits },
): string[] {
  const heading = `# record ${index}`;
  if (record instanceof Uint8Array || !type) {
    const bytes = record as Uint8Array;
    const text = escapeText(bytes, { maxLength: all ? Infinity : MAX_RAW_LENGTH });
    return [`${heading}, ${formatCount(bytes.length, "byte")}`, quoteEscaped(text)];
  }
  // A table would hide unknown fields, such as the lists of a SequenceExample among Examples.
  if (type.typeName !== "tensorflow.Example" || all || record.$unknown) {
    return [
      heading,
      ...truncateMessageText(type.toText(record, limits), all ? Infinity : MAX_RECORD_LINES),
    ];
  }
  const features = Object.entries(fromExample(record)).sort(([a], [b]) => (a < b ? -1 : 1));
  return [
    heading,
    ...formatColumns(features.map(([name, values]) => formatFeatureRow(name, values))),
  ];
}

function formatFeatureRow(name: string, values: FeatureValues): string[] {
  const formattedValues = [...values.slice(0, MAX_VALUES)].map((value) =>
    value instanceof Uint8Array ? formatByteString(value) : formatNumber(value, "float32"),
  );
  if (values.length > MAX_VALUES) formattedValues.push("...");
  const kind = Array.isArray(values) ? "bytes" : values instanceof Float32Array ? "float" : "int64";
  return [escapeText(name), `${kind} [${values.length}]`, formattedValues.join(" ")];
}

function formatByteString(bytes: Uint8Array): string {
  const text = escapeText(bytes, { maxLength: MAX_STRING_LENGTH });
  return quoteEscaped(text) + (text.endsWith("…") ? ` (${formatCount(bytes.length, "byte")})` : "");
}
