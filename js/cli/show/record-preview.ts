// The first records of a file or a dataset.
import {
  type AnyMessage,
  type AnyMessageType,
  type Limits,
  showUnknown,
  TensorProtoError,
  type UnknownMessage,
} from "tensorproto";
import { truncateMessageText } from "../view/message.js";
import { type AnyRecord, formatRecord, MAX_RECORD_LINES } from "../view/record.js";
import { formatOmission } from "../view/text.js";
import type { ReportStyle } from "./report.js";

export const PREVIEW_RECORD_COUNT = 3;

/** With `style.raw`, `records` must be bytes. */
export function createRecordPreview(
  records: readonly AnyRecord[],
  totalCount: number,
  messageType: AnyMessageType | undefined,
  limits: Limits,
  { all = false, raw }: ReportStyle,
) {
  const type = raw ? undefined : messageType;
  const decodeRecord = (record: AnyRecord) =>
    type && record instanceof Uint8Array ? type.decode(record, limits) : record;

  function* formatLines(): Generator<string> {
    for (const [i, record] of records.entries()) {
      const text = raw ? decodeRaw(record as Uint8Array, limits)?.text : undefined;
      yield "";
      yield* text === undefined
        ? formatRecord(i, decodeRecord(record), type, { all, limits })
        : [`# record ${i}`, ...truncateMessageText(text, all ? Infinity : MAX_RECORD_LINES)];
    }
    const advice = "`tensorproto records` prints them";
    const omission = formatOmission(totalCount - records.length, "record", advice);
    if (omission.length > 0) yield* ["", ...omission];
  }

  function toRecordJson(record: AnyRecord): unknown {
    if (raw) return decodeRaw(record as Uint8Array, limits)?.fields ?? record;
    const options = { ...limits, ignoreUnknown: true };
    return type ? JSON.parse(type.toJson(decodeRecord(record) as AnyMessage, options)) : record;
  }

  return { formatLines, getJson: () => records.map(toRecordJson) };
}

/** Decodes `record` by field number. Returns undefined if it is not binary protobuf. */
function decodeRaw(record: Uint8Array, limits: Limits): UnknownMessage | undefined {
  try {
    const message = showUnknown(record, limits);
    return message.encoding === "binary" && message.literal === undefined ? message : undefined;
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}
