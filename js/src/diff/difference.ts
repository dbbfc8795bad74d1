import type { Difference } from "./diff.js";

export function prependPath(parent: string, difference: Difference): Difference {
  const separator = parent && difference.path ? "." : "";
  return { ...difference, path: parent + separator + difference.path };
}

export function createDifference(
  path: string,
  a: string | undefined,
  b: string | undefined,
): Difference {
  if (a === undefined) return { path, kind: "added", b: b ?? "" };
  return b === undefined ? { path, kind: "removed", a } : { path, kind: "changed", a, b };
}

/** Makes `readTensors` non-enumerable, so that a difference clones and compares as plain data. */
export function hideTensorReader(difference: Difference): Difference {
  if (!("readTensors" in difference)) return difference;
  return Object.defineProperty(difference, "readTensors", { enumerable: false });
}

export function formatByteCount(size: number): string {
  return `${size} ${size === 1 ? "byte" : "bytes"}`;
}

export function pairByKey<T>([a, b]: readonly (readonly T[])[], getKey: (item: T) => string) {
  const pairs = new Map<string, [T?, T?]>(a.map((item) => [getKey(item), [item]]));
  for (const item of b) pairs.set(getKey(item), [pairs.get(getKey(item))?.[0], item]);
  return pairs;
}
