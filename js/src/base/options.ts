import {
  DEFAULT_MAX_DEPTH,
  DEFAULT_MAX_MESSAGE_BYTES,
  DEFAULT_MAX_TENSOR_BYTES,
  MAX_DEPTH,
  MAX_MESSAGE_BYTES,
  MAX_TENSOR_BYTES,
} from "../constants.js";
import { throwOptionError } from "./arguments.js";
import { TensorProtoError } from "./errors.js";

/** Input that exceeds a limit is rejected before memory is allocated for it. */
export interface Limits {
  /** How deep messages may nest: 100 by default, and 500 at most. */
  maxDepth?: number;
  /** The size of a message: just under 2 GiB by default, and just under 4 GiB at most. */
  maxMessageBytes?: number;
  /** The size of one decoded tensor: 2 GiB by default. */
  maxTensorBytes?: number;
}

export interface Options extends Limits {
  /** Drops fields and properties that the schema does not know, instead of keeping or rejecting them. */
  ignoreUnknown?: boolean;
}

/** A field or enum value that was skipped while reading text or JSON. */
export interface IgnoredField {
  path: string;
  line: number;
  column: number;
}

export interface ParseOptions extends Options {
  /** With `ignoreUnknown`, called for each field or enum value that was skipped. */
  onIgnored?: (field: IgnoredField) => void;
  /**
   * In text format, whether a singular field may occur more than once: messages merge, and the last
   * scalar or member of a oneof wins. By default, each type is read as its own consumer reads it.
   */
  mergeDuplicates?: boolean | undefined;
}

export interface JsonOptions extends Options {
  /** Spaces for each level, up to 10. By default the JSON is on one line. */
  indent?: number;
  /** Names fields as the .proto file does (`allow_growth`), rather than in camelCase. */
  protoNames?: boolean;
  /** Also prints zeros, and empty strings, lists and maps. An absent field is still omitted. */
  emitDefaults?: boolean;
}

const DEFAULT_LIMITS: Required<Limits> = {
  maxDepth: DEFAULT_MAX_DEPTH,
  maxMessageBytes: DEFAULT_MAX_MESSAGE_BYTES,
  maxTensorBytes: DEFAULT_MAX_TENSOR_BYTES,
};

const MAX_LIMITS: Required<Limits> = {
  maxDepth: MAX_DEPTH,
  maxMessageBytes: MAX_MESSAGE_BYTES,
  maxTensorBytes: MAX_TENSOR_BYTES,
};

export function resolveLimits(options: Limits | undefined): Required<Limits> {
  // `list.map(Type.decode)` passes an index here.
  if (typeof options !== "object" || (options as unknown) === null) return DEFAULT_LIMITS;
  let limits = DEFAULT_LIMITS;
  for (const name of ["maxDepth", "maxMessageBytes", "maxTensorBytes"] as const) {
    const value: unknown = options[name];
    if (value === undefined) continue;
    if (typeof value !== "number" || !(value >= 0)) {
      throwOptionError(`${name} must be a number from 0`, value);
    }
    limits = { ...limits, [name]: Math.min(Math.floor(value), MAX_LIMITS[name]) };
  }
  return limits;
}

/** Copies the limits out of a larger options object. */
export function pickLimits({ maxDepth, maxMessageBytes, maxTensorBytes }: Limits): Limits {
  return { maxDepth, maxMessageBytes, maxTensorBytes };
}

export function checkMessageSize(size: number, { maxMessageBytes }: Required<Limits>): void {
  if (size <= maxMessageBytes) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `message size (at least ${size} bytes) exceeds the limit of ${maxMessageBytes}`,
    { expected: String(maxMessageBytes), actual: String(size), hint: "raiseMaxMessageBytes" },
  );
}
