// Converts values of any numeric or string type to the three types of a feature.
import { viewBytes } from "../base/bytes.js";
import { allocateOrThrow, formatValue, getTypeTag, TensorProtoError } from "../base/errors.js";
import { encodeText } from "../base/utf8.js";
import { viewArrayBytes } from "../tensor/normalize.js";
import { StringList } from "../tensor/string-list.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { refreshViews, U8, viewHeap } from "../wasm/heap.js";
import { copyBytesToWasm, takeError } from "../wasm/transfer.js";
import type { FeatureType } from "./examples.js";
import type { FeatureData } from "./feature-columns.js";

/** The members of `FloatNarrower`, in src/dataset/narrow_float.h. */
export interface RoundingState {
  readonly isDeclared: boolean;
  hasRounded: boolean;
}

/** Adds the location of the value at `index` to `error`. */
export type ErrorLocator = (index: number, error: TensorProtoError) => unknown;

/** The number of doubles that one call narrows. */
const NARROWING_BATCH_SIZE = 0x1_0000;

export function convertValues(
  values: ArrayLike<unknown>,
  dtype: FeatureType,
  rounding: RoundingState,
  locateError: ErrorLocator,
): FeatureData {
  function throwValueError(index: number): never {
    const value = values[index];
    const actual = typeof value === "bigint" ? String(value) : formatValue(value);
    const reason = `${dtype} cannot hold ${viewBytes(value) ? "a string" : actual}`;
    const details = { expected: dtype, actual };
    throw locateError(index, new TensorProtoError("INVALID_VALUE", reason, details));
  }
  if (dtype === "int64") return toInt64s(values, throwValueError);
  if (dtype === "string") return toStringList(values, throwValueError);
  if (getTypeTag(values) === "Float32Array") return values as Float32Array;
  return narrowDoubles(toDoubles(values, throwValueError), rounding, locateError);
}

type Rejecter = (index: number) => never;

function toInt64s(values: ArrayLike<unknown>, rejectValue: Rejecter): BigInt64Array {
  if (getTypeTag(values) === "BigInt64Array") return values as BigInt64Array;
  const result = allocateOrThrow(() => new BigInt64Array(values.length));
  const words = new Int32Array(result.buffer);
  for (let i = 0; i < result.length; i++) {
    const value = values[i];
    if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) !== value) rejectValue(i);
      result[i] = value;
    } else {
      const number = (typeof value === "boolean" ? Number(value) : value) as number;
      if (!Number.isSafeInteger(number)) rejectValue(i);
      words[2 * i] = number;
      words[2 * i + 1] = Math.floor(number / 0x1_0000_0000);
    }
  }
  return result;
}

function toDoubles(values: ArrayLike<unknown>, rejectValue: Rejecter): Float64Array {
  if (getTypeTag(values) === "Float64Array") return values as Float64Array;
  const result = allocateOrThrow(() => new Float64Array(values.length));
  for (let i = 0; i < result.length; i++) {
    const value = values[i];
    if (typeof value === "number") result[i] = value;
    else if (typeof value === "bigint" || typeof value === "boolean") result[i] = Number(value);
    else rejectValue(i);
  }
  return result;
}

function narrowDoubles(
  doubles: Float64Array,
  rounding: RoundingState,
  locateError: ErrorLocator,
): Float32Array {
  const result = allocateOrThrow(() => new Float32Array(doubles.length));
  for (let start = 0; start < doubles.length; start += NARROWING_BATCH_SIZE) {
    const slice = doubles.subarray(start, start + NARROWING_BATCH_SIZE);
    runFullCall(undefined, () => {
      const flag = copyBytesToWasm(Uint8Array.of(Number(rounding.hasRounded)));
      const address = copyBytesToWasm(viewArrayBytes(slice));
      const count = getFullCore().narrowDoubles(address, slice.length, rounding.isDeclared, flag);
      refreshViews();
      if (count < slice.length) throw locateError(start + count, takeError());
      rounding.hasRounded = U8[flag] !== 0;
      viewArrayBytes(result).set(viewHeap(address, 4 * count), 4 * start);
    });
  }
  return result;
}

function toStringList(values: ArrayLike<unknown>, rejectValue: Rejecter): StringList {
  const offsets = new Uint32Array(values.length + 1);
  const elements = new Array<string | Uint8Array>(values.length);
  let isText = true;
  let size = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value === "string") {
      elements[i] = value.isWellFormed() ? value : rejectValue(i);
    } else {
      elements[i] = viewBytes(value) ?? rejectValue(i);
      isText = false;
    }
    offsets[i + 1] = size += elements[i].length;
  }
  // One call encodes all elements. The offsets are right if they are ASCII.
  const asciiBytes = isText ? encodeText(allocateOrThrow(() => elements.join(""))) : undefined;
  if (asciiBytes?.length === size) return new StringList(asciiBytes, offsets);

  const arrays = elements.map((value) => (typeof value === "string" ? encodeText(value) : value));
  size = arrays.reduce((sum, array) => sum + array.length, 0);
  if (size > 0xffff_ffff) {
    const reason = `the strings of one column of a batch have ${size} bytes; expected under 4 GiB`;
    throw new TensorProtoError("LIMIT_EXCEEDED", reason);
  }
  const bytes = allocateOrThrow(() => new Uint8Array(size));
  for (let i = 0; i < arrays.length; i++) {
    bytes.set(arrays[i], offsets[i]);
    offsets[i + 1] = offsets[i] + arrays[i].length;
  }
  return new StringList(bytes, offsets);
}
