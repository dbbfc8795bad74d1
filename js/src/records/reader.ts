// Feeds a file to the record reader of src/records/reader.h.
import { addErrorContext, copyError, hasErrorCode } from "../base/error-context.js";
import type { TensorProtoError } from "../base/errors.js";
import {
  RECORD_STATE_BYTES,
  RECORD_STATE_OFFSET,
  RECORD_STATE_RECORD_INDEX,
  RECORD_STATUS_END,
  RECORD_STATUS_FAILED,
  RECORD_STATUS_NEEDS_INPUT,
  RECORD_STATUS_SKIPPED,
} from "../constants.js";
import type { ByteReader } from "../io/byte-reader.js";
import { type BatchOptions, readBatch } from "./batch.js";
import type { RecordOptions } from "./types.js";

/** The start of a frame. */
export interface RecordPosition {
  offset: number;
  record: number;
}

export interface RecordPassOptions extends BatchOptions, RecordOptions {
  /** Where the first chunk of the input is in its file. */
  readonly start?: RecordPosition;
  /** Ends the pass in a corrupt range that is longer than this. */
  readonly maxSkippedBytes?: number;
}

/** Yields the records of `input` in non-empty batches, and then closes `input`. */
export async function* readRecordBatches(
  input: ByteReader,
  options: RecordPassOptions,
): AsyncGenerator<unknown[], undefined> {
  const { signal, skipDamaged, onDamage, maxSkippedBytes = Infinity, start } = options;
  /** The error of the range that is being skipped. */
  let corruption: TensorProtoError | undefined;
  try {
    const state = new Uint8Array(RECORD_STATE_BYTES);
    if (start?.offset) {
      const view = new DataView(state.buffer);
      view.setBigUint64(RECORD_STATE_OFFSET, BigInt(start.offset), true);
      view.setBigUint64(RECORD_STATE_RECORD_INDEX, BigInt(start.record), true);
      input.offset = start.offset;
    }
    for (;;) {
      signal?.throwIfAborted();
      const batch = readBatch(state, input, options);
      const { status, recordIndex: record, corruptOffset: offset, error } = batch;
      input.skip(batch.consumedSize);
      if (batch.records.length > 0) yield batch.records;
      if (error) {
        corruption =
          error.code === "TRUNCATED" && input.failure
            ? addRecordContext(input.failure, record, offset)
            : copyError(error, { record });
        if (status === RECORD_STATUS_FAILED || skipDamaged !== true) throw corruption;
      } else if (status === RECORD_STATUS_SKIPPED && corruption) {
        onDamage?.({ record: record - 1, offset, size: input.offset - offset, error: corruption });
        corruption = undefined;
      } else if (status === RECORD_STATUS_NEEDS_INPUT) {
        if (corruption && input.offset - offset >= maxSkippedBytes) return;
        try {
          await input.fill(batch.requiredSize);
        } catch (cause) {
          if (!hasErrorCode(cause, "LIMIT_EXCEEDED")) throw cause;
          throw addRecordContext(cause, record, input.offset);
        }
      } else if (status === RECORD_STATUS_END) return;
    }
  } finally {
    await input.close();
  }
}

function addRecordContext(
  error: TensorProtoError,
  record: number,
  offset: number,
): TensorProtoError {
  return addErrorContext(`record ${record}`, error, { record, offset }) as TensorProtoError;
}
