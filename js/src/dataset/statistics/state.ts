// The serialized statistics of src/statistics/accumulator.h, which every C++ call takes.
import { copyError, hasErrorCode } from "../../base/error-context.js";
import type { ErrorDetails } from "../../base/errors.js";
import type { Address } from "../../wasm/bindings.js";
import { getFullCore, runFullCall } from "../../wasm/full.js";
import { U32, viewHeap } from "../../wasm/heap.js";
import { copyBytes } from "../../wasm/host.js";
import { allocate, checkResult, copyBytesToWasm, readJsonResult } from "../../wasm/transfer.js";

/** Returns the address of a list of Slices. */
export function copyStatesToWasm(states: readonly Uint8Array[]): Address {
  const slices = states.flatMap((state) => [copyBytesToWasm(state), state.length]);
  const address = allocate(4 * slices.length);
  U32.set(slices, address >>> 2);
  return address;
}

/** The view is valid until the call ends. */
export function viewStateResult(result: Address): Uint8Array {
  const word = checkResult(result) >>> 2;
  return viewHeap(U32[word], U32[word + 1]);
}

export function mergeStates(states: readonly Uint8Array[]): Uint8Array {
  return runFullCall(undefined, () => {
    const conflictLocation = allocate(Uint32Array.BYTES_PER_ELEMENT);
    const result = getFullCore().mergeStatistics(
      copyStatesToWasm(states),
      states.length,
      conflictLocation,
    );
    try {
      return copyBytes(viewStateResult(result));
    } catch (error) {
      if (!hasErrorCode(error, "WRONG_TYPE")) throw error;
      throw copyError(error, readJsonResult(U32[conflictLocation >>> 2]) as ErrorDetails);
    }
  });
}

/** Returns `state` with `recordOffset` added to the indices of the records that it names. */
export function offsetRecords(state: Uint8Array, recordOffset: number): Uint8Array {
  if (recordOffset === 0) return state;
  return runFullCall(undefined, () => {
    const result = getFullCore().offsetStatisticsRecords(copyStatesToWasm([state]), recordOffset);
    return copyBytes(viewStateResult(result));
  });
}

/** Merges states in order. A call copies the total, so it waits for at least as much new data. */
export class StateMerger {
  /** The total, followed by the states that are not merged yet. */
  #states = [mergeStates([])];
  #pendingSize = 0;

  add(state: Uint8Array): void {
    this.#states.push(state);
    this.#pendingSize += state.length;
    if (this.#pendingSize >= this.#states[0].length) this.getTotal();
  }

  getTotal(): Uint8Array {
    if (this.#states.length > 1) this.#states = [mergeStates(this.#states)];
    this.#pendingSize = 0;
    return this.#states[0];
  }
}
