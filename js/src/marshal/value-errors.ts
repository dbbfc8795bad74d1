import type { ErrorCode } from "../constants.js";
import { copyError } from "../base/error-context.js";
import { formatValue, TensorProtoError } from "../base/errors.js";

/** Throws for a caller's value. `prependErrorPath` adds its path as the stack unwinds. */
export function throwValueError(reason: string, code: ErrorCode = "INVALID_VALUE"): never {
  throw new TensorProtoError(code, reason);
}

export function throwTypeMismatchError(expected: string, value: unknown): never {
  const actual = formatValue(value);
  const reason = `expected ${expected}, but got ${actual}`;
  throw new TensorProtoError("INVALID_VALUE", reason, { expected, actual });
}

/** Returns the reason for rejecting a byte array where numbers wider than a byte are expected. */
export function formatByteArrayAmbiguity(type: string, arrayName: string): string {
  return (
    `a byte array is ambiguous for ${type}; pass new ${arrayName}(new Uint8Array(bytes).buffer) ` +
    "for encoded values, or Array.from(bytes) for one value per byte"
  );
}

/** Returns `error` with a property or an `[index]` prepended to its path. A getter's own error is kept. */
export function prependErrorPath(step: string, error: unknown): unknown {
  if (!(error instanceof TensorProtoError) || error.line !== undefined || "offset" in error) {
    return error;
  }
  const { path = "" } = error;
  return copyError(error, {
    path: path === "" || path.startsWith("[") ? step + path : `${step}.${path}`,
  });
}

/** Whether a call that threw `error` may be repeated without generated code, to find its path. */
export function isRetryableError(error: unknown): boolean {
  return error instanceof TensorProtoError && error.code !== "OUT_OF_MEMORY";
}
