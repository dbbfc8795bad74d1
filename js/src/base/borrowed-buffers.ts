// Tracks the input buffers that belong to the caller, who may overwrite or transfer them after a call.
const borrowedBuffers = /* @__PURE__ */ new WeakSet<ArrayBufferLike>();

export function markAsBorrowed(bytes: Uint8Array): Uint8Array {
  borrowedBuffers.add(bytes.buffer);
  return bytes;
}

/** Also true for any other view of the same buffer, such as an uncompressed member of an archive. */
export function isBorrowed(bytes: Uint8Array): boolean {
  return borrowedBuffers.has(bytes.buffer);
}
