// Drives the C++ functions that plan, scan and scatter the slices of a variable.
import type { Limits } from "../base/options.js";
import { ignoreError } from "../io/content.js";
import { type ProgressTracker, readChunk, type StoredFile } from "../io/stored-file.js";
import { isNumberDtype } from "../tensor/normalize.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputBuffer, takeOutput } from "../wasm/host.js";
import { runWithState } from "../wasm/state.js";
import { copyBytesToWasm, takeError } from "../wasm/transfer.js";
import type { Variable } from "./read-index.js";
import { addErrorFile, type Shard } from "./shards.js";

/** A `GetTarget` must return distinct memory for this many consecutive chunks. */
export const MAX_PENDING_READS = 3;

/** A validated slice. A variable that is not partitioned is one slice. */
export interface Slice {
  readonly file: StoredFile;
  readonly offset: number;
  readonly size: number;
  readonly elementCount: number;
  readonly firstChunkSize: number;
  readonly isNumeric: boolean;
  /** The opaque state of the C++ scan. */
  readonly state: Uint8Array;
}

export interface ScannedChunk {
  /** The stored bytes, and their position in the slice. */
  readonly stored: Uint8Array;
  readonly position: number;
  /** This excludes an incomplete item at the end, with which the next chunk starts. */
  readonly consumedSize: number;
  readonly nextChunkSize: number;
  /** The range of the slice's elements that the chunk completed. */
  readonly firstIndex: number;
  readonly count: number;
  /** The numbers in the layout of the result, if that differs from `stored`. */
  readonly converted: Uint8Array | undefined;
  /** The end offset of each string, or the position and size of each variant in `stored`. */
  readonly elements: Uint32Array;
}

/** Validates all that the index says of `variable`, before any memory is allocated for its values. */
export function planSlices(
  variable: Variable,
  shards: readonly Shard[],
  mode: { readonly keepsBits: boolean; readonly keepsValues: boolean },
  limits: Limits,
): Slice[] {
  return runFullCall(limits, () => {
    const result = getFullCore().planCheckpointRead(
      copyBytesToWasm(variable.getRecord()),
      mode.keepsBits,
      mode.keepsValues,
      limits.maxTensorBytes !== undefined,
    );
    const [numbers, states] = readColumns(result, [Float64Array, Uint8Array]);
    const shardIndices = variable.listShardIndices();
    const sliceCount = shardIndices.length;
    const stateSize = states.length / sliceCount;
    return shardIndices.map((shardIndex, i): Slice => {
      const { path, file } = shards[shardIndex];
      const state = sliceCount === 1 ? states : states.subarray(i * stateSize, (i + 1) * stateSize);
      if (
        !getFullCore().checkCheckpointSliceBounds(copyBytesToWasm(state), file?.size ?? -1) ||
        !file
      ) {
        throw addErrorFile(path, takeError());
      }
      return {
        file,
        offset: numbers[4 * i],
        size: numbers[4 * i + 1],
        elementCount: numbers[4 * i + 2],
        firstChunkSize: numbers[4 * i + 3],
        isNumeric: isNumberDtype(variable.dtype),
        state,
      };
    });
  });
}

export interface ScanTask {
  readonly limits: Limits;
  readonly progress: ProgressTracker;
}

/** Returns the array for the chunk at `position`. A file in memory does not use it. */
export type GetTarget = (position: number, size: number) => Uint8Array;

/** Reads `slice` a chunk at a time, and verifies its checksum before it yields the last one. */
export async function* scanSlice(
  slice: Slice,
  { limits, progress }: ScanTask,
  getTarget: GetTarget,
): AsyncGenerator<ScannedChunk> {
  const { file, offset, size, isNumeric } = slice;
  const reads: Promise<Uint8Array>[] = [];
  let position = 0;
  let readPosition = 0;
  let chunkSize = slice.firstChunkSize;
  let firstIndex = 0;

  function startRead(readSize: number): void {
    const target = file.bytes ? undefined : getTarget(readPosition, readSize);
    const read = readChunk(file, offset + readPosition, readSize, target, progress.task.signal);
    // The scan may end before it awaits this read.
    read.catch(ignoreError);
    reads.push(read);
    readPosition += readSize;
  }

  try {
    do {
      if (reads.length === 0) {
        readPosition = position;
        startRead(chunkSize);
      }
      // Chunks of numbers have one size, so later ones are read while this one is verified.
      while (isNumeric && reads.length < MAX_PENDING_READS && readPosition < size) {
        startRead(Math.min(slice.firstChunkSize, size - readPosition));
      }
      const stored = await (reads.shift() as Promise<Uint8Array>);
      // The reads of the last chunks may have ended some time ago.
      if (position > 0 && position + stored.length === size) await file.checkUnchanged?.();
      const chunk = scanChunk(slice, stored, position, firstIndex, limits);
      yield chunk;
      position += chunk.consumedSize;
      chunkSize = chunk.nextChunkSize;
      firstIndex += chunk.count;
      progress.add(chunk.consumedSize);
    } while (position < size);
  } catch (error) {
    progress.task.signal?.throwIfAborted();
    throw addErrorFile(file.path, error);
  }
}

function scanChunk(
  { state }: Slice,
  stored: Uint8Array,
  position: number,
  firstIndex: number,
  limits: Limits,
): ScannedChunk {
  return runFullCall(limits, () => {
    setInputBuffer(stored);
    const result = runWithState(state, (address) => getFullCore().scanCheckpointChunk(address));
    const [words] = readColumns(result, [Uint32Array]);
    return {
      stored,
      position,
      firstIndex,
      consumedSize: words[0],
      count: words[1],
      nextChunkSize: words[2],
      converted: words[3] ? takeOutput() : undefined,
      elements: words.subarray(4),
    };
  });
}

/**
 * Maps `count` elements of `slice`, from `firstIndex`, to their indices in the variable. It calls
 * `copyRun` for each run of consecutive elements, with `sourceIndex` relative to `firstIndex`.
 */
export function scatterSliceElements(
  { state }: Slice,
  firstIndex: number,
  count: number,
  copyRun: (sourceIndex: number, targetIndex: number, count: number) => void,
): void {
  const [runs] = runFullCall(undefined, () => {
    const result = getFullCore().listCheckpointRuns(
      copyBytesToWasm(state),
      state.length,
      firstIndex,
      count,
    );
    return readColumns(result, [Float64Array]);
  });
  for (let i = 0, sourceIndex = 0; i < runs.length; sourceIndex += runs[i + 1], i += 2) {
    copyRun(sourceIndex, runs[i], runs[i + 1]);
  }
}
