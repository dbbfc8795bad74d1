// Validates a caller's tensor for export. A TensorProto holds at most 2 GiB by default, and an
// exported tensor has no size limit, so a large array is converted one segment at a time.
import { addErrorContext } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { DTYPE_TRAITS, getBitsArrayType, type NumberDtype } from "../tensor/dtypes.js";
import { toTensorProto } from "../tensor/encode.js";
import { getComponentCount, getElementCount } from "../tensor/facts.js";
import { getArrayDtype } from "../tensor/init.js";
import {
  isNumberDtype,
  isNumberTensor,
  normalizeTensor,
  type NumberTensor,
  viewArrayBytes,
} from "../tensor/normalize.js";
import type { Tensor, TensorInit } from "../tensor/types.js";
import type { Chunk } from "./chunks.js";

/** The number of array entries in a segment. It is even, so no complex element is split. */
const SEGMENT_LENGTH = 0x100_0000;
/** NumPy's limit. A higher rank is left to the validation in C++. */
const MAX_IN_PLACE_RANK = 64;

export interface PreparedNumbers {
  readonly dtype: NumberDtype;
  readonly shape: number[];
  /** Yields the values in row-major order: small floats as raw bits, or else as float32. */
  readonly encodeValues: (keepsBits: boolean) => Iterable<Chunk>;
}

export type PreparedTensor = PreparedNumbers | Exclude<Tensor, NumberTensor>;

/** The segments from `encodeValues` may be views of the array in `init`. */
export function prepareTensor(init: TensorInit, limits: Limits | undefined): PreparedTensor {
  return prepareInPlace(init, limits) ?? prepareConverted(init, limits);
}

function prepareConverted(init: TensorInit, limits: Limits | undefined): PreparedTensor {
  const { data, bits } = (init as { data?: unknown; bits?: unknown } | null | undefined) ?? {};
  const array = (bits ?? data) as Uint8Array;
  if (ArrayBuffer.isView(array) && array.length > SEGMENT_LENGTH) {
    return prepareSegments(init, bits === undefined ? "data" : "bits", array, limits);
  }
  const tensor = normalizeTensor(init, liftDefaultLimits(limits));
  if (!isNumberTensor(tensor)) return tensor;
  const encodeValues = (keepsBits: boolean) => [
    viewArrayBytes(keepsBits ? toTensorProto(init, limits).tensorContent : tensor.data),
  ];
  return { dtype: tensor.dtype, shape: tensor.shape, encodeValues };
}

/** The default size limits protect against expansion, so they do not apply to existing values. */
export function liftDefaultLimits(limits: Limits | undefined): Limits {
  return {
    ...limits,
    maxMessageBytes: limits?.maxMessageBytes ?? Infinity,
    maxTensorBytes: limits?.maxTensorBytes ?? Infinity,
  };
}

/** Returns `undefined` unless `init` is valid, and its typed array has the stored form of its dtype. */
export function prepareInPlace(
  init: TensorInit,
  limits: Limits | undefined,
): PreparedNumbers | undefined {
  if ((init as unknown as object | null | undefined)?.constructor !== Object) return undefined;
  for (const key in init) {
    if (key !== "dtype" && key !== "shape" && key !== "data" && key !== "bits") return undefined;
  }
  const { data, bits } = init as { data?: unknown; bits?: unknown };
  const array = (bits ?? data) as Uint8Array;
  const arrayDtype = getArrayDtype(array);
  const dtype = init.dtype ?? arrayDtype;
  const areBits = bits !== undefined;
  const hasStoredForm = areBits
    ? data === undefined && isNumberDtype(dtype) && array.constructor === getBitsArrayType(dtype)
    : dtype === arrayDtype && dtype !== "float16";
  if (!arrayDtype || !hasStoredForm || array.length === 0) return undefined;
  if (DTYPE_TRAITS[dtype as NumberDtype].bits !== 8 * array.BYTES_PER_ELEMENT) return undefined;
  const shape = init.shape ?? [array.length];
  if (!Array.isArray(shape) || shape.length > MAX_IN_PLACE_RANK) return undefined;
  let elementCount = 1;
  for (const size of shape as number[])
    elementCount *= Number.isInteger(size) && size > 0 ? size : 0;
  if (elementCount !== array.length) return undefined;
  return {
    dtype: dtype as NumberDtype,
    shape: shape.slice() as number[],
    encodeValues: (keepsBits) =>
      areBits && !keepsBits
        ? (prepareConverted(init, limits) as PreparedNumbers).encodeValues(false)
        : [viewArrayBytes(array)],
  };
}

function prepareSegments(
  init: TensorInit,
  key: "data" | "bits",
  array: Uint8Array,
  limits: Limits | undefined,
): PreparedNumbers {
  const componentCount = init.dtype ? getComponentCount(init.dtype) : 1;
  // Normalizing the first element validates the properties of `init`, and infers its dtype.
  const sample = { ...init, shape: init.shape && [1], [key]: array.subarray(0, componentCount) };
  const { dtype } = normalizeTensor(sample, limits) as NumberTensor;
  const elementCount = array.length / componentCount;
  const shape = Array.from(init.shape ?? [elementCount], Number);
  const isValid = shape.every((size) => Number.isSafeInteger(size) && size >= 0);
  if (!isValid || getElementCount(shape) !== elementCount) {
    const reason = `shape [${shape.join()}] does not match the ${array.length} entries of ${key}`;
    throw new TensorProtoError("INVALID_TENSOR", reason, { path: "shape" });
  }

  function* encodeValues(keepsBits: boolean): Generator<Chunk> {
    for (let start = 0; start < array.length; start += SEGMENT_LENGTH) {
      const entries = array.subarray(start, start + SEGMENT_LENGTH);
      // With a dtype and a shape, an array that needs no conversion is not copied.
      const segmentShape = [entries.length / componentCount];
      const segment = { ...init, dtype, shape: segmentShape, [key]: entries } as TensorInit;
      let values;
      try {
        values = keepsBits
          ? toTensorProto(segment, limits).tensorContent
          : (normalizeTensor(segment, limits) as NumberTensor).data;
      } catch (error) {
        throw addErrorContext(`segment that starts at ${key}[${start}]`, error);
      }
      yield viewArrayBytes(values);
    }
  }
  return { dtype, shape, encodeValues };
}
