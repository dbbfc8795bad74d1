// The operations that the disk and a browser's directory handle have in common.
import { formatName, TensorProtoError } from "../base/errors.js";
import type { StoredFile } from "./stored-file.js";

export interface OutputFile {
  /** Appends `bytes`, which the caller may reuse once the promise resolves. One write at a time. */
  readonly write: (bytes: Uint8Array) => Promise<void>;
  /** May be called repeatedly. */
  readonly close: () => Promise<void>;
}

/** Paths are relative, with slashes. Missing parent directories are created. */
export interface WritableDirectory {
  /** The name to use in errors. */
  readonly name: string;
  /** `path` must not exist. */
  readonly createFile: (path: string) => Promise<OutputFile>;
  readonly openFile: (path: string) => Promise<StoredFile>;
  /** Returns the entry names of the directory itself, or none if it does not exist. */
  readonly list: () => Promise<string[]>;
  /**
   * Returns whether `path` exists, and throws if it is a directory or is write-protected. If it
   * exists, `replacement` gets its permissions and is made durable.
   */
  readonly prepareToReplace: (path: string, replacement?: string) => Promise<boolean>;
  readonly moveFile: (path: string, newPath: string) => Promise<void>;
  /**
   * Creates a directory that only this user can read, and returns the function that removes it,
   * with the directories that were created for it and are still empty.
   */
  readonly createTemporaryDirectory: (path: string) => Promise<() => Promise<void>>;
}

export function createWriteError(path: string, description: string, cause?: unknown) {
  const reason = `cannot write ${formatName(path)}: ${description}`;
  return new TensorProtoError("UNWRITABLE_FILE", reason, {}, cause ? { cause } : undefined);
}
