import { collectSmallHeap } from "../../platform/gc-pressure.js";
import { getFullCore } from "../../wasm/full.js";
import { copyTextToWasm } from "../../wasm/transfer.js";
import type { DatasetReader } from "../reader.js";
import { type RecordChunk, runOnRecords } from "../record-chunks.js";
import { runShardTask, type ShardTask } from "../shard-tasks.js";
import type { PassOptions } from "../options.js";
import { createStatistics } from "./serialize.js";
import {
  copyStatesToWasm,
  mergeStates,
  offsetRecords,
  StateMerger,
  viewStateResult,
} from "./state.js";
import type { DatasetStatistics } from "./types.js";

const COLLECTION_INTERVAL_BYTES = 0x40_0000;

let uncollectedBytes = 0;

/** A thread makes several copies of the state of a span, and they outlive minor collections. */
function releaseStates(stateSize: number): void {
  uncollectedBytes += stateSize;
  if (uncollectedBytes < COLLECTION_INTERVAL_BYTES) return;
  uncollectedBytes = 0;
  collectSmallHeap();
}

/** Returns the serialized statistics of one span. */
export const statisticsTask: ShardTask<undefined, Uint8Array> = {
  name: "statistics",
  async run(groups, _, limits) {
    let state = mergeStates([]);
    let storage = new Uint8Array(0);
    let pending: RecordChunk[] = [];
    let pendingSize = 0;
    let nextRecord = 0;
    function addPendingChunks(): void {
      if (pending.length === 0) return;
      const { file = "", firstRecord } = pending[0];
      runOnRecords({ chunks: pending }, limits, () => {
        const path = copyTextToWasm(file.toWellFormed());
        const result = viewStateResult(
          getFullCore().addToStatistics(copyStatesToWasm([state]), ...path, firstRecord),
        );
        // A new array for each call would be garbage that is collected too late.
        if (result.length > storage.length)
          storage = new Uint8Array(Math.ceil(1.25 * result.length));
        storage.set(result);
        state = storage.subarray(0, result.length);
      });
      [pending, pendingSize] = [[], 0];
    }
    for await (const { chunks, recordCount, size } of groups) {
      // C++ numbers the records of one call consecutively, so a call cannot span skipped records.
      if (chunks[0].firstRecord !== nextRecord) addPendingChunks();
      nextRecord = chunks[0].firstRecord + recordCount;
      pendingSize += size;
      // A call copies the state, so it waits for at least as much input.
      const isDeferred = pendingSize < state.length;
      // The next group may overwrite the bytes of this one.
      for (const chunk of chunks) {
        pending.push(isDeferred ? { ...chunk, bytes: new Uint8Array(chunk.bytes) } : chunk);
      }
      if (!isDeferred) addPendingChunks();
    }
    addPendingChunks();
    releaseStates(state.length);
    // This processes the buffered values, which would otherwise be left to the calling thread.
    return mergeStates([state]);
  },
};

export async function computeStatistics(
  reader: DatasetReader,
  options?: PassOptions,
): Promise<DatasetStatistics> {
  const merger = new StateMerger();
  for await (const span of runShardTask(reader, statisticsTask, undefined, options)) {
    merger.add(offsetRecords(span.result, span.recordOffset));
    releaseStates(span.result.length);
  }
  return createStatistics(merger.getTotal());
}
