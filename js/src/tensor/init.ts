// Validates a tensor argument, and infers the dtype and shape that it omits.
import { throwArgumentError } from "../base/arguments.js";
import { checkNotDetached, isNodeBuffer, viewBytes } from "../base/bytes.js";
import { formatSuggestion } from "../wasm/transfer.js";
import { getTypeTag, formatValue, TensorProtoError } from "../base/errors.js";
import { formatByteArrayAmbiguity } from "../marshal/value-errors.js";
import { ARRAY_TYPES, type Dtype, DTYPE_TRAITS, dtypes, getBitsArrayType } from "./dtypes.js";
import { getElementCount } from "./facts.js";
import { flattenNested, MAX_RANK } from "./nested.js";
import { StringList } from "./string-list.js";

export interface CheckedTensor {
  readonly dtype: Dtype;
  readonly shape: unknown;
  readonly values: ArrayLike<unknown>;
  readonly areBits: boolean;
}

const PROPERTIES = ["dtype", "shape", "data", "bits"];

const DTYPE_BY_ARRAY_TYPE: Partial<Record<string, Dtype>> = {
  Float16Array: "float16",
  Float32Array: "float32",
  Float64Array: "float64",
  Int8Array: "int8",
  Int16Array: "int16",
  Int32Array: "int32",
  BigInt64Array: "int64",
  Uint8Array: "uint8",
  Uint8ClampedArray: "uint8",
  Uint16Array: "uint16",
  Uint32Array: "uint32",
  BigUint64Array: "uint64",
};

/** Returns the dtype of a typed array's own elements. */
export function getArrayDtype(values: unknown): Dtype | undefined {
  return ArrayBuffer.isView(values)
    ? DTYPE_BY_ARRAY_TYPE[(values as Uint8Array)[Symbol.toStringTag]]
    : undefined;
}

/** Call it inside `runCall`. */
export function checkTensor(init: unknown): CheckedTensor {
  if (Array.isArray(init)) return checkTensor({ dtype: getDefaultDtype(init), data: init });
  if ((init as object | undefined)?.constructor !== Object && getTypeTag(init) !== "Object")
    throwArgumentError("{ dtype, shape, data }", init);
  for (const key in init as object) {
    if (PROPERTIES.includes(key)) continue;
    const suggestion = formatSuggestion(key, PROPERTIES) || "; it has dtype, shape and data";
    const reason = `a tensor has no property ${formatValue(key)}${suggestion}`;
    throw new TensorProtoError("UNKNOWN_FIELD", reason, { path: formatValue(key).slice(1, -1) });
  }
  const { dtype: dtypeName, shape, data, bits } = init as Record<string, unknown>;
  const areBits = bits !== undefined;
  if (areBits && data !== undefined) throwPropertyError("bits", "pass data or bits, not both");
  const values = requireValueList(areBits ? "bits" : "data", areBits ? bits : data);
  const dtype = dtypeName === undefined && !areBits ? inferDtype(values) : requireDtype(dtypeName);
  const nested = Array.isArray(values) && flattenNested(values, dtype);
  if (nested) {
    const [expected, actual] = [nested.shape, (shape ?? nested.shape) as unknown[]].map((sizes) =>
      Array.from(sizes, (size) => (typeof size === "bigint" ? size : formatValue(size))).join(),
    );
    if (expected !== actual) {
      throwPropertyError("shape", `expected [${expected}], as data has, but got [${actual}]`);
    }
    return { dtype, ...nested, areBits };
  }

  if (dtype === "string" && ArrayBuffer.isView(values)) {
    throwPropertyError(
      "data",
      "expected an array of strings or of bytes; for one string, pass [bytes]",
    );
  }
  const bitsArray = getBitsArrayType(dtype);
  if (areBits && !bitsArray)
    throwPropertyError("bits", `${dtype} takes data; bits are for floats under 32 bits`);
  if (!areBits && bitsArray && getTypeTag(values) === bitsArray.name) {
    throwPropertyError(
      "data",
      `pass the raw bits of ${dtype} as bits, or its values in a Float32Array`,
    );
  }
  if (DTYPE_TRAITS[dtype].bits > 8 && isAmbiguousByteArray(values, shape, dtype)) {
    const reason = formatByteArrayAmbiguity(dtype, (bitsArray ?? ARRAY_TYPES[dtype])?.name ?? "");
    throwPropertyError(
      areBits ? "bits" : "data",
      reason + (bitsArray ? " (encoded values go in bits)" : ""),
    );
  }
  const count = Math.ceil(values.length / DTYPE_TRAITS[dtype].componentCount);
  return { dtype, shape: shape ?? [count], values, areBits };
}

