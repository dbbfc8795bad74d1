// Copies of an error with more context. Errors are immutable, since `message` derives from the rest.
import type { ErrorCode } from "../constants.js";
import { type ErrorDetails, TensorProtoError } from "./errors.js";

/** A property that is `undefined` here is removed from the copy. */
export type ErrorChanges = ErrorDetails & { readonly code?: ErrorCode; readonly reason?: string };

/** Returns a copy of `error` with `changes` applied. */
export function copyError(error: TensorProtoError, changes: ErrorChanges): TensorProtoError {
  const { code, reason, ...details } = Object.assign({}, error, changes);
  const entries = Object.entries<unknown>(details).filter(([, value]) => value !== undefined);
  const options = error.cause === undefined ? undefined : { cause: error.cause };
  return new TensorProtoError(code, reason, Object.fromEntries(entries), options);
}

/** Prefixes the reason of a TensorProtoError with `subject`, such as a record or a variable. */
export function addErrorContext(subject: string, error: unknown, changes?: ErrorChanges): unknown {
  if (!(error instanceof TensorProtoError)) return error;
  return copyError(error, { ...changes, reason: `${subject}: ${error.reason}` });
}

export function hasErrorCode(error: unknown, ...codes: ErrorCode[]): error is TensorProtoError {
  return error instanceof TensorProtoError && codes.includes(error.code);
}
