// Runtime checks of arguments, for callers that TypeScript has not checked.
import { formatValue, TensorProtoError } from "./errors.js";

export type AnyIterable<T> = Iterable<T> | AsyncIterable<T>;

export function throwArgumentError(expected: string, value: unknown): never {
  const actual = formatValue(value);
  const reason = `expected ${expected}, but got ${actual}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason, { expected, actual });
}

/** Throws for an option's value. `rule` is a requirement such as "name must be a string". */
export function throwOptionError(rule: string, value: unknown): never {
  throw new TensorProtoError("INVALID_ARGUMENT", `${rule}, but is ${formatValue(value)}`);
}

export function requireString(value: unknown, expected: string): string {
  return typeof value === "string" ? value : throwArgumentError(expected, value);
}

/** Typed arrays are excluded, since no function takes one as a list of items. */
export function isIterable(value: unknown): value is AnyIterable<unknown> {
  if (typeof value !== "object" || value === null || "BYTES_PER_ELEMENT" in value) return false;
  return Symbol.iterator in value || Symbol.asyncIterator in value;
}

export function requireIterable<T extends object>(value: T, expected: string): T {
  return isIterable(value) ? value : throwArgumentError(expected, value);
}

/**
 * Runs `operation`, which traverses data in the form that this library returns. Validating that first
 * would double the cost, so a TypeError from the traversal is reported as an invalid argument.
 */
export function runWithShapeCheck<T>(expected: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause;
    const reason = `expected ${expected}, but one of its properties is missing or has the wrong type`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason, {}, { cause });
  }
}
