import { createHash } from "node:crypto";

/** Returns `size` pseudorandom bytes that depend only on `seed`. */
export function createRandomBytes(seed, size) {
  return new Uint8Array(createHash("shake256", { outputLength: size }).update(`${seed}`).digest());
}

/** Returns a copy of `bytes` with one to three bytes replaced. */
export function corruptBytes(bytes, seed) {
  const randomWords = new Uint32Array(createRandomBytes(seed, 16).buffer);
  const copy = new Uint8Array(bytes);
  for (const word of randomWords.subarray(1, 2 + (randomWords[0] % 3)))
    copy[(word >>> 8) % copy.length] = word;
  return copy;
}

/** Returns a copy of `bytes` with one bit inverted in the byte at `index`. */
export const flipBit = (bytes, index) => bytes.with(index, bytes[index] ^ 0x40);
