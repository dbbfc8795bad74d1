// Runs the scanner of src/summary/scan.h on one chunk of an event file.
import type { TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { decodeText } from "../base/utf8.js";
import {
  HPARAM_NAME,
  HPARAM_NUMBER,
  HPARAM_TEXT,
  HPARAM_TYPE,
  HPARAM_TYPE_BOOL,
  HPARAM_TYPE_STRING,
  HPARAM_WORDS,
  RECORD_STATUS_CORRUPT,
  RECORD_STATUS_FAILED,
} from "../constants.js";
import * as models from "../generated/models.js";
import type { TagTable } from "../summary/tag-table.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputBuffer } from "../wasm/host.js";
import { runWithState } from "../wasm/state.js";
import { takeError } from "../wasm/transfer.js";
import type { LogChunk } from "./log-cursor.js";
import type { HparamValue } from "./types.js";

export interface ChunkScan {
  /** A `RecordStatus` of src/records/reader.h. */
  readonly status: number;
  readonly requiredSize: number;
  /** The file offset at which the next chunk starts. */
  readonly offset: number;
  readonly recordIndex: number;
  readonly corruptOffset: number;
  /** Arrays of the C++ structs Point and ScannedSeries. */
  readonly points: Uint32Array<ArrayBuffer>;
  readonly series: Uint32Array;
  readonly hparams: [string, HparamValue][];
  /** Set if the status reports an error. */
  readonly error: TensorProtoError | undefined;
}

export function scanChunk(
  state: Uint8Array,
  { bytes, endOffset = -1, failure }: LogChunk,
  tags: TagTable,
  limits: Limits,
): ChunkScan {
  return runFullCall(limits, () => {
    const eventType = models.Event.getAddress();
    tags.restore();
    setInputBuffer(bytes);
    const result = runWithState(state, (address) =>
      getFullCore().scanEventLog(eventType, address, endOffset, failure !== undefined),
    );
    const [position, points, series, hparams] = readColumns<
      [Float64Array, Uint32Array<ArrayBuffer>, Uint32Array, Uint32Array]
    >(tags.saveChanges(result), [Float64Array, Uint32Array, Uint32Array, Uint32Array]);
    const [status, requiredSize, offset, recordIndex, corruptOffset] = position;
    const hasError = status === RECORD_STATUS_CORRUPT || status === RECORD_STATUS_FAILED;
    return {
      status,
      requiredSize,
      offset,
      recordIndex,
      corruptOffset,
      points,
      series,
      hparams: readHparams(hparams, bytes),
      error: hasError ? takeError() : undefined,
    };
  });
}

/** `words` is an array of the C++ struct Hparam, whose ranges refer to `bytes`. */
function readHparams(words: Uint32Array, bytes: Uint8Array): [string, HparamValue][] {
  const hparams: [string, HparamValue][] = [];
  const readText = (range: number) =>
    decodeText(bytes.subarray(words[range], words[range] + words[range + 1]));
  for (let row = 0; row < words.length; row += HPARAM_WORDS) {
    const type = words[row + HPARAM_TYPE];
    const [number] = new Float64Array(words.buffer, 4 * (row + HPARAM_NUMBER), 1);
    const scalar = type === HPARAM_TYPE_BOOL ? number === 1 : number;
    const value = type === HPARAM_TYPE_STRING ? readText(row + HPARAM_TEXT) : scalar;
    hparams.push([readText(row + HPARAM_NAME), value]);
  }
  return hparams;
}
