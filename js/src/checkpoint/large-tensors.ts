import { collectGarbage, getHeapUsage } from "#heap";

const MIN_LARGE_BYTES = 0x400_0000;

/**
 * Frees the tensors that are no longer referenced, if another of `size` bytes is about to be made.
 * V8 would collect only after that allocation, and so hold two or three tensors at a time.
 */
export async function releaseLargeTensors(size: number): Promise<void> {
  // `collectGarbage` relies on Node's own `v8` and `vm` modules.
  if (size < MIN_LARGE_BYTES || "Deno" in globalThis) return;
  // The time of a collection grows with the heap, and must stay small beside that of the I/O.
  if ((getHeapUsage()?.usedBytes ?? Infinity) > size / 2) return;
  // The callback of the last read or write refers to its array until this task ends.
  await new Promise((resolve) => setImmediate(resolve));
  collectGarbage();
}
