import type { TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import type { Compression, TaskOptions } from "../io/types.js";
import type { AnyMessage, MessageType } from "../message/message-type.js";

/** A limit overrides that of `open` for this pass. */
export interface RecordOptions extends TaskOptions, Limits {
  /** Yields the payload of each record, with its checksums verified, instead of a message. */
  raw?: boolean | undefined;
  /** Overrides the `ignoreUnknown` option of `open` for this pass. */
  ignoreUnknown?: boolean | undefined;
  /** Continues at the next valid record after corruption, instead of throwing. */
  skipDamaged?: boolean | undefined;
  /** With `skipDamaged`, called for each skipped byte range. */
  onDamage?: ((damage: RecordDamage) => void) | undefined;
}

/** One pass over the records, individually or in batches. */
export interface Records<T> extends AsyncIterable<T> {
  /** The same records in arrays, which saves an `await` for each. No array is empty. */
  readonly batches: () => AsyncIterable<T[]>;
}

export interface RecordDamage {
  /** The index of the corrupt record, from 0. Each earlier skipped range counts as one record. */
  readonly record: number;
  /** The start of the skipped range, after decompression. */
  readonly offset: number;
  /** The number of skipped bytes. */
  readonly size: number;
  /** The error that `skipDamaged` suppressed. It is `TRUNCATED` for a file that may still be being written. */
  readonly error: TensorProtoError;
}

export interface WriteRecordsOptions<T extends object = AnyMessage> extends Limits {
  /** The type of the records, or a built-in type's name. Without it they must be bytes. */
  type?: MessageType<T> | string | undefined;
  compression?: Exclude<Compression, "snappy"> | undefined;
}
