/** Returns uninitialized bytes in their own buffer. The caller must overwrite all of them. */
export function allocateUninitializedBytes(size: number): Uint8Array {
  return new Uint8Array(Buffer.allocUnsafeSlow(size).buffer);
}

/** Writes one byte for each character of `text`. */
export function writeLatin1(text: string, target: Uint8Array): void {
  target.set(Buffer.from(text, "latin1"));
}
