// Writes Arrow IPC. A column already has Arrow's layout, except that its scalars omit missing rows.
import { encodeText } from "../base/utf8.js";
import type { Batch, DataType, Schema } from "@uwdata/flechette";
import type { ColumnBatch, FeatureColumn, FeatureData } from "../dataset/feature-columns.js";
import type { Chunk } from "../interchange/chunks.js";
import { StringList } from "../tensor/string-list.js";
import type { TableField, TableWriter } from "./fields.js";

type Arrow = typeof import("../vendor/arrow.js");

/** A message starts with a continuation marker and a size. Those alone end a stream. */
const PREFIX_BYTES = 8;
const FILE_MAGIC = "ARROW1\0\0";

export const writeArrowStream: TableWriter = (fields, batches) =>
  writeArrow(fields, batches, false);
export const writeArrowFile: TableWriter = (fields, batches) => writeArrow(fields, batches, true);

async function* writeArrow(
  fields: readonly TableField[],
  batches: AsyncIterable<ColumnBatch>,
  isFile: boolean,
): AsyncGenerator<Chunk> {
  const arrow = await import("../vendor/arrow.js");
  const schema: Schema = {
    fields: fields.map((field) => arrow.field(field.name, createType(arrow, field))),
  };
  function encodeStream(getBatches: (index: number) => Batch<unknown>[]): Chunk {
    const columns = schema.fields.map(({ type }, i) => new arrow.Column(getBatches(i), type));
    return arrow.tableToIPC(new arrow.Table(schema, columns), { format: "stream" }) as Chunk;
  }
  const emptyStream = encodeStream(() => []);
  const schemaSize = emptyStream.length - PREFIX_BYTES;
  if (isFile) yield encodeText(FILE_MAGIC);
  yield emptyStream.subarray(0, schemaSize);

  const blocks = [];
  let offset = FILE_MAGIC.length + schemaSize;
  for await (const { rowCount, columns } of batches) {
    const message = encodeStream((i) => [
      createBatch(arrow, schema.fields[i].type, columns[i], rowCount, fields[i].listDepth),
    ]).subarray(schemaSize, -PREFIX_BYTES);
    const prefix = new DataView(message.buffer, message.byteOffset);
    const metadataLength = PREFIX_BYTES + prefix.getInt32(4, true);
    blocks.push({ offset, metadataLength, bodyLength: message.length - metadataLength });
    offset += message.length;
    yield message;
  }
  yield emptyStream.subarray(schemaSize);
  if (!isFile) return;
  const sink = new arrow.MemorySink();
  arrow.writeFooter(new arrow.Builder(sink), schema, [], blocks, null);
  yield sink.finish() as Chunk;
}

function createType(arrow: Arrow, field: TableField): DataType {
  const { dtype, isText, listDepth } = field;
  if (listDepth > 0) {
    return arrow.list(
      arrow.field("item", createType(arrow, { ...field, listDepth: listDepth - 1 })),
    );
  }
  if (dtype === "string") return isText ? arrow.utf8() : arrow.binary();
  return arrow[dtype]();
}

function createBatch(
  arrow: Arrow,
  type: DataType,
  { data, stride, rowSplits, stepSplits, missing }: FeatureColumn,
  rowCount: number,
  listDepth: number,
): Batch<unknown> {
  const noNulls = { type, nullCount: 0, validity: new Uint8Array(0) };
  const createValues = (values: FeatureData, nulls = noNulls) =>
    new arrow.Batch({
      ...nulls,
      length: values.length,
      ...(values instanceof StringList
        ? { values: values.bytes, offsets: toInt32s(values.offsets) }
        : { values }),
    });
  const createLists = (offsets: Int32Array, child: Batch<unknown>, nulls = noNulls) =>
    new arrow.Batch({ ...nulls, length: offsets.length - 1, offsets, children: [child] });

  const nulls = { type, ...createValidity(missing) };
  if (listDepth === 0) {
    return createValues(
      rowSplits && nulls.nullCount > 0 ? padValues(data, rowSplits) : data,
      nulls,
    );
  }
  if (listDepth === 1) {
    return createLists(scaleSplits(rowSplits, rowCount, stride), createValues(data), nulls);
  }
  const stepOffsets = scaleSplits(stepSplits, rowSplits?.[rowCount] ?? 0, stride);
  const steps = createLists(stepOffsets, createValues(data));
  return createLists(scaleSplits(rowSplits, rowCount, 1), steps, nulls);
}

function createValidity(missing: Uint8Array = new Uint8Array(0)) {
  const validity = new Uint8Array(Math.ceil(missing.length / 8));
  let nullCount = 0;
  for (let row = 0; row < missing.length; row++) {
    if (missing[row]) nullCount++;
    else validity[row >> 3] |= 1 << (row & 7);
  }
  return { nullCount, validity: nullCount > 0 ? validity : new Uint8Array(0) };
}

/** Gives each row without a value a zero or an empty string. */
function padValues(data: FeatureData, rowSplits: Uint32Array): FeatureData {
  if (data instanceof StringList) {
    return new StringList(
      data.bytes,
      rowSplits.map((split) => data.offsets[split]),
    );
  }
  const rowCount = rowSplits.length - 1;
  const padded = new (data instanceof Float32Array ? Float32Array : BigInt64Array)(rowCount);
  const from = new Int32Array(data.buffer, data.byteOffset, data.byteLength / 4);
  const to = new Int32Array(padded.buffer);
  const width = data.BYTES_PER_ELEMENT / 4;
  for (let row = 0; row < rowCount; row++) {
    if (rowSplits[row + 1] === rowSplits[row]) continue;
    for (let i = 0; i < width; i++) to[row * width + i] = from[rowSplits[row] * width + i];
  }
  return padded;
}

function scaleSplits(splits: Uint32Array | undefined, count: number, scale: number): Int32Array {
  if (splits && scale === 1) return toInt32s(splits);
  return new Int32Array(count + 1).map((_, index) => (splits ? splits[index] : index) * scale);
}

function toInt32s({ buffer, byteOffset, length }: Uint32Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length);
}
