// Makes columns from the buffers that C++ fills, and concatenates them.
import { allocateOrThrow, TensorProtoError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/options.js";
import { ARRAY_TYPES } from "../constants.js";
import type { NumberDtype } from "../tensor/dtypes.js";
import { StringList } from "../tensor/string-list.js";
import type { ColumnBuffers } from "./parse-group.js";
import type { Column, FeatureSpec } from "./types.js";

export type AnyColumn = Column<NumberDtype | "string">;
type ColumnData = AnyColumn["data"];

const MAX_OFFSET = 0xffff_ffff;

export function createColumn(spec: FeatureSpec, rowCount: number, buffers: ColumnBuffers): Column {
  const { dtype } = spec;
  const [values, stringOffsets = new ArrayBuffer(0), rowSplits, innerRowSplits, missing] = buffers;
  const data =
    dtype === "string"
      ? new StringList(new Uint8Array(values), new Uint32Array(stringOffsets))
      : new ARRAY_TYPES[dtype](values);
  const shape = [rowCount, ...spec.shape.filter((size) => size >= 0)];
  const column = { dtype, shape, data } as Column;
  if (rowSplits) column.rowSplits = new Uint32Array(rowSplits);
  if (innerRowSplits) column.innerRowSplits = new Uint32Array(innerRowSplits);
  shape[0] = (column.innerRowSplits ?? column.rowSplits)?.at(-1) ?? rowCount;
  if (missing) column.missing = new Uint8Array(missing);
  return column;
}

/** Returns the rows of all `parts`, which have one spec. It frees their data. */
export function concatenateColumns(parts: readonly AnyColumn[], limits: Limits): AnyColumn {
  const [first] = parts;
  if (parts.length === 1) return first;
  const size = parts.reduce(
    (sum, { data }) => sum + (data instanceof StringList ? data.bytes : data).byteLength,
    0,
  );
  const { maxTensorBytes } = resolveLimits(limits);
  if (size > maxTensorBytes) {
    const reason = `the batch needs ${size} bytes, over the limit of ${maxTensorBytes}`;
    const details = { expected: String(maxTensorBytes), actual: String(size) };
    throw new TensorProtoError("LIMIT_EXCEEDED", reason, {
      ...details,
      hint: "raiseMaxTensorBytes",
    });
  }
  const column = {
    dtype: first.dtype,
    shape: first.shape.with(
      0,
      parts.reduce((sum, { shape }) => sum + shape[0], 0),
    ),
    data: concatenateData(
      parts.map(({ data }) => data),
      true,
    ),
  } as AnyColumn;
  for (const name of ["rowSplits", "innerRowSplits"] as const) {
    if (first[name]) column[name] = concatenateOffsets(parts.flatMap((part) => part[name] ?? []));
  }
  if (first.rowShapes) column.rowShapes = parts.flatMap((part) => part.rowShapes ?? []);
  if (first.missing)
    column.missing = concatenateArrays(parts.flatMap((part) => part.missing ?? []));
  return column;
}

export function concatenateData(parts: readonly ColumnData[], freesParts = false): ColumnData {
  if (!(parts[0] instanceof StringList))
    return concatenateArrays(parts as Uint8Array[], freesParts);
  const lists = parts as StringList[];
  const offsets = concatenateOffsets(lists.map((list) => list.offsets));
  return new StringList(
    concatenateArrays(
      lists.map((list) => list.bytes),
      freesParts,
    ),
    offsets,
  );
}

/** `parts` may have any one array type. */
function concatenateArrays(parts: readonly Uint8Array[], freesParts = false): Uint8Array {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const result = allocateOrThrow(() => new (parts[0].constructor as Uint8ArrayConstructor)(length));
  let position = 0;
  for (const part of parts) {
    result.set(part, position);
    position += part.length;
    // Waiting for the garbage collector would double the memory of a large batch.
    if (freesParts) (part.buffer as ArrayBuffer).transfer(0);
  }
  return result;
}

function concatenateOffsets(parts: readonly Uint32Array[]): Uint32Array {
  const result = new Uint32Array(parts.reduce((sum, part) => sum + part.length - 1, 1));
  let position = 0;
  for (const part of parts) {
    const base = result[position];
    const end = base + part[part.length - 1];
    if (end > MAX_OFFSET) {
      const reason = `a column has at least ${end} values or bytes; expected at most ${MAX_OFFSET}`;
      throw new TensorProtoError("LIMIT_EXCEEDED", reason);
    }
    for (let i = 1; i < part.length; i++) result[++position] = base + part[i];
  }
  return result;
}
