// The LZ4 frame format, which is the default compression of Feather files. The Parquet library has
// only independent blocks, and a frame's blocks refer to the output of earlier ones.

const MAGIC = 0x184d_2204;
const [HAS_BLOCK_CHECKSUMS, HAS_CONTENT_SIZE] = [0x10, 0x08];
const IS_UNCOMPRESSED = 0x8000_0000;
const MIN_MATCH_BYTES = 4;

/** Returns at most `maxSize` bytes. For invalid input, it throws or returns fewer. */
export function decompressLz4Frame(frame: Uint8Array, maxSize: number): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  if (view.getUint32(0, true) !== MAGIC) throw new Error("a buffer is not an LZ4 frame");
  const flags = view.getUint8(4);
  const output = new Uint8Array(maxSize);
  let position = flags & HAS_CONTENT_SIZE ? 15 : 7;
  let size = 0;

  function readLength(nibble: number): number {
    let length = nibble;
    for (let byte = nibble === 15 ? 255 : 0; byte === 255; length += byte) {
      byte = view.getUint8(position++);
    }
    return length;
  }
  function copyLiteral(length: number): void {
    if (size + length > maxSize || position + length > frame.length) throwLengthError(length);
    for (const end = size + length; size < end;) output[size++] = frame[position++];
  }

  for (let header; (header = view.getUint32(position, true)) !== 0;) {
    position += 4;
    const blockEnd = position + (header % IS_UNCOMPRESSED);
    if (header >= IS_UNCOMPRESSED) copyLiteral(blockEnd - position);
    while (position < blockEnd) {
      const token = view.getUint8(position++);
      copyLiteral(readLength(token >> 4));
      if (position >= blockEnd) break;
      const distance = view.getUint16(position, true);
      position += 2;
      const length = MIN_MATCH_BYTES + readLength(token & 15);
      if (distance === 0 || distance > size || size + length > maxSize) throwLengthError(length);
      for (const end = size + length; size < end; size++) output[size] = output[size - distance];
    }
    if (flags & HAS_BLOCK_CHECKSUMS) position += 4;
  }
  return output.subarray(0, size);
}

function throwLengthError(length: number): never {
  throw new Error(`an LZ4 sequence of ${length} bytes is out of range`);
}
