import { readChunk, type StoredFile } from "./stored-file.js";

/** Presents `files` as one file. It verifies the checksum of each before reading from it. */
export function concatenateFiles(
  files: readonly StoredFile[],
  path: string | undefined,
): StoredFile {
  const starts = [0];
  for (const { size } of files) starts.push(starts[starts.length - 1] + size);
  const totalSize = starts[files.length];

  function findFileIndex(position: number): number {
    let low = 0;
    for (let high = files.length; high - low > 1;) {
      const middle = (low + high) >>> 1;
      if (starts[middle] <= position) low = middle;
      else high = middle;
    }
    return low;
  }

  async function read(
    position: number,
    size: number,
    target: Uint8Array = new Uint8Array(size),
    signal?: AbortSignal,
  ) {
    const end = Math.max(Math.min(position + size, totalSize), position);
    for (let start = position; start < end;) {
      const index = findFileIndex(start);
      const segment = target.subarray(
        start - position,
        Math.min(end, starts[index + 1]) - position,
      );
      await files[index].verifyContent?.(signal);
      const chunk = await readChunk(
        files[index],
        start - starts[index],
        segment.length,
        segment,
        signal,
      );
      if (chunk.buffer !== segment.buffer) segment.set(chunk);
      start += segment.length;
    }
    return target.subarray(0, end - position);
  }
  return { path, size: totalSize, read };
}
