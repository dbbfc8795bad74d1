import { copyError } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";

/** Runs `operation`, and sets `file` on a TensorProtoError that does not name a file yet. */
export async function runWithFileContext<T>(
  file: string | undefined,
  operation: () => T | Promise<T>,
): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    const isUnnamed = error instanceof TensorProtoError && error.file === undefined;
    throw isUnnamed ? copyError(error, { file }) : error;
  }
}
