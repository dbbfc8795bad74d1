// Makes objects from the results of src/summary/values.h.
import { addErrorContext } from "../base/error-context.js";
import { formatValue } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { decodeText } from "../base/utf8.js";
import {
  LOGGED_BLOB_END,
  LOGGED_KIND,
  LOGGED_NUMBER_END,
  LOGGED_PLUGIN,
  LOGGED_STEP,
  LOGGED_TAG,
  LOGGED_VALUE_WORDS,
  LOGGED_WALL_TIME,
  SLOT_WORDS,
  SUMMARY_KINDS,
} from "../constants.js";
import * as models from "../generated/models.js";
import { allocateList, beginResult, countItem } from "../marshal/heap-guard.js";
import {
  readBytes,
  readDouble,
  readInt64,
  readList,
  readPointer,
  readResult,
} from "../marshal/read.js";
import { decodeTensor } from "../tensor/decode.js";
import { dtypes, type NumberDtype } from "../tensor/dtypes.js";
import type { Address } from "../wasm/bindings.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { F64, U32 } from "../wasm/heap.js";
import { setInputBuffer } from "../wasm/host.js";
import { takeError } from "../wasm/transfer.js";
import type { TagTable } from "./tag-table.js";
import type { Bucket, LoggedContent, LoggedValue } from "./types.js";

const VIEW_MODE = { viewsInput: true };

/** A value of the kind "tensor" is decoded only when it is consumed, from `encoded`. */
export type BatchValue = LoggedValue & { encoded?: Uint8Array };

export interface ValueBatch {
  readonly values: BatchValue[];
  /** The error of the value that follows `values`. */
  readonly error?: Error;
}

/** `events` is the address of a list of Events. For use inside `runFullCall`. */
export function readEventValues(events: Address, tags: TagTable, scalarsOnly: boolean): ValueBatch {
  tags.restore();
  const result = getFullCore().readEventValues(models.Event.getAddress(), events, scalarsOnly);
  return readContents(result, tags);
}

/** Reads one serialized `Summary.Value`, which was logged at `step` and `wallTime`. */
export function readStoredValue(
  bytes: Uint8Array,
  tags: TagTable,
  point: Pick<LoggedValue, "step" | "wallTime">,
  limits: Limits,
): LoggedValue | undefined {
  const { values, error } = runFullCall(limits, () => {
    const eventType = models.Event.getAddress();
    tags.restore();
    setInputBuffer(bytes);
    return readContents(getFullCore().readStoredValue(eventType), tags, point.step);
  });
  if (error) throw error;
  return values.map((value) => decodeTensorValue({ ...value, ...point }, limits)).at(0);
}

export function decodeTensorValue(value: BatchValue, limits?: Limits): LoggedValue {
  if (!value.encoded) return value;
  const { encoded, ...rest } = value;
  try {
    return { ...rest, tensor: decodeTensor(encoded, { ...limits, bits: false }) } as LoggedValue;
  } catch (error) {
    throw addValueContext(value.tag, value.step, error);
  }
}

/** `result` has the columns of the C++ struct Contents. `knownStep` replaces the stored steps. */
function readContents(result: Address, tags: TagTable, knownStep?: bigint): ValueBatch {
  const slot = tags.saveChanges(result) >>> 2;
  const { names } = tags;
  const blobsSlot = slot + 2 * SLOT_WORDS;
  const blobs = U32[blobsSlot + 1] === 0 ? [] : readResult(readBlobs, 4 * blobsSlot, VIEW_MODE);
  beginResult();
  const firstRow = readPointer(slot);
  const endRow = firstRow + (U32[slot + 1] >>> 2);
  const firstNumber = U32[slot + SLOT_WORDS] >>> 3;

  const values: BatchValue[] = [];
  let numberEnd = firstNumber;
  let blobEnd = 0;
  for (let row = firstRow; row < endRow; row += LOGGED_VALUE_WORDS) {
    const kind = SUMMARY_KINDS[U32[row + LOGGED_KIND] as 0] as LoggedValue["kind"] | "invalid";
    const tag = names[U32[row + LOGGED_TAG]];
    const step = knownStep ?? readInt64(row + LOGGED_STEP);
    if (kind === "invalid") return { values, error: addValueContext(tag, step, takeError()) };
    const wallTime = readDouble(row + LOGGED_WALL_TIME);
    const numberStart = numberEnd;
    const blobStart = blobEnd;
    numberEnd = firstNumber + U32[row + LOGGED_NUMBER_END];
    blobEnd = U32[row + LOGGED_BLOB_END];
    countItem();
    if (kind === "scalar") {
      const dtype = dtypes[F64[numberStart + 1] - 1] as NumberDtype;
      values.push({ tag, step, wallTime, kind, value: F64[numberStart], dtype });
    } else if (kind === "tensor") {
      const [plugin, encoded] = [names[U32[row + LOGGED_PLUGIN]], blobs[blobStart]];
      values.push({ tag, step, wallTime, kind, plugin, encoded } as BatchValue);
    } else if (kind === "histogram") {
      values.push({ tag, step, wallTime, kind, buckets: readBuckets(numberStart, numberEnd) });
    } else {
      const numbers = F64.subarray(numberStart, numberEnd);
      const content = createContent(kind, numbers, blobs.slice(blobStart, blobEnd));
      values.push({ tag, step, wallTime, ...content });
    }
  }
  return { values };
}

function readBlobs(slot: number): Uint8Array[] {
  return readList(slot, readBytes);
}

function addValueContext(tag: string, step: bigint, error: unknown): Error {
  return addErrorContext(`${formatValue(tag)} at step ${step}`, error) as Error;
}

/** `start` and `end` are indices of `F64`. */
function readBuckets(start: number, end: number): Bucket[] {
  const buckets = allocateList<Bucket>((end - start) / 3);
  for (let i = 0, at = start; at < end; i++, at += 3) {
    countItem();
    buckets[i] = { left: F64[at], right: F64[at + 1], count: F64[at + 2] };
  }
  return buckets;
}

function createContent(
  kind: "image" | "text" | "audio",
  numbers: Float64Array,
  blobs: Uint8Array[],
): LoggedContent {
  switch (kind) {
    case "image":
      return { kind, width: numbers[0], height: numbers[1], images: blobs };
    case "text":
      return { kind, text: blobs.map((blob) => decodeText(blob)), shape: [...numbers] };
    case "audio":
      return { kind, clips: blobs };
  }
}
