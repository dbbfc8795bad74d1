// The preview of one record, truncated to the size of a card.
import {
  type AnyMessage,
  type AnyMessageType,
  type Bucket,
  escapeText,
  type Event,
  type FeatureValues,
  formatNumber,
  fromExample,
  fromSequenceExample,
  type LoggedValue,
  TensorProtoError,
} from "tensorproto";
import { formatQuantity, formatShape } from "../../ui/format.ts";
import { type BytesPreview, createBytesPreview } from "../bytes-preview.ts";
import { type ErrorData, toErrorData } from "../errors.ts";
import type { IndexedRecord, StoredRecord } from "./shard.ts";
import type { SummaryReader } from "./summaries.ts";

export interface CardField {
  readonly name: string;
  readonly text?: string;
  readonly elements?: BytesPreview[];
  readonly buckets?: Bucket[];
  /** A summary of the values that `text` and `elements` omit. */
  readonly note?: string | undefined;
}

export interface RecordCard extends RecordPreview {
  readonly index: number;
  /** The file that holds the record, if there are several. */
  readonly shardPath: string | undefined;
}

interface RecordPreview {
  readonly size: number;
  readonly fields?: CardField[];
  /** The preview of a record that has no `fields`: its text format or its bytes. */
  readonly content?: BytesPreview;
  /** If present, the record is corrupt or does not decode. */
  readonly error?: ErrorData;
  /** Whether `size` is that of a corrupt range, which may have held several records. */
  readonly isCorrupt?: boolean;
  /** Whether the record has top-level fields that its type does not define. */
  readonly hasUnknownFields?: boolean;
  readonly omittedFieldCount?: number;
}

const MAX_FIELDS = 40;
const MAX_NUMBERS = 12;
const MAX_ELEMENTS = 4;
const MAX_LINES = 14;
const MAX_TEXT_LENGTH = 200;
const MAX_PRINTED_BYTES = 1e6;

const truncateText = (text: string) => escapeText(text, { maxLength: MAX_TEXT_LENGTH });

export async function createCard(
  { index, shard, content }: IndexedRecord,
  type: AnyMessageType | undefined,
  summaries: SummaryReader,
): Promise<RecordCard> {
  return { index, shardPath: shard.path, ...(await createPreview(content, type, summaries)) };
}

async function createPreview(
  record: StoredRecord,
  type: AnyMessageType | undefined,
  summaries: SummaryReader,
): Promise<RecordPreview> {
  if ("error" in record)
    return { size: record.size, error: toErrorData(record.error), isCorrupt: true };
  const size = record.length;
  if (!type) return { size, content: createBytesPreview(record, 2 * MAX_TEXT_LENGTH) };
  try {
    const message = type.decode(record);
    const fields = await listFields(type, message, summaries);
    if (fields.length === 0)
      return { size, content: { size, text: printFirstLines(type, message, size) } };
    return {
      size,
      fields: fields.slice(0, MAX_FIELDS).map((createField) => createField()),
      omittedFieldCount: fields.slice(MAX_FIELDS).length,
      hasUnknownFields: message.$unknown !== undefined,
    };
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    return { size, error: toErrorData(error) };
  }
}

/** Returns a function for each field, since a card omits most fields of a large record. */
async function listFields(
  { typeName }: AnyMessageType,
  message: AnyMessage,
  summaries: SummaryReader,
): Promise<(() => CardField)[]> {
  if (typeName === "tensorflow.Example") return listFeatureFields(fromExample(message));
  if (typeName === "tensorflow.SequenceExample") {
    const { context, featureLists } = fromSequenceExample(message);
    const steps = Object.entries(featureLists).flatMap(([name, list]) =>
      list.map((values, step) => [`${name}[${step}]`, values] as const),
    );
    return [...listFeatureFields(context), ...listFeatureFields(Object.fromEntries(steps))];
  }
  if (typeName !== "tensorflow.Event") return [];
  const values = await summaries.readValues(message as unknown as Event);
  const fields = values.map((value) => () => createSummaryField(value));
  return fields.length > 0 ? [() => ({ name: "step", text: String(message.step) }), ...fields] : [];
}

function listFeatureFields(features: Record<string, FeatureValues>): (() => CardField)[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return Object.keys(features)
    .sort(compare)
    .map((name) => () => createFeatureField(name, features[name]));
}

function createFeatureField(name: string, values: FeatureValues): CardField {
  const maxCount = Array.isArray(values) ? MAX_ELEMENTS : MAX_NUMBERS;
  const isComplete = values.length > 0 && values.length <= maxCount;
  const field = {
    name: escapeText(name.length > MAX_TEXT_LENGTH ? `…${name.slice(-MAX_TEXT_LENGTH)}` : name),
    note: isComplete ? undefined : formatQuantity(values.length, "value"),
  };
  if (Array.isArray(values)) {
    return {
      ...field,
      elements: values
        .slice(0, maxCount)
        .map((bytes) => createBytesPreview(bytes, MAX_TEXT_LENGTH)),
    };
  }
  const numbers = [...values.subarray(0, maxCount)].map((value) => formatNumber(value, "float32"));
  return { ...field, text: [...numbers, ...(values.length > maxCount ? ["…"] : [])].join(", ") };
}

function createSummaryField(value: LoggedValue): CardField {
  const name = truncateText(value.tag);
  switch (value.kind) {
    case "scalar":
      return { name, text: formatNumber(value.value, value.dtype) };
    case "image":
      return createFeatureField(value.tag, value.images);
    case "text":
      return { name, text: truncateText(value.text.join(" ")) };
    case "histogram": {
      const note = `a histogram of ${formatQuantity(value.buckets.length, "bucket")}`;
      return { name, note, buckets: value.buckets };
    }
    case "audio":
      return { name, note: formatQuantity(value.clips.length, "audio clip") };
    case "tensor":
      return { name, note: `${value.tensor.dtype} ${formatShape(value.tensor.shape)}` };
  }
}

function printFirstLines(type: AnyMessageType, message: AnyMessage, size: number): string {
  if (size > MAX_PRINTED_BYTES) return "Too large for a preview.";
  const lines = type
    .toText(message)
    .trimEnd()
    .split("\n", MAX_LINES + 1);
  const truncateLine = (line: string) =>
    line.length > MAX_TEXT_LENGTH ? `${line.slice(0, MAX_TEXT_LENGTH)}…` : line;
  return lines.map((line, i) => (i < MAX_LINES ? truncateLine(line) : "…")).join("\n");
}
