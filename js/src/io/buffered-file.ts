import type { StoredFile } from "./stored-file.js";

const BLOCK_BYTES = 0x1_0000;
const MAX_BUFFERED_READ_BYTES = 0x1000;

/** Returns a view of `file` in which adjacent small reads share one read of a block. */
export function createBufferedFile(file: StoredFile): StoredFile {
  if (file.bytes) return file;
  let block: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() };
  return {
    ...file,
    async read(position, size, target, signal) {
      if (size > MAX_BUFFERED_READ_BYTES) return file.read(position, size, target, signal);
      if (position < block.start || position + size > block.start + block.bytes.length) {
        const blockSize = Math.max(Math.min(BLOCK_BYTES, file.size - position), 0);
        block = { start: position, bytes: await file.read(position, blockSize, undefined, signal) };
      }
      return block.bytes.slice(position - block.start, position - block.start + size);
    },
  };
}
