// Each function returns a caller's value if a field of its type can hold it, or else throws.
import { formatValue } from "../base/errors.js";
import type { FieldType } from "../schema/field.js";
import { throwValueError, throwTypeMismatchError } from "./value-errors.js";

export function requireBool(value: unknown): boolean {
  return typeof value === "boolean" ? value : throwTypeMismatchError("true or false", value);
}

export function requireInt32(value: unknown, type: FieldType = "int32"): number {
  if (typeof value !== "number" || (value | 0) !== value) throwIntegerError(type, value);
  return value | 0;
}

export function requireUint32(value: unknown, type: FieldType = "uint32"): number {
  if (typeof value !== "number" || value >>> 0 !== value) throwIntegerError(type, value);
  return value >>> 0;
}

export function requireInt64(value: unknown, type: FieldType = "int64"): bigint | number {
  if (typeof value !== "bigint") return requireSafeInteger(value);
  return BigInt.asIntN(64, value) === value ? value : throwRangeError(type, value);
}

export function requireUint64(value: unknown, type: FieldType = "uint64"): bigint | number {
  const isInRange =
    typeof value === "bigint"
      ? BigInt.asUintN(64, value) === value
      : requireSafeInteger(value) >= 0;
  return isInRange ? (value as bigint | number) : throwRangeError(type, value);
}

export function requireDouble(value: unknown): number {
  return typeof value === "number" ? value : throwTypeMismatchError("a number", value);
}

export function requireFloat(value: unknown): number {
  const rounded = Math.fround(requireDouble(value));
  return Number.isFinite(rounded) || !Number.isFinite(value)
    ? rounded
    : throwRangeError("float", value);
}

export function requireString(value: unknown): string {
  if (typeof value !== "string") throwTypeMismatchError("a string", value);
  const reason = "the string has an unpaired surrogate, which UTF-8 cannot encode";
  return value.isWellFormed() ? value : throwValueError(reason, "INVALID_UTF8");
}

/** Returns the number of a value of an open enum. An undeclared name gives none, which is an error. */
export function requireEnum(value: unknown, numbers: Readonly<Record<string, unknown>>): number {
  return requireInt32(typeof value === "string" ? numbers[value] : value);
}

export function requireArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : throwTypeMismatchError("an array", value);
}

function requireSafeInteger(value: unknown): number {
  if (Number.isSafeInteger(value)) return value as number;
  if (!Number.isInteger(value)) throwTypeMismatchError("a bigint or an integer", value);
  throwValueError(`${formatValue(value)} is too large for a number to hold exactly; pass a bigint`);
}

function throwIntegerError(type: FieldType, value: unknown): never {
  if (!Number.isInteger(value)) throwTypeMismatchError("an integer", value);
  throwRangeError(type, value);
}

function throwRangeError(type: FieldType, value: unknown): never {
  throwValueError(`${formatValue(value)} is out of range for ${type}`);
}
