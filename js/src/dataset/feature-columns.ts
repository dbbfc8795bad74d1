// The form of a column that is written, exported or imported. src/dataset/column_view.h is its view.
import { viewArrayBytes } from "../tensor/normalize.js";
import { StringList } from "../tensor/string-list.js";
import type { Address } from "../wasm/bindings.js";
import { getFullCore } from "../wasm/full.js";
import { copyBytesToWasm, copyTextToWasm } from "../wasm/transfer.js";
import type { FeatureType } from "./examples.js";

export type FeatureData = Float32Array | BigInt64Array | StringList;

export interface FeatureColumn {
  readonly name: string;
  /** Without a dtype, the column has no values. */
  readonly dtype: FeatureType | undefined;
  readonly data: FeatureData;
  readonly isFeatureList: boolean;
  /** The number of values for each unit of the innermost splits, or for each row without splits. */
  readonly stride: number;
  /** Splits start at 0. Those of the rows of a feature list count steps. */
  readonly rowSplits?: Uint32Array | undefined;
  readonly stepSplits?: Uint32Array | undefined;
  readonly missing?: Uint8Array | undefined;
}

export interface ColumnBatch {
  readonly rowCount: number;
  readonly columns: readonly FeatureColumn[];
}

/** The dtype of each `FeatureKind`, whose values are the field numbers in Feature. */
export const DTYPE_BY_KIND = [undefined, "string", "float32", "int64"] as const;

/** A slice of this size, and its result, stay in the processor's cache. */
const SLICE_BYTES = 0x4_0000;
/** The approximate size of the tags and lengths around a feature. */
const FEATURE_OVERHEAD_BYTES = 12;

/** Yields consecutive row ranges of `batch` of about `sliceSize` bytes. */
export function* sliceBatch(batch: ColumnBatch, sliceSize = SLICE_BYTES): Generator<ColumnBatch> {
  const { rowCount, columns } = batch;
  let size = 0;
  for (const { name, data } of columns) {
    size += data instanceof StringList ? data.bytes.length + 4 * data.length : data.byteLength;
    size += rowCount * (name.length + FEATURE_OVERHEAD_BYTES);
  }
  // Each column of a slice has a fixed cost too.
  const step = Math.ceil((rowCount * (sliceSize + 0x2000 * columns.length)) / (size + 1));
  for (let start = 0; start < rowCount; start += step) {
    const end = Math.min(start + step, rowCount);
    const slices = columns.map((column) => sliceColumn(column, start, end));
    yield { rowCount: end - start, columns: slices };
  }
}

function sliceColumn(column: FeatureColumn, start: number, end: number): FeatureColumn {
  const { name, dtype, data, isFeatureList, stride } = column;
  const missing = column.missing?.subarray(start, end);
  /** Also moves `start` and `end` to the next level. */
  function sliceSplits(splits: Uint32Array): Uint32Array {
    const slice = splits.subarray(start, end + 1);
    [start, end] = [splits[start], splits[end]];
    return subtractFirst(slice);
  }
  const rowSplits = column.rowSplits && sliceSplits(column.rowSplits);
  const stepSplits = column.stepSplits && sliceSplits(column.stepSplits);
  [start, end] = [start * stride, end * stride];
  let values: FeatureData;
  if (data instanceof StringList) {
    const offsets = sliceSplits(data.offsets);
    values = new StringList(data.bytes.subarray(start, end), offsets);
  } else {
    values = data.subarray(start, end);
  }
  return { name, dtype, data: values, isFeatureList, stride, rowSplits, stepSplits, missing };
}

function subtractFirst(splits: Uint32Array): Uint32Array {
  const first = splits[0];
  if (first === 0) return splits;
  const result = splits.slice();
  for (let i = 0; i < result.length; i++) result[i] -= first;
  return result;
}

/** Returns the address of an array of `ColumnView`. Call it inside `runFullCall`. */
export function copyColumnsToWasm(columns: readonly FeatureColumn[]): Address {
  const copyArray = (array?: ArrayBufferView) =>
    array ? copyBytesToWasm(viewArrayBytes(array)) : 0;
  const core = getFullCore();
  const views = core.createColumnViews(columns.length);
  for (const [index, column] of columns.entries()) {
    const { data } = column;
    const [values, offsets] = data instanceof StringList ? [data.bytes, data.offsets] : [data];
    core.setColumnView(
      views,
      index,
      ...copyTextToWasm(column.name),
      DTYPE_BY_KIND.indexOf(column.dtype),
      column.isFeatureList,
      column.stride,
      copyArray(values),
      copyArray(offsets),
      copyArray(column.rowSplits),
      copyArray(column.stepSplits),
      copyArray(column.missing),
    );
  }
  return views;
}

/** Returns the row that has the value at `valueIndex`. */
export function findRow(
  { stride, rowSplits, stepSplits }: Pick<FeatureColumn, "stride" | "rowSplits" | "stepSplits">,
  valueIndex: number,
): number {
  let index = Math.floor(valueIndex / stride);
  for (const splits of [stepSplits, rowSplits]) {
    if (splits) index = splits.findIndex((split) => split > index) - 1;
  }
  return index;
}
