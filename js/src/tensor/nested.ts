// Nested arrays as the values of a tensor.
import { formatValue, TensorProtoError } from "../base/errors.js";
import type { Dtype } from "./dtypes.js";
import { getComponentCount } from "./facts.js";

export const MAX_RANK = 254;

/**
 * Flattens `data` in row-major order, if it is nested. A typed array is a dimension, except in a
 * tensor of strings, where it is one element. A complex element is a pair, [real, imaginary].
 */
export function flattenNested(
  data: ArrayLike<unknown>,
  dtype: Dtype,
): { shape: number[]; values: unknown[] } | undefined {
  const isList = (value: unknown): value is ArrayLike<unknown> =>
    Array.isArray(value) || (dtype !== "string" && ArrayBuffer.isView(value) && "length" in value);
  const shape: number[] = [];
  for (let list: unknown = data; isList(list) && shape.length <= MAX_RANK; list = list[0]) {
    shape.push(list.length);
  }
  if (shape.length < 2) return undefined;
  const values: unknown[] = [];
  const appendList = (list: unknown, depth: number, path: string) => {
    if (!isList(list) || list.length !== shape[depth]) {
      const actual = isList(list) ? list.length : formatValue(list);
      const reason = `expected ${shape[depth]} items, but got ${actual}`;
      throw new TensorProtoError("INVALID_VALUE", reason, { path });
    }
    for (let i = 0; i < list.length; i++) {
      if (depth + 1 < shape.length) appendList(list[i], depth + 1, `${path}[${i}]`);
      else values.push(list[i]);
    }
  };
  const isComplex = getComponentCount(dtype) === 2;
  if (isComplex) shape[shape.length - 1] = 2;
  appendList(data, 0, "data");
  if (isComplex) shape.pop();
  return { shape, values };
}
