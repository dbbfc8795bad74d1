const MEBIBYTE = 2 ** 20;

/** The largest semi-space seen so far. A collection may shrink the current one. */
let semiSpaceBytes = 0;
let gc: typeof globalThis.gc;

/**
 * Returns the used size of V8's heap, garbage included, and the limit of its old generation, which
 * holds every large result.
 *
 * V8 reports only the sum of both generations' limits. The young one is three semi-spaces, and the
 * semi-space grows to its maximum while a large result is built. A small old generation can fill
 * before that, so configured sizes apply too.
 */
export function getHeapUsage(): { usedBytes: number; maxBytes: number } | undefined {
  // Bun does not run V8, and its heap has no such limit.
  if (process.versions.bun) return undefined;
  const v8 = process.getBuiltinModule("node:v8");
  const { resourceLimits } = process.getBuiltinModule("node:worker_threads");
  const heap = v8.getHeapStatistics();
  const young = v8.getHeapSpaceStatistics().find((space) => space.space_name === "new_space");
  const capacity = young ? young.space_used_size + young.space_available_size : 0;
  semiSpaceBytes = Math.max(semiSpaceBytes, capacity, MEBIBYTE * (getSizeFlag("semi") ?? 0));
  // A flag overrides a Worker's limit.
  const oldMebibytes = getSizeFlag("old") ?? resourceLimits.maxOldGenerationSizeMb ?? Infinity;
  const maxBytes = Math.min(heap.heap_size_limit - 3 * semiSpaceBytes, MEBIBYTE * oldMebibytes);
  return { usedBytes: heap.used_heap_size, maxBytes };
}

/** Returns the value of --max-old-space-size or --max-semi-space-size, if it is set. */
function getSizeFlag(space: "old" | "semi"): number | undefined {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(" ").replaceAll("_", "-");
  const pattern = new RegExp(`(?<=--max-${space}-space-size=)[1-9]\\d*`, "g");
  return flags.match(pattern)?.map(Number).at(-1);
}

/** Runs a collection. V8 offers one only to a context that is created under --expose-gc. */
export function collectGarbage(type: "major" | "minor" = "major"): void {
  if (!(gc ??= globalThis.gc)) {
    const v8 = process.getBuiltinModule("node:v8");
    const vm = process.getBuiltinModule("node:vm");
    v8.setFlagsFromString("--expose-gc");
    ({ gc } = vm.createContext(vm.constants.DONT_CONTEXTIFY) as typeof globalThis);
    v8.setFlagsFromString("--no-expose-gc");
  }
  gc?.({ type });
}
