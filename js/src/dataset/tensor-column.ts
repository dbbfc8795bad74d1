// Reads a string column of serialized TensorProtos as one tensor.
import { copyError } from "../base/error-context.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/options.js";
import { decodeTensor } from "../tensor/decode.js";
import { getElementCount } from "../tensor/facts.js";
import { StringList } from "../tensor/string-list.js";
import type { Tensor } from "../tensor/types.js";
import { type AnyColumn, concatenateData } from "./column.js";
import { addRecordContext } from "./record-chunks.js";
import type { RecordGroup } from "./record-groups.js";
import type { Column, TensorFeatureSpec } from "./types.js";

export function decodeTensorColumn(
  stored: Column,
  spec: TensorFeatureSpec,
  key: string,
  group: RecordGroup,
  limits: Limits,
): AnyColumn {
  // A few bytes can fill a large tensor, so the limit applies to the sum.
  let { maxTensorBytes } = resolveLimits(limits);
  const tensors = mapTensorRows(stored, key, group, (bytes) => {
    const tensor = decodeTensor(bytes, { ...limits, maxTensorBytes, copy: false });
    checkTensor(tensor, spec);
    const { data } = tensor as AnyColumn;
    maxTensorBytes -= (data instanceof StringList ? data.bytes : data).byteLength;
    return tensor as AnyColumn;
  });
  const data = concatenateData(tensors.map((tensor) => tensor.data));
  const column = { dtype: spec.dtype, shape: [tensors.length, ...spec.shape], data } as AnyColumn;
  if (spec.shape.includes(-1)) {
    const isFlat = spec.shape.lastIndexOf(-1) > 0;
    const rowSplits = new Uint32Array(tensors.length + 1);
    tensors.forEach(({ shape }, index) => {
      rowSplits[index + 1] = rowSplits[index] + (isFlat ? getElementCount(shape) : shape[0]);
    });
    column.shape = [rowSplits[tensors.length], ...(isFlat ? [] : spec.shape.slice(1))];
    column.rowSplits = rowSplits;
    if (isFlat) column.rowShapes = tensors.map(({ shape }) => shape);
  }
  if (stored.missing) column.missing = stored.missing;
  return column;
}

/** Maps the serialized tensor of each row, and adds its feature and record to an error. */
export function mapTensorRows<T>(
  stored: Column,
  key: string,
  group: RecordGroup,
  convert: (bytes: Uint8Array) => T,
): T[] {
  return Array.from(stored.data as StringList, (bytes, index) => {
    try {
      return convert(bytes);
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      const path = `feature[${formatValue(key)}]`;
      throw addRecordContext(copyError(error, { path }), group.chunks, index);
    }
  });
}

export function formatTensorType({ dtype, shape }: { dtype: string; shape: number[] }): string {
  return `${dtype}[${shape.join(", ")}]`;
}

function checkTensor({ dtype, shape }: Tensor, spec: TensorFeatureSpec): void {
  const hasShape =
    shape.length === spec.shape.length &&
    spec.shape.every((size, index) => size === -1 || size === shape[index]);
  if (dtype === spec.dtype && hasShape) return;
  const [expected, actual] = [spec, { dtype, shape }].map(formatTensorType);
  const code = dtype === spec.dtype ? "INVALID_VALUE" : "WRONG_TYPE";
  const reason = `expected a tensor of ${expected}, but got ${actual}`;
  throw new TensorProtoError(code, reason, { expected, actual });
}
