export const concatChunks = async (chunks) => Buffer.concat(await Array.fromAsync(chunks));
export const decodeChunks = async (chunks) => (await concatChunks(chunks)).toString();

/** Appends each item to `items`, so that the items before an error remain available. */
export async function collectInto(iterable, items) {
  for await (const item of iterable) items.push(item);
}

/** Yields `bytes` in chunks of `size`. All chunks reuse one buffer, to expose aliasing bugs. */
export async function* splitIntoChunks(bytes, size) {
  const buffer = new Uint8Array(size);
  for (let i = 0; i < bytes.length; i += size) {
    const chunk = bytes.subarray(i, i + size);
    buffer.set(chunk);
    yield buffer.subarray(0, chunk.length);
  }
}
