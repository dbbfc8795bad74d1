import type { ErrorCode, ErrorHint } from "../constants.js";
import { replaceUnprintable } from "./unprintable.js";

/** The structured part of an error. A property that does not apply is absent. */
export interface ErrorDetails {
  /** The file that has the error, where a source consists of several. */
  readonly file?: string;
  /** The field, such as `node[3].attr["T"].type`. */
  readonly path?: string;
  /** In binary input, the byte offset, from 0. */
  readonly offset?: number;
  /** In text, the line, from 1. */
  readonly line?: number;
  /** In text, the character within the line, from 1. */
  readonly column?: number;
  /** In text, the source line and a caret under the column. */
  readonly excerpt?: string;
  /** In a file of records, the record index, from 0. */
  readonly record?: number;
  /** For a mismatch or an exceeded limit, the required value. */
  readonly expected?: string;
  /** For a mismatch or an exceeded limit, the value that was found. */
  readonly actual?: string;
  /** The corrective action, as an identifier. `message` words it for JavaScript callers. */
  readonly hint?: ErrorHint;
  /** Set by `open()` for a file that another function can read: that function's name. */
  readonly readWith?: "showUnknown";
  /** Set by `open()` when detection succeeds but parsing fails: the detected type and encoding. */
  readonly readAs?: { readonly type: string; readonly encoding: "binary" | "text" | "json" };
}

const DetailedError = Error as new (
  message: string,
  options?: ErrorOptions,
) => Error & ErrorDetails;

/** The error that every function throws for invalid input. */
export class TensorProtoError extends DetailedError {
  override readonly name = "TensorProtoError";
  readonly code: ErrorCode;
  /** The cause alone, with no location and no advice that is specific to one interface. */
  readonly reason: string;

  constructor(code: ErrorCode, reason: string, details: ErrorDetails = {}, options?: ErrorOptions) {
    super(formatMessage(reason, details), options);
    this.code = code;
    this.reason = reason;
    Object.assign(this, details);
  }
}

const HINT_TEXTS: Record<ErrorHint, string> = {
  raiseMaxDepth: "the option maxDepth raises this limit",
  raiseMaxMessageBytes: "the option maxMessageBytes raises this limit",
  raiseMaxTensorBytes: "the option maxTensorBytes raises this limit",
  ignoreUnknown: "the option ignoreUnknown drops them",
  loadSchema: "pass its schema from loadSchema",
  showUnknown: "pass its schema from loadSchema, or list its fields with showUnknown",
  omitType: "omit the option type",
  useSequenceExample: "open it with the option type: SequenceExample",
  skipTensors: "the option onSkipped omits such tensors",
  encodeTensor: "decode it, and pass its values to encodeTensor",
  openDirectory: "open the directory that contains it",
  parseText: "read it with fromText or fromJson",
  allowOverflow: "the option allowOverflow casts it as TensorFlow does",
  chooseSplit: "the option split selects one",
  allowMissingShards: "the option allowMissingShards reads the others",
  overwrite: "the option overwrite replaces them",
  declareDtype: "the option dtypes sets the dtype of a column",
  selectColumns: "the option columns selects the other columns",
  setDecimalSeparator: "the option decimalSeparator selects one",
  setEncoding: "the option encoding names another, such as windows-1252",
  openDataset: "read it with openDataset",
  openLogDirectory: "read it with openLogDirectory",
};

function formatMessage(reason: string, details: ErrorDetails): string {
  const { file, path, offset, line, column = 1, excerpt, hint } = details;
  const prefix = file === undefined ? "" : `${formatName(file)}: `;
  const advice = hint === undefined ? "" : `; ${HINT_TEXTS[hint]}`;
  if (line !== undefined) {
    const heading = `${prefix}line ${line}, column ${column}: ${reason}${advice}`;
    return excerpt === undefined ? heading : `${heading}\n${excerpt}`;
  }
  const suffix = offset === undefined ? "" : ` (at byte ${offset})`;
  return prefix + (path === undefined ? "" : `${path}: `) + reason + advice + suffix;
}

/** Runs `allocate`, which can fail only if the engine cannot allocate its result. */
export function allocateOrThrow<T>(allocate: () => T): T {
  try {
    return allocate();
  } catch (cause) {
    throw createOutOfMemoryError(cause);
  }
}

export function createOutOfMemoryError(cause: unknown): TensorProtoError {
  return new TensorProtoError("OUT_OF_MEMORY", "the result is too large to hold", {}, { cause });
}

/** Formats `value` for an error message. The result is short, and safe to print. */
export function formatValue(value: unknown): string {
  if (typeof value === "string") {
    const quoted = JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
    return replaceUnprintable(quoted, () => "\uFFFD");
  }
  if (typeof value === "bigint") return `${String(value)}n`;
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null) return String(value);
  const kind = getTypeTag(value);
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** Quotes a path or a name for an error message. It is safe to print, and truncated only if very long. */
export function formatName(name: string): string {
  const quoted = JSON.stringify(name.length > 300 ? `…${name.slice(-300)}` : name);
  return replaceUnprintable(quoted, () => "\uFFFD");
}

/** Returns "Object", "Map", "Float32Array" and so on. Unlike `instanceof`, it works across realms. */
export function getTypeTag(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
