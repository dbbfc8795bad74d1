import type { Address } from "./bindings.js";
import { refreshViews, viewHeap } from "./heap.js";
import { copyBytesToWasm } from "./transfer.js";

/**
 * Runs one step of a resumable C++ function. No address survives a call, so the caller holds
 * `state`: the bytes of a trivially copyable struct, which are copied in and then back out.
 */
export function runWithState<T>(state: Uint8Array, step: (address: Address) => T): T {
  const address = copyBytesToWasm(state);
  const result = step(address);
  refreshViews();
  state.set(viewHeap(address, state.length));
  return result;
}
