// Validates a batch of columns that a caller passes, and converts it to the internal form.
import { throwArgumentError } from "../base/arguments.js";
import { type BytesLike, checkNotDetached } from "../base/bytes.js";
import { addErrorContext } from "../base/error-context.js";
import { formatName, formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { StringList } from "../tensor/string-list.js";
import { convertValues } from "./convert-values.js";
import type { FeatureType } from "./examples.js";
import { type ColumnBatch, type FeatureColumn, findRow } from "./feature-columns.js";

/** Flat values. A typed array, bigints, booleans, strings and bytes each imply a dtype. */
export type ColumnValues = StringList | ArrayLike<number | bigint | boolean | string | BytesLike>;

/** A column as `readBatches` gives it, of which only `data` is required. */
export interface ColumnInit {
  readonly data: ColumnValues;
  readonly dtype?: FeatureType | undefined;
  /** The dimensions after the first give the number of values for each row, or for each split. */
  readonly shape?: readonly number[] | undefined;
  readonly rowSplits?: ArrayLike<number> | undefined;
  readonly innerRowSplits?: ArrayLike<number> | undefined;
  /** Nonzero for each row that omits the feature. */
  readonly missing?: ArrayLike<number | boolean> | undefined;
  /** Whether the column is a feature list, whose `rowSplits` count steps. */
  readonly featureList?: boolean | undefined;
  /** The name of the feature, if that differs from the name of the column. */
  readonly key?: string | undefined;
}

export interface BatchInit {
  /** By default, the number of rows of the first column. */
  readonly rowCount?: number | undefined;
  /** Values alone stand for one value in each row. */
  readonly columns: Readonly<Record<string, ColumnInit | ColumnValues>>;
}

const COLUMN_PROPERTIES = "data dtype shape rowSplits innerRowSplits missing featureList key";

export function resolveBatch(batch: BatchInit): ColumnBatch {
  if (getTypeTag((batch as Partial<BatchInit> | null)?.columns) !== "Object") {
    throwArgumentError("a batch with an object of columns", batch);
  }
  let { rowCount } = batch;
  if (rowCount !== undefined && !(Number.isSafeInteger(rowCount) && rowCount >= 0)) {
    throwArgumentError("a non-negative integer as rowCount", rowCount);
  }
  const keys = new Set<string>();
  const columns = Object.entries(batch.columns).map(([name, init]) => {
    try {
      const isBare = getTypeTag(init) !== "Object" || "offsets" in init;
      const column = resolveColumn(name, (isBare ? { data: init } : init) as ColumnInit);
      const { rowSplits, data, stride, missing } = column;
      const count = rowSplits ? rowSplits.length - 1 : data.length / stride;
      // Rows of no values have no count of their own.
      if (stride > 0 || rowSplits) checkCount("rows", (rowCount ??= count), count);
      if (missing) checkCount("elements of missing", rowCount ?? 0, missing.length);
      const key = `${String(column.isFeatureList)} ${column.name}`;
      if (keys.has(key)) throwArgumentError("distinct feature names", column.name);
      keys.add(key);
      return column;
    } catch (error) {
      throw addErrorContext(`column ${formatName(name)}`, error);
    }
  });
  return { rowCount: rowCount ?? 0, columns };
}

function resolveColumn(columnName: string, init: ColumnInit): FeatureColumn {
  for (const property of Object.keys(init)) {
    if (COLUMN_PROPERTIES.split(" ").includes(property)) continue;
    throwArgumentError(`only the properties ${COLUMN_PROPERTIES.replaceAll(" ", ", ")}`, property);
  }
  const { key: name = columnName, shape = [] } = init;
  if (typeof name !== "string" || !name.isWellFormed()) {
    throwArgumentError("a well-formed string as the name", name);
  }
  if (!Array.isArray(shape) || !shape.every((size) => Number.isSafeInteger(size) && size >= 0)) {
    throwArgumentError("a shape of non-negative integers", shape);
  }
  const values = resolveValues(init.data);
  const stride = (shape as number[]).slice(1).reduce((count, size) => count * size, 1);
  if (shape.length > 0) checkCount("values for its shape", shape[0] * stride, values.length);

  const isFeatureList = init.featureList ?? init.innerRowSplits !== undefined;
  if (isFeatureList ? !init.rowSplits : init.innerRowSplits) {
    const reason = "a feature list needs rowSplits, and only a feature list has innerRowSplits";
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const unitCount = (shape.at(0) as number | undefined) ?? values.length;
  const stepSplits = resolveSplits("innerRowSplits", init.innerRowSplits, unitCount);
  const stepCount = stepSplits ? stepSplits.length - 1 : unitCount;
  const rowSplits = resolveSplits("rowSplits", init.rowSplits, stepCount);
  const layout = { stride, rowSplits, stepSplits };

  const dtype = init.dtype ?? inferDtype(values);
  if (!["float32", "int64", "string", undefined].includes(dtype)) {
    throwArgumentError('the dtype "float32", "int64" or "string"', dtype);
  }
  const rounding = { isDeclared: init.dtype !== undefined, hasRounded: true };
  const data =
    values instanceof StringList && dtype === "string"
      ? values
      : convertValues(values as ArrayLike<unknown>, dtype ?? "int64", rounding, (index, error) =>
          addErrorContext(`row ${findRow(layout, index)}`, error, { hint: undefined }),
        );
  const missing = resolveMissing(init.missing);
  return { name, dtype, data, isFeatureList, ...layout, missing };
}

function resolveValues(data: unknown): StringList | ArrayLike<unknown> {
  if (Array.isArray(data) || ArrayBuffer.isView(data)) return requireArray("data", data);
  // A StringList that came from a worker has lost its class.
  const { bytes, offsets } = (data ?? {}) as Partial<StringList>;
  if (!bytes || !offsets || getTypeTag(bytes) !== "Uint8Array") {
    throwArgumentError("an array, a typed array or a StringList", data);
  }
  return new StringList(bytes, resolveSplits("offsets", offsets, bytes.length) as Uint32Array);
}

function inferDtype(values: StringList | ArrayLike<unknown>): FeatureType | undefined {
  if (values instanceof StringList) return "string";
  if (!Array.isArray(values)) return getTypeTag(values).startsWith("Float") ? "float32" : "int64";
  if (values.length === 0) return undefined;
  const first: unknown = values[0];
  if (typeof first === "bigint" || typeof first === "boolean") return "int64";
  if (typeof first !== "number") return "string";
  const reason = `${first} could be float32 or int64; pass { dtype, data }, or a typed array`;
  throw new TensorProtoError("INVALID_VALUE", reason);
}

function resolveMissing(flags: unknown): Uint8Array | undefined {
  if (flags === undefined) return undefined;
  const list = requireArray("missing", flags);
  return list instanceof Uint8Array ? list : Uint8Array.from(list, (flag) => (flag ? 1 : 0));
}

function requireArray(name: string, value: unknown): ArrayLike<unknown> {
  if (Array.isArray(value)) return value as unknown[];
  if (!ArrayBuffer.isView(value) || !("length" in value))
    throwArgumentError(`an array as ${name}`, value);
  checkNotDetached(value as Uint8Array);
  return value as Uint8Array;
}

function resolveSplits(name: string, splits: ArrayLike<number> | undefined, end: number) {
  if (splits === undefined) return undefined;
  const { length } = requireArray(name, splits);
  if (!length) throwArgumentError(`a non-empty array as ${name}`, splits);
  for (let i = 0, previous = 0; i < length; previous = splits[i++]) {
    const split = splits[i];
    const isValid = Number.isInteger(split) && (i === 0 ? split === 0 : split >= previous);
    if (isValid && (i < length - 1 || split === end)) continue;
    const reason = `${name} must ascend from 0 to ${end}, but ${name}[${i}] is ${formatValue(split)}`;
    throw new TensorProtoError("INVALID_VALUE", reason);
  }
  return getTypeTag(splits) === "Uint32Array" ? (splits as Uint32Array) : Uint32Array.from(splits);
}

function checkCount(subject: string, expected: number, actual: number): void {
  if (expected === actual) return;
  const reason = `expected ${expected} ${subject}, but got ${actual}`;
  const details = { expected: String(expected), actual: String(actual) };
  throw new TensorProtoError("INVALID_VALUE", reason, details);
}
