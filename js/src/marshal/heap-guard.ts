// Two bytes of input can become an object of hundreds of bytes. An engine aborts the process when
// its heap is full, with no error to catch, so a large result is abandoned before that happens.
import { collectGarbage, getHeapUsage } from "#heap";
import { createOutOfMemoryError } from "../base/errors.js";

const ITEMS_BETWEEN_CHECKS = 0x4000;
/** A result with fewer items never queries the heap. */
const ITEMS_BEFORE_FIRST_CHECK = 0x8000;
/** V8 aborts for an array of about 2^27 elements, and becomes very slow at 2^23 named properties. */
const MAX_ARRAY_LENGTH = 100_000_000;
const MAX_KEY_COUNT = 8_000_000;

let itemsUntilCheck = 0;
let minUsedBytes = Infinity;

export function beginResult(): void {
  itemsUntilCheck = ITEMS_BEFORE_FIRST_CHECK;
  minUsedBytes = Infinity;
}

/** Must precede the creation of each list element or map entry that is an object. */
export function countItem(): void {
  if (--itemsUntilCheck < 0) checkHeap(0);
}

export function allocateList<T>(length: number): T[] {
  if (length > ITEMS_BEFORE_FIRST_CHECK) {
    if (length > MAX_ARRAY_LENGTH) throw createOutOfMemoryError(undefined);
    checkHeap(8 * length);
  }
  return new Array<T>(length);
}

export function checkKeyCount(count: number): void {
  if (count > MAX_KEY_COUNT) throw createOutOfMemoryError(undefined);
}

function checkHeap(requestedBytes: number): void {
  itemsUntilCheck = ITEMS_BETWEEN_CHECKS;
  if (!isHeapNearlyFull(requestedBytes)) return;
  // The usage may be the garbage of earlier calls. After a collection, all of it counts.
  collectGarbage();
  minUsedBytes = 0;
  if (isHeapNearlyFull(requestedBytes)) throw createOutOfMemoryError(undefined);
}

function isHeapNearlyFull(requestedBytes: number): boolean {
  const heap = getHeapUsage();
  if (!heap) return false;
  minUsedBytes = Math.min(minUsedBytes, heap.usedBytes);
  const usedBytes = heap.usedBytes + requestedBytes;
  // A heap that is large but hardly growing is left to the engine's own collections.
  return usedBytes > 0.85 * heap.maxBytes && usedBytes - minUsedBytes > 0.08 * heap.maxBytes;
}
