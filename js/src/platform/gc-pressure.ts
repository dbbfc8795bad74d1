import { allocateUninitializedBytes } from "#buffers";
import { collectGarbage, getHeapUsage } from "#heap";

const COLLECTION_INTERVAL_BYTES = 0x90_0000;
const MAX_SMALL_HEAP_BYTES = 0x400_0000;
/** Below 32 MiB, the maximum of glibc's dynamic mmap threshold. */
const MMAP_THRESHOLD_BYTES = 0x1f0_0000;

let uncollectedBytes = 0;
let totalBufferBytes = 0;

/**
 * Counts short-lived bytes, and runs a minor collection once they are many. V8 schedules those
 * by the size of its own heap, so a loop that allocates only buffers accumulates over 100 MB of dead
 * ones. This trades time for memory: a buffer that survives two of these needs a major collection.
 */
export function addGcPressure(bufferBytes: number): void {
  uncollectedBytes += bufferBytes;
  if (uncollectedBytes < COLLECTION_INTERVAL_BYTES) return;
  uncollectedBytes = 0;
  if (getCollectableBytes() !== undefined) collectGarbage("minor");
}

/** Runs a major collection if the heap is small enough for that to be quick. */
export function collectSmallHeap(): void {
  if ((getCollectableBytes() ?? Infinity) < MAX_SMALL_HEAP_BYTES) collectGarbage();
}

/** Returns the used heap size. `collectGarbage` relies on Node's own `v8` and `vm` modules. */
function getCollectableBytes(): number | undefined {
  return "Deno" in globalThis ? undefined : getHeapUsage()?.usedBytes;
}

/**
 * Counts new ArrayBuffers, and allocates one untouched block once they are many. glibc keeps free
 * memory up to twice the size of the largest block that it has unmapped, which saves a page fault
 * for each page of the later buffers. That limit applies to the arena of each thread.
 */
export function raiseMmapThreshold(bufferBytes: number): void {
  if (totalBufferBytes >= MMAP_THRESHOLD_BYTES) return;
  totalBufferBytes += bufferBytes;
  if (totalBufferBytes >= MMAP_THRESHOLD_BYTES) allocateUninitializedBytes(MMAP_THRESHOLD_BYTES);
}