/**
 * Whether `values` is a byte array that could hold the encoding of wider numbers. A Buffer always
 * could. A plain Uint8Array, such as pixels, cannot if `shape` has one number for each byte. Without
 * a shape, it widens to an integer dtype as every other integer array does.
 */
function isAmbiguousByteArray(values: ArrayLike<unknown>, shape: unknown, dtype: Dtype): boolean {
  if (!ArrayBuffer.isView(values) || getArrayDtype(values) !== "uint8") return false;
  if (getTypeTag(values) !== "Uint8Array") return false;
  if (values.length === 0) return false;
  if (isNodeBuffer(values)) return true;
  const { family, bits, componentCount } = DTYPE_TRAITS[dtype];
  if (shape === undefined || shape === null) return family !== "signed" && family !== "unsigned";
  const sizes = Array.from(shape as ArrayLike<unknown>, (size) =>
    typeof size === "number" || typeof size === "bigint" ? Number(size) : NaN,
  );
  return values.length === (getElementCount(sizes) * componentCount * bits) / 8;
}

function requireValueList(path: string, values: unknown): ArrayLike<unknown> {
  if (Array.isArray(values)) return values as unknown[];
  if (ArrayBuffer.isView(values) && "length" in values) {
    if (values.length === 0) checkNotDetached(values as Uint8Array);
    return values as Uint8Array;
  }
  // A StringList that went through structuredClone has lost its class.
  const { bytes, offsets } = (values ?? {}) as Partial<StringList>;
  if (
    bytes &&
    offsets &&
    getTypeTag(bytes) === "Uint8Array" &&
    getTypeTag(offsets) === "Uint32Array"
  ) {
    checkNotDetached(offsets);
    return [...new StringList(bytes, offsets)];
  }
  const suggestion =
    typeof values === "object" || values === undefined ? "" : "; a scalar is [value]";
  throwPropertyError(
    path,
    `expected an array or a typed array, but got ${formatValue(values)}${suggestion}`,
  );
}

/** As in TensorFlow.js, numbers are float32. Strings need no dtype. */
function getDefaultDtype(values: unknown[]): Dtype | undefined {
  const first = getFirstValue(values);
  if (typeof first === "boolean") return "bool";
  if (typeof first === "bigint") return "int64";
  if (typeof first !== "number" && first !== undefined) {
    // Bytes are one string, and another typed array is a row.
    const rowDtype = getArrayDtype(first);
    return rowDtype === "uint8" ? undefined : rowDtype;
  }
  // An identifier must not be rounded.
  const isRounded = (value: unknown) =>
    typeof value === "bigint" ||
    (Number.isSafeInteger(value) && Math.fround(value as number) !== value);
  const rounded = (flattenNested(values, "float32")?.values ?? values).find(isRounded);
  if (rounded === undefined) return "float32";
  throwPropertyError(
    "dtype",
    `float32 may not hold ${formatValue(rounded)} exactly; pass { dtype, data }`,
  );
}

function getFirstValue(values: ArrayLike<unknown>): unknown {
  let first = values[0];
  for (let depth = 0; Array.isArray(first) && depth < MAX_RANK; depth++) first = first[0];
  return first;
}

function inferDtype(values: ArrayLike<unknown>): Dtype {
  const arrayDtype = getArrayDtype(values);
  if (arrayDtype) return arrayDtype;
  const first = getFirstValue(values);
  if (typeof first === "string" || viewBytes(first)) return "string";
  throwPropertyError("dtype", 'a plain array does not imply a dtype; name one, such as "float32"');
}

function requireDtype(name: unknown): Dtype {
  if (dtypes.includes(name as Dtype)) return name as Dtype;
  const suggestion =
    typeof name === "string" ? formatSuggestion(name.replace(/^DT_/, ""), dtypes) : "";
  throwPropertyError(
    "dtype",
    `${formatValue(name)} is not a dtype${suggestion || '; name one such as "float32"'}`,
  );
}

function throwPropertyError(path: string, reason: string): never {
  throw new TensorProtoError("INVALID_VALUE", reason, { path });
}
