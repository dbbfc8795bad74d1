/** Returns a function that returns each item of a `TextColumn` in turn. */
export function createItemReader(bytes: Uint8Array, ends: Uint32Array): () => Uint8Array {
  let index = 0;
  return () => bytes.subarray(index === 0 ? 0 : ends[index - 1], ends[index++]);
}
