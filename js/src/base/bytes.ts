import { throwArgumentError } from "./arguments.js";
import { getTypeTag, TensorProtoError } from "./errors.js";

/** Any buffer, or a view of one at any offset. */
export type BytesLike = ArrayBufferLike | ArrayBufferView;

/** Returns a view of the bytes of `value`, or `undefined` if it is not a buffer or a view. */
export function viewBytes(value: unknown): Uint8Array | undefined {
  // A proxy of an array passes `instanceof`, but has no bytes.
  const isView = ArrayBuffer.isView(value);
  if (isView && value instanceof Uint8Array && value.length > 0) return value;
  if (!isView && !getTypeTag(value).endsWith("ArrayBuffer")) return undefined;
  try {
    const view = isView ? value : new DataView(value as ArrayBuffer);
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw createDetachedError(cause);
    const reason = "the buffer exceeds 4 GiB, the maximum size of a message or tensor";
    throw new TensorProtoError("LIMIT_EXCEEDED", reason, {}, { cause });
  }
}

/** A detached array has no length, and would otherwise be read as empty. */
export function checkNotDetached(array: Pick<Uint8Array, "at">): void {
  try {
    array.at(0);
  } catch (cause) {
    throw createDetachedError(cause);
  }
}

function createDetachedError(cause: unknown): TensorProtoError {
  const reason = "the array's buffer is detached, as after a transfer to a worker";
  return new TensorProtoError("INVALID_ARGUMENT", reason, {}, { cause });
}

/** Whether `view` is Node's Buffer. The global of that name does not exist in browsers. */
export function isNodeBuffer(view: ArrayBufferView): boolean {
  return "readFloatLE" in view;
}

export function requireBytes(value: unknown, expected = "bytes"): Uint8Array {
  return viewBytes(value) ?? throwArgumentError(expected, value);
}
