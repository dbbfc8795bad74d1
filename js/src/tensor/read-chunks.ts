// The numbers of a tensor as flat chunks, so that a consumer needs no memory for all of them.
import { throwArgumentError } from "../base/arguments.js";
import { TensorProtoError } from "../base/errors.js";
import { ARRAY_TYPES, type Dtype, getBitsArrayType, type NumberDtype } from "./dtypes.js";
import type { ReadChunksOptions, TensorEntry } from "./entry.js";
import { getComponentCount } from "./facts.js";
import { isNumberDtype } from "./normalize.js";
import type { BitsTensor, Tensor } from "./types.js";

const CHUNK_ELEMENTS = 0x10_0000;

type ArrayType = new (buffer: ArrayBufferLike, offset: number, length: number) => ArrayBufferView;

/** Yields what `entry.readChunks` does. An entry without that method is read completely first. */
export async function* readNumberChunks(
  entry: TensorEntry,
  options: ReadChunksOptions,
): AsyncGenerator<Tensor | BitsTensor> {
  if (typeof (entry as Partial<TensorEntry> | null | undefined)?.read !== "function") {
    throwArgumentError("an entry of tensors()", entry);
  }
  // An entry without a dtype reports its own error when it is read.
  if (entry.dtype !== undefined) requireNumberDtype(entry.dtype);
  yield* entry.readChunks?.(options) ?? splitNumbers(await entry.read(options));
}

export function requireNumberDtype(dtype: Dtype | undefined): NumberDtype {
  if (isNumberDtype(dtype)) return dtype;
  const reason = `expected a tensor of numbers, but its dtype is ${dtype ?? "invalid"}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason, { actual: dtype });
}

/** Yields flat views of a tensor of numbers. */
export function* splitNumbers(tensor: Tensor | BitsTensor): Generator<Tensor | BitsTensor> {
  const { dtype } = tensor;
  const array = getNumberArray(tensor);
  const componentCount = getComponentCount(dtype);
  for (let start = 0; start < array.length; start += CHUNK_ELEMENTS * componentCount) {
    const view = array.subarray(start, start + CHUNK_ELEMENTS * componentCount);
    const shape = [view.length / componentCount];
    yield { dtype, shape, ["bits" in tensor ? "bits" : "data"]: view } as Tensor | BitsTensor;
  }
}

/** Returns the typed array of a tensor of numbers, whatever its element type. */
export function getNumberArray(tensor: Tensor | BitsTensor): Uint8Array {
  return ("bits" in tensor ? tensor.bits : tensor.data) as Uint8Array;
}

/** Returns the size of one decoded element. Small floats are float32, unless `keepsBits`. */
export function getElementSize(dtype: NumberDtype, keepsBits: boolean): number {
  const arrayType = (keepsBits ? getBitsArrayType(dtype) : undefined) ?? ARRAY_TYPES[dtype];
  return arrayType.BYTES_PER_ELEMENT * getComponentCount(dtype);
}

/** Returns the tensor whose decoded elements are `bytes`, which must be aligned. */
export function viewNumbers(
  dtype: NumberDtype,
  shape: number[],
  bytes: Uint8Array,
  keepsBits: boolean,
): Tensor | BitsTensor {
  const bitsArrayType = keepsBits ? getBitsArrayType(dtype) : undefined;
  const arrayType = bitsArrayType ?? ARRAY_TYPES[dtype];
  const length = bytes.length / arrayType.BYTES_PER_ELEMENT;
  const array = new (arrayType as ArrayType)(bytes.buffer, bytes.byteOffset, length);
  return (bitsArrayType ? { dtype, shape, bits: array } : { dtype, shape, data: array }) as
    Tensor | BitsTensor;
}
