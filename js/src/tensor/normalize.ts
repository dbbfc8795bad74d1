// Functions on decoded tensors that the exporters share.
import { getTypeTag, formatValue, TensorProtoError } from "../base/errors.js";
import { getElementCount, getComponentCount } from "./facts.js";
import type { Limits } from "../base/options.js";
import { decodeTensor } from "./decode.js";
import { ARRAY_TYPES, type Dtype, DTYPE_TRAITS, dtypes, type NumberDtype } from "./dtypes.js";
import { encodeTensor, toTensorProto } from "./encode.js";
import { StringList } from "./string-list.js";
import type { Tensor, TensorInit } from "./types.js";

export { getElementCount, getComponentCount };

export type NumberTensor = Tensor<NumberDtype>;

export function isNumberDtype(dtype: unknown): dtype is NumberDtype {
  return dtypes.includes(dtype as Dtype) && ARRAY_TYPES[dtype as Dtype] !== undefined;
}

export function isNumberTensor(tensor: Tensor): tensor is NumberTensor {
  return isNumberDtype(tensor.dtype);
}

/** Throws unless `tensor` is a numeric tensor in the form that `decodeTensor` returns. */
export function requireNumberTensor(tensor: unknown): asserts tensor is NumberTensor {
  const { dtype, data } = (tensor ?? {}) as Partial<Tensor>;
  if (isNumberDtype(dtype) && getTypeTag(data) === ARRAY_TYPES[dtype].name) return;
  const actual =
    dtype === undefined ? formatValue(tensor) : `${formatValue(dtype)} in ${formatValue(data)}`;
  const reason = `expected a decoded tensor of numbers, but got ${actual}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason);
}

/** Returns the dtype's number in `DataType`. */
export function getDtypeNumber(dtype: Dtype): number {
  return dtypes.indexOf(dtype) + 1;
}

/** Converts `tensor` to the form that `decodeTensor` returns, by the rules of `encodeTensor`. */
export function normalizeTensor(tensor: TensorInit, limits?: Limits): Tensor {
  if (isNormalized(tensor)) return tensor;
  // For strings, bytes are faster than a TensorProto with an array for each element.
  const isString = (tensor as TensorInit | undefined)?.dtype === "string";
  const proto = (isString ? encodeTensor : toTensorProto)(tensor, limits);
  return decodeTensor(proto, { ...limits, copy: false, bits: false });
}

/** Whether `tensor` is in decoded form and its array can hold only valid elements, so needs no copy. */
function isNormalized(tensor: unknown): tensor is Tensor {
  const { dtype, shape, data, ...otherProperties } = (tensor ?? {}) as Tensor;
  const hasValidElements = isNumberDtype(dtype)
    ? DTYPE_TRAITS[dtype].bits === 8 * ARRAY_TYPES[dtype].BYTES_PER_ELEMENT &&
      getTypeTag(data) === ARRAY_TYPES[dtype].name
    : dtype === "string" && data instanceof StringList && hasValidOffsets(data);
  return (
    hasValidElements &&
    Object.keys(otherProperties).length === 0 &&
    hasValidShape(shape, data.length / getComponentCount(dtype))
  );
}

/** Whether `shape` is an array of sizes whose product is `elementCount`. */
export function hasValidShape(shape: unknown, elementCount: number): shape is number[] {
  return (
    Array.isArray(shape) &&
    shape.every((size) => Number.isSafeInteger(size) && size >= 0) &&
    getElementCount(shape as number[]) === elementCount
  );
}

function hasValidOffsets({ bytes, offsets, length }: StringList): boolean {
  if (!(bytes instanceof Uint8Array && offsets instanceof Uint32Array)) return false;
  for (let index = 0; index < length; index++)
    if (offsets[index] > offsets[index + 1]) return false;
  return offsets[0] === 0 && offsets[length] === bytes.length;
}

/** Returns a view of a typed array's bytes. */
export function viewArrayBytes({ buffer, byteOffset, byteLength }: ArrayBufferView) {
  return new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
}
