export function areBytesEqual(a: Uint8Array, b: Uint8Array): boolean {
  const { length } = a;
  if (length !== b.length) return false;
  const left = new DataView(a.buffer, a.byteOffset, length);
  const right = new DataView(b.buffer, b.byteOffset, length);
  let offset = 0;
  for (; offset + 4 <= length; offset += 4) {
    if (left.getInt32(offset, true) !== right.getInt32(offset, true)) return false;
  }
  for (; offset < length; offset++) if (a[offset] !== b[offset]) return false;
  return true;
}
