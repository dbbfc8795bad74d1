import { useEffect, useState } from "preact/hooks";

/**
 * Returns a prefix of `items` that grows by `chunkSize` in each frame, so that rendering them takes
 * several short tasks. It starts again when `resetKey` changes.
 */
export function useGradualItems<T>(
  items: readonly T[],
  chunkSize: number,
  resetKey: unknown,
): readonly T[] {
  const [shown, setShown] = useState({ resetKey, count: chunkSize });
  const count = shown.resetKey === resetKey ? shown.count : chunkSize;
  useEffect(() => {
    if (count < items.length) setShown({ resetKey, count: count + chunkSize });
  }, [resetKey, count, items.length]);
  return count < items.length ? items.slice(0, count) : items;
}
