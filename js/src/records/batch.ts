// The record functions of src/bindings/full/records.cc.
import type { TensorProtoError } from "../base/errors.js";
import type { Options } from "../base/options.js";
import {
  BATCH_CONSUMED_SIZE,
  BATCH_CORRUPT_OFFSET,
  BATCH_RECORD_COUNT,
  BATCH_RECORD_INDEX,
  BATCH_RECORDS,
  BATCH_REQUIRED_SIZE,
  BATCH_STATUS,
  FRAME_HEADER_BYTES,
  FRAME_OVERHEAD_BYTES,
  RECORD_STATUS_CORRUPT,
  RECORD_STATUS_FAILED,
} from "../constants.js";
import type { ByteReader } from "../io/byte-reader.js";
import { readPointer, readMessageList, readResult } from "../marshal/read.js";
import type { TypeModel } from "../schema/model.js";
import type { Address } from "../wasm/bindings.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { F64, refreshViews, U32 } from "../wasm/heap.js";
import { setInputBuffer, takeOutput } from "../wasm/host.js";
import { runWithState } from "../wasm/state.js";
import { allocate, checkResult, takeError } from "../wasm/transfer.js";

/** Runs inside the call that decoded a batch. `messages` is the address of a Slice of Values. */
export type BatchConverter<T = unknown> = (messages: Address) => T;

export interface BatchOptions extends Options {
  /** The type to decode, followed by its alternatives. If this is empty, records stay bytes. */
  readonly types: readonly TypeModel[];
  readonly isTypeDetected?: boolean;
  /** Replaces the messages of each batch with one result. */
  readonly convert?: BatchConverter | undefined;
  /** Without `types`, replaces the records of each batch with one `Frames`. */
  readonly keepsFrames?: boolean;
}

/** Consecutive records, in their verified frames. */
export interface Frames {
  readonly bytes: Uint8Array;
  /** The offset of each frame in `bytes`, and then the size of `bytes`. */
  readonly starts: Uint32Array;
  /** The index of the first record in its file. */
  readonly firstRecord: number;
  /** The offset of `bytes` in the decompressed file. */
  readonly offset: number;
}

export interface Batch {
  /** Messages, views of the input, or the result of `convert`. */
  readonly records: unknown[];
  readonly consumedSize: number;
  /** A `RecordStatus` of src/records/reader.h. */
  readonly status: number;
  readonly requiredSize: number;
  readonly recordIndex: number;
  readonly corruptOffset: number;
  /** Set if the status reports an error. */
  readonly error: TensorProtoError | undefined;
}

/** Runs one step of the C++ reader on the buffered bytes of `input`. */
export function readBatch(state: Uint8Array, input: ByteReader, options: BatchOptions): Batch {
  const { types, isTypeDetected = false, ignoreUnknown, convert } = options;
  const { bytes, endOffset = -1, failure } = input;
  return runFullCall(options, () => {
    const typeAddresses = types.map((type) => type.getAddress());
    const typeList = allocate(4 * types.length);
    U32.set(typeAddresses, typeList >>> 2);
    setInputBuffer(bytes);
    const address = runWithState(state, (stateAddress) =>
      checkResult(
        getFullCore().readRecords(
          stateAddress,
          typeList,
          types.length,
          isTypeDetected,
          endOffset,
          failure !== undefined,
        ),
      ),
    );
    const word = address >>> 2;
    const status = U32[word + BATCH_STATUS];
    const recordCount = U32[word + BATCH_RECORD_COUNT];
    const createResults = (): unknown[] => {
      if (recordCount === 0) return [];
      if (options.keepsFrames) {
        const starts = readFrameStarts(readPointer(word + BATCH_RECORDS), recordCount);
        const frames: Frames = {
          bytes: bytes.subarray(0, starts[recordCount]),
          starts,
          firstRecord: F64[(word + BATCH_RECORD_INDEX) >>> 1] - recordCount,
          offset: input.offset,
        };
        return [frames];
      }
      if (types.length === 0)
        return viewRecords(bytes, readPointer(word + BATCH_RECORDS), recordCount);
      if (convert) return [convert(address)];
      const mode = { viewsInput: true, dropsUnknown: ignoreUnknown };
      return readResult((slot) => readMessageList(slot, types[0].read), address, mode);
    };
    return {
      status,
      consumedSize: U32[word + BATCH_CONSUMED_SIZE],
      requiredSize: F64[(word + BATCH_REQUIRED_SIZE) >>> 1],
      recordIndex: F64[(word + BATCH_RECORD_INDEX) >>> 1],
      corruptOffset: F64[(word + BATCH_CORRUPT_OFFSET) >>> 1],
      // The error is taken first, since `convert` may record another.
      error:
        status === RECORD_STATUS_CORRUPT || status === RECORD_STATUS_FAILED
          ? takeError()
          : undefined,
      records: createResults(),
    };
  });
}

function viewRecords(
  { buffer, byteOffset }: Uint8Array,
  word: number,
  count: number,
): Uint8Array[] {
  const records = new Array<Uint8Array>(count);
  for (let i = 0; i < count; i++, word += 2) {
    records[i] = new Uint8Array(buffer, byteOffset + U32[word], U32[word + 1]);
  }
  return records;
}

/** The first frame of a batch is at the start of the buffer. */
function readFrameStarts(word: number, count: number): Uint32Array {
  const starts = new Uint32Array(count + 1);
  for (let i = 0; i < count; i++) {
    starts[i + 1] = starts[i] + U32[word + 2 * i + 1] + FRAME_OVERHEAD_BYTES;
  }
  return starts;
}

/** Returns the position of the first valid frame header in `bytes`, or -1. */
export function findHeader(bytes: Uint8Array): number {
  return runFullCall(undefined, () => {
    setInputBuffer(bytes);
    return getFullCore().findRecordHeader();
  });
}

export function hasHeader(bytes: Uint8Array): boolean {
  return findHeader(bytes) >= 0;
}

export function startsWithHeader(bytes: Uint8Array): boolean {
  return hasHeader(bytes.subarray(0, FRAME_HEADER_BYTES));
}

/** Returns a frame for each of the payloads that are concatenated in `records`. */
export function frameRecords(records: Uint8Array, sizes: readonly number[]): Uint8Array {
  return runFullCall(undefined, () => {
    const address = allocate(4 * sizes.length);
    for (let i = 0; i < sizes.length; i++) U32[(address >>> 2) + i] = sizes[i];
    setInputBuffer(records);
    getFullCore().frameRecords(address, sizes.length);
    refreshViews();
    return takeOutput();
  });
}
