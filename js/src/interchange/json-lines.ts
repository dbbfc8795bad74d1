import { type AnyIterable, requireIterable, throwArgumentError } from "../base/arguments.js";
import { requireBytes } from "../base/bytes.js";
import { copyError, hasErrorCode } from "../base/error-context.js";
import { formatUnicodeEscape } from "../base/escape.js";
import type { JsonOptions } from "../base/options.js";
import { replaceUnprintable } from "../base/unprintable.js";
import { createFeatureFormatter } from "../dataset/format-features.js";
import { hasFeatureLists } from "../dataset/feature-lists.js";
import { StatedDtypes } from "../dataset/stated-dtypes.js";
import type { Example } from "../generated/messages.js";
import { formatBytes } from "../literals/literals.js";
import { checkOptions } from "../wasm/check-options.js";
import { type Chunk, createLineChunks } from "./chunks.js";

export interface JsonLinesOptions extends Omit<JsonOptions, "indent"> {
  /** Writes Examples and SequenceExamples as `{ feature: values }`. It has no effect on other types. */
  features?: boolean;
}

interface RecordType<T> {
  readonly typeName: string;
  readonly toJson: (message: T, options?: JsonOptions) => string;
}

/** Yields one line of ProtoJSON per record. Without `type`, each record is bytes, written as base64. */
export function toJsonLines<T>(
  records: AnyIterable<T>,
  type: RecordType<NoInfer<T>> | undefined,
  options?: JsonLinesOptions,
): AsyncGenerator<Chunk> {
  const stated = new StatedDtypes();
  const formatRecord = createRecordFormatter(type, checkOptions(options) ?? {}, stated);
  const formatLine = (record: T) => replaceUnprintable(formatRecord(record), formatUnicodeEscape);
  return stated.addToLastLine(createLineChunks(requireIterable(records, "records"), formatLine));
}

function createRecordFormatter<T>(
  type: RecordType<T> | undefined,
  options: JsonLinesOptions,
  stated: StatedDtypes,
): (record: T) => string {
  if (type === undefined) {
    return (record) =>
      `"${formatBytes(requireBytes(record, "bytes, because type is undefined"), "base64")}"`;
  }
  if (typeof (type as Partial<RecordType<T>> | null)?.toJson !== "function") {
    throwArgumentError("a message type", type);
  }
  const singleLineOptions = { ...options, indent: 0 };
  const formatFeatures = options.features
    ? createFeatureFormatter(type.typeName, options, stated)
    : undefined;
  const formatRecord = formatFeatures ?? ((record: T) => type.toJson(record, singleLineOptions));
  if (type.typeName !== "tensorflow.Example") return formatRecord;
  return (record) => {
    try {
      return formatRecord(record);
    } catch (error) {
      if (!hasErrorCode(error, "UNKNOWN_FIELD")) throw error;
      const { $unknown } = record as Example;
      if (!$unknown || !hasFeatureLists($unknown, options)) throw error;
      const reason = "the record has the feature lists of a tensorflow.SequenceExample";
      throw copyError(error, { reason, hint: "useSequenceExample" });
    }
  };
}
