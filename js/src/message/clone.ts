import type { Options } from "../base/options.js";
import { copyMessage } from "../marshal/copy.js";
import { isRetryableError } from "../marshal/value-errors.js";
import type { TypeModel } from "../schema/model.js";

/** Returns a complete, validated deep copy of a partial message. */
export function cloneMessage(type: TypeModel, message: unknown, options?: Options): object {
  const { copy } = type;
  try {
    if (copy && options === undefined) return copy(message, 0);
  } catch (error) {
    // A generated copier keeps no path, so the error is found again below.
    if (!isRetryableError(error)) throw error;
  }
  return copyMessage(type, message, 0, options);
}
