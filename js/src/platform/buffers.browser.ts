/** Browsers have no API that allocates without zeroing. */
export function allocateUninitializedBytes(size: number): Uint8Array {
  return new Uint8Array(size);
}

/** Writes one byte for each character of `text`. */
export function writeLatin1(text: string, target: Uint8Array): void {
  for (let i = 0; i < text.length; i++) target[i] = text.charCodeAt(i);
}
