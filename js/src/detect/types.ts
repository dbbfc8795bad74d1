import type { AnyMessageType } from "../message/message-type.js";
import type { ParseOptions } from "../base/options.js";
import type { MessageEncoding } from "../convert/convert-message.js";
import type { Schema } from "../registry/load-schema.js";
import type { ValidatedMessage } from "./validated-message.js";

export interface DetectOptions extends ParseOptions {
  /** The file's name or path. It breaks ties, and identifies empty files of records. */
  readonly name?: string | undefined;
  /** The type to read, or its name in `schema` or among the built-in types. */
  readonly type?: string | AnyMessageType | undefined;
  /** Its types are tried in addition to the built-in ones, and win ties with them. */
  readonly schema?: Schema | undefined;
}

export interface DetectedType {
  readonly type: AnyMessageType;
  /** The full names of other types that match equally well, best first. */
  readonly alternatives: string[];
  /** False if there are alternatives, if few fields match, or if some fields do not match. */
  readonly certain: boolean;
}

export interface DetectedMessage extends DetectedType {
  readonly encoding: MessageEncoding;
  /** If the input was a byte literal, its language: "hex", "base64", "python" … */
  readonly literal: string | undefined;
  readonly content: ValidatedMessage;
}
