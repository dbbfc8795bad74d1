import type { TensorProtoError } from "../../base/errors.js";
import type { AnyMessageType } from "../../message/message-type.js";
import type { Schema } from "../../registry/load-schema.js";

/** One way to correct the first error of a text. */
export interface TextFix {
  /** What it changes, as an imperative phrase. */
  readonly fix: string;
  /** The entire text with that change. It may have further errors. */
  readonly text: string;
}

/** The first error of a text. */
export interface ErrorSite {
  readonly text: string;
  /** The location of `error`, in UTF-16 code units. */
  readonly offset: number;
  readonly error: TensorProtoError;
  readonly type: AnyMessageType;
  readonly schema: Schema | undefined;
}
