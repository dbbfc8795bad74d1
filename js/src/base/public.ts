export { type EscapeOptions, escapeText } from "./escape.js";
export type { BytesLike } from "./bytes.js";
export { type ErrorDetails, TensorProtoError } from "./errors.js";
export type { ErrorCode, ErrorHint } from "../constants.js";
export type { IgnoredField, JsonOptions, Limits, Options, ParseOptions } from "./options.js";
