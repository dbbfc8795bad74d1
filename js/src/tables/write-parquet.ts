import { type ColumnBatch, type FeatureColumn, sliceBatch } from "../dataset/feature-columns.js";
import type { Chunk } from "../interchange/chunks.js";
import { type LeveledValues, type ParquetColumn, writeParquet } from "../interchange/parquet.js";
import { addGcPressure, collectSmallHeap } from "../platform/gc-pressure.js";
import { StringList } from "../tensor/string-list.js";
import type { TableField } from "./fields.js";

/** A record of small integers takes eight times its size as columns. */
const LIST_ROW_GROUP_BYTES = 0x80_0000;
const MIN_COLLECTED_VALUES = 0x4_0000;
/** The approximate size of the objects that writing a value allocates. */
const GARBAGE_BYTES = { scalar: 400, listElement: 16 };

export function writeParquetTable(
  fields: readonly TableField[],
  batches: AsyncIterable<ColumnBatch>,
): AsyncGenerator<Chunk> {
  const hasLists = fields.some(({ listDepth }) => listDepth > 0);
  /** Collections run between two columns, when no value is alive, so that the heap stays small. */
  function* convertColumns({ rowCount, columns }: ColumnBatch): Generator<ParquetColumn> {
    for (const [index, column] of columns.entries()) {
      const isList = fields[index].listDepth > 0;
      yield (isList ? toLevels : toRows)(column, rowCount);
      addGcPressure(column.data.length * GARBAGE_BYTES[isList ? "listElement" : "scalar"]);
    }
  }
  async function* generateRowGroups(): AsyncGenerator<Iterable<ParquetColumn>> {
    for await (const batch of batches) {
      for (const slice of hasLists ? sliceBatch(batch, LIST_ROW_GROUP_BYTES) : [batch]) {
        yield convertColumns(slice);
      }
      // The columns and their dictionaries have outlived minor collections.
      if (batch.rowCount * fields.length > MIN_COLLECTED_VALUES) collectSmallHeap();
    }
  }
  const parquetFields = fields.map(({ name, dtype, isText, listDepth }) => {
    const type = dtype === "string" ? (isText ? "text" : "binary") : dtype;
    return { name, type, listDepth, isNullable: true } as const;
  });
  return writeParquet(parquetFields, generateRowGroups());
}

function toRows({ data, rowSplits, missing }: FeatureColumn, rowCount: number): ParquetColumn {
  if (data instanceof Float32Array && data.length === rowCount) return data;
  const rows = [];
  for (let row = 0; row < rowCount; row++) {
    const index = rowSplits ? rowSplits[row] : row;
    if (missing?.[row]) rows.push(null);
    else rows.push(data instanceof StringList ? data.at(index) : data[index]);
  }
  return rows;
}

/** The definition level is 0 for a missing row and 1 for an empty one, and 1 more for each list. */
function toLevels(column: FeatureColumn, rowCount: number): LeveledValues {
  const { data, stride, isFeatureList, rowSplits, stepSplits, missing } = column;
  const capacity = data.length + rowCount + (isFeatureList ? (rowSplits?.[rowCount] ?? 0) : 0);
  const definitionLevels = new Uint8Array(capacity);
  const repetitionLevels = new Uint8Array(capacity);
  let length = 0;
  /** Adds an innermost list, whose first entry has the repetition level `firstLevel`. */
  function addList(
    splits: Uint32Array | undefined,
    index: number,
    depth: number,
    firstLevel: number,
  ) {
    const count = stride * (splits ? splits[index + 1] - splits[index] : 1);
    const end = length + Math.max(count, 1);
    definitionLevels.fill(count > 0 ? depth + 1 : depth, length, end);
    repetitionLevels.fill(depth, length, end)[length] = firstLevel;
    length = end;
  }
  for (let row = 0; row < rowCount; row++) {
    const [firstStep, endStep] = rowSplits ? [rowSplits[row], rowSplits[row + 1]] : [0, 0];
    if (missing?.[row]) length++;
    else if (!isFeatureList) addList(rowSplits, row, 1, 0);
    else if (firstStep === endStep) definitionLevels[length++] = 1;
    else
      for (let step = firstStep; step < endStep; step++)
        addList(stepSplits, step, 2, Number(step > firstStep));
  }
  return {
    values:
      data instanceof StringList
        ? [...data]
        : data instanceof BigInt64Array
          ? (narrowToInt32s(data) ?? data)
          : data,
    definitionLevels: definitionLevels.subarray(0, length),
    repetitionLevels: repetitionLevels.subarray(0, length),
  };
}

/** Returns `undefined` unless every value fits. Unlike bigints, the results need no allocation. */
function narrowToInt32s({ buffer, byteOffset, length }: BigInt64Array): Int32Array | undefined {
  const words = new Int32Array(buffer, byteOffset, 2 * length);
  const result = new Int32Array(length);
  for (let i = 0; i < length; i++) {
    result[i] = words[2 * i];
    if (words[2 * i + 1] !== result[i] >> 31) return undefined;
  }
  return result;
}
