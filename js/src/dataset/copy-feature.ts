// Builds a Feature from common, valid values without a call to WebAssembly. For any other input,
// these functions return `undefined`, and examples.ts converts it or reports the error.
import { encodeText } from "../base/utf8.js";
import type { Feature } from "../generated/messages.js";

/** A longer array takes the general path, which checks limits and reports a failed allocation. */
const MAX_LENGTH = 0x1_0000;
/** V8 allocates a typed array up to this size without a buffer, which TextEncoder never does. */
const MAX_INLINE_BYTES = 64;

/** `type` is the feature's declared type, if it has one. */
export function tryCopyFeature(values: unknown, type: string | undefined): Feature | undefined {
  if (values instanceof Float32Array) {
    const isValid = (type ?? "float32") === "float32" && isShortArray(values);
    return isValid ? { floatList: { value: new Float32Array(values) } } : undefined;
  }
  if (values instanceof BigInt64Array) {
    const isValid = (type ?? "int64") === "int64" && isShortArray(values);
    return isValid ? { int64List: { value: new BigInt64Array(values) } } : undefined;
  }
  if (values instanceof Uint8Array && (type ?? "string") !== "string") return undefined;
  const list: unknown[] = Array.isArray(values) ? values : [values];
  if (!isShortArray(list)) return undefined;
  if (type === "float32") return copyFloats(list);
  const isInteger = type
    ? type === "int64"
    : typeof list[0] === "bigint" || typeof list[0] === "boolean";
  return isInteger ? copyIntegers(list, type !== undefined) : copyStrings(list);
}

/** A detached array has length 0. A proxy of a typed array passes `instanceof`, but has no length. */
function isShortArray(list: ArrayLike<unknown>): boolean {
  if (!Array.isArray(list) && !ArrayBuffer.isView(list)) return false;
  return list.length > 0 && list.length <= MAX_LENGTH;
}

function copyFloats(list: unknown[]): Feature | undefined {
  const value = new Float32Array(list.length);
  for (let i = 0; i < value.length; i++) {
    const element = list[i];
    if (typeof element !== "number" || !Number.isFinite(Math.fround(element))) return undefined;
    value[i] = element;
  }
  return { floatList: { value } };
}

function copyIntegers(list: unknown[], acceptsNumbers: boolean): Feature | undefined {
  const value = new BigInt64Array(list.length);
  for (let i = 0; i < value.length; i++) {
    const element = list[i];
    if (typeof element === "bigint" && BigInt.asIntN(64, element) === element) value[i] = element;
    else if (typeof element === "boolean" || (acceptsNumbers && Number.isSafeInteger(element))) {
      value[i] = BigInt(element as number | boolean);
    } else return undefined;
  }
  return { int64List: { value } };
}

function copyStrings(list: unknown[]): Feature | undefined {
  const value = new Array<Uint8Array>(list.length);
  for (let i = 0; i < value.length; i++) {
    const element = list[i];
    if (typeof element === "string" && element.isWellFormed()) value[i] = encodeString(element);
    else if (element instanceof Uint8Array && isShortArray(element))
      value[i] = new Uint8Array(element);
    else return undefined;
  }
  return { bytesList: { value } };
}

function encodeString(text: string): Uint8Array {
  if (text.length > MAX_INLINE_BYTES) return encodeText(text);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= 0x80) return encodeText(text);
    bytes[i] = code;
  }
  return bytes;
}
