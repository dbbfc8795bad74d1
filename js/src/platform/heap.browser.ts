/** Browsers do not report the usage of the JavaScript heap. */
export function getHeapUsage(): { usedBytes: number; maxBytes: number } | undefined {
  return undefined;
}

export function collectGarbage(): void {
  // Browsers offer no way to request a collection.
}
