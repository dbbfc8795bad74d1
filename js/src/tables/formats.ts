import { throwOptionError } from "../base/arguments.js";
import { TensorProtoError } from "../base/errors.js";
import { decodeText } from "../base/utf8.js";
import { startsWithHeader } from "../records/batch.js";
import type { TableFormat } from "./types.js";

export function requireTableFormat(format: unknown): TableFormat {
  const formats = ["parquet", "arrow", "arrow-stream", "csv", "jsonl"];
  if (formats.includes(format as string)) return format as TableFormat;
  throwOptionError(`the format must be one of ${formats.join(", ")}`, format);
}

const EXTENSIONS: readonly (readonly [RegExp, TableFormat])[] = [
  [/\.(parquet|pq)$/i, "parquet"],
  [/\.(arrows?|feather|ipc)$/i, "arrow"],
  [/\.(jsonl?|ndjson)(\.gz)?$/i, "jsonl"],
  [/\.[ct]sv(\.gz)?$/i, "csv"],
];

export function getFormatByName(path: string | undefined): TableFormat | undefined {
  return EXTENSIONS.find(([pattern]) => pattern.test(path ?? ""))?.[1];
}

/** `head` is the start of the decompressed file. Both Arrow formats give `"arrow"`. */
export function detectTableFormat(head: Uint8Array, path: string | undefined): TableFormat {
  const text = decodeText(head.subarray(0, 0x100));
  if (text.startsWith("PAR1\x15")) return "parquet";
  if (/^(ARROW1\0|\ufffd{4})/.test(text)) return "arrow";
  if (text.startsWith("PK\x03\x04")) {
    const reason = "expected a table, but this is a zip archive or a workbook; save it as CSV";
    throw new TensorProtoError("UNSUPPORTED_FILE", reason);
  }
  if (startsWithHeader(head)) {
    throw new TensorProtoError(
      "WRONG_TYPE",
      "expected a table, but this is already a TFRecord file",
    );
  }
  // The zeros and replacement characters are those of UTF-16.
  return getFormatByName(path) ?? (/^[\s\0\ufffd]*\{/.test(text) ? "jsonl" : "csv");
}
