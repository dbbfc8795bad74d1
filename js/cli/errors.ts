import { getSystemErrorMap } from "node:util";
import {
  type ErrorCode,
  type ErrorDetails,
  type ErrorHint,
  nearestName,
  TensorProtoError,
} from "tensorproto";
import { escapeLineFeeds } from "./view/text.js";

export const ExitCode = { error: 1, different: 1, usage: 2, diffError: 2, bug: 70 } as const;

const HINT_TEXTS: Record<ErrorHint, string> = {
  raiseMaxDepth: "--max-depth raises this limit",
  raiseMaxMessageBytes: "--max-message-bytes raises this limit",
  raiseMaxTensorBytes: "--max-tensor-bytes raises this limit",
  ignoreUnknown: "--ignore-unknown drops them",
  loadSchema: "pass its schema with --schema",
  showUnknown: "pass its schema with --schema, or list its fields with `tensorproto show`",
  omitType: "omit --type",
  useSequenceExample: "read it with --type SequenceExample",
  skipTensors: "export it to another format",
  encodeTensor: "convert it to a .npy file first",
  openDirectory: "pass the directory that contains it",
  parseText: "use `tensorproto convert` with --from text or --from json",
  allowOverflow: "use a wider dtype",
  chooseSplit: "--split selects one",
  allowMissingShards: "--allow-missing-shards reads the others",
  overwrite: "--overwrite replaces them",
  declareDtype: "--dtype NAME=DTYPE sets the dtype of a column",
  selectColumns: "--columns selects the other columns",
  setDecimalSeparator: "--decimal-separator selects one",
  setEncoding: "--encoding names another, such as windows-1252",
  openDataset: "try `tensorproto stats`, `records` or `export`",
  openLogDirectory: "try `tensorproto runs` or `scalars`",
};

/** The arguments are invalid. */
export class UsageError extends Error {}

/** An input or an output is invalid or inaccessible. */
export class CommandError extends Error {
  constructor(
    readonly reason: string,
    readonly file?: string,
    readonly details: ErrorDetails & { readonly code?: ErrorCode } = {},
  ) {
    super(details.hint === undefined ? reason : `${reason}; ${HINT_TEXTS[details.hint]}`);
  }

  /** Returns `file:line:column: message` and the excerpt, as editors and CI systems expect. */
  override toString(): string {
    const { line, column = 1, excerpt, path, offset } = this.details;
    const file = this.file ?? "tensorproto";
    if (line !== undefined) {
      const heading = escapeLineFeeds(`${file}:${line}:${column}: ${this.message}`);
      return excerpt === undefined ? heading : `${heading}\n${excerpt}`;
    }
    const location = [path && `in ${path}`, offset !== undefined && `at byte ${offset}`]
      .filter(Boolean)
      .join(", ");
    return escapeLineFeeds(`${file}: ${this.message}${location && ` (${location})`}`);
  }

  toJSON(): object {
    const { code, hint, expected, actual, line, column, excerpt, path, offset, record } =
      this.details;
    const location = { file: this.file, line, column, excerpt, path, offset, record };
    return { code, message: this.message, hint, expected, actual, ...location };
  }
}

/** Converts a library or system error, with `file` as its default location. Rethrows any other. */
export function toCommandError(error: unknown, file?: string): CommandError {
  if (error instanceof CommandError) return error;
  if (error instanceof TensorProtoError) {
    return new CommandError(error.reason, error.file ?? file, error);
  }
  const { errno = 0, code } = error as NodeJS.ErrnoException;
  if (code === "ERR_FS_FILE_TOO_LARGE") {
    return new CommandError("file size exceeds the limit of 2 GiB", file, {
      code: "LIMIT_EXCEEDED",
    });
  }
  const reason = getSystemErrorMap().get(errno)?.[1];
  if (reason === undefined) throw error;
  return new CommandError(reason, file, { code: "UNREADABLE_FILE" });
}

/** Runs `operation`, and adds `file` to an error that has no file. */
export async function runWithFileContext<T>(
  file: string,
  operation: () => T | Promise<T>,
): Promise<T> {
  try {
    return await operation();
  } catch (error) {
    throw toCommandError(error, file);
  }
}

/** Adds `file` to the errors of `items`, but not to those of its consumer. */
export async function* iterateWithFileContext<T>(
  file: string,
  items: Iterable<T> | AsyncIterable<T>,
): AsyncGenerator<T> {
  try {
    yield* items;
  } catch (error) {
    throw toCommandError(error, file);
  }
}

/** Returns a "did you mean" suffix for a `name` that is not in `names`, or an empty string. */
export function formatSuggestion(name: string, names: readonly string[], prefix = ""): string {
  const completions = names.filter((candidate) => candidate.startsWith(name));
  const nearest = completions.length === 1 ? completions[0] : nearestName(name, names);
  return nearest === undefined ? "" : `; did you mean ${prefix}${nearest}?`;
}
