// Writes checkpoints of any size as sparse files, in constant time.
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import {
  encodeBundleEntry,
  encodeCheckpoint,
  encodeMaskedCrc,
  updateCrcRegister,
} from "../support/formats.js";

/** Multiplies two polynomials modulo that of CRC-32C. The highest bit is the constant term. */
function multiplyPolynomials(a, b) {
  let product = 0;
  for (; a !== 0; a <<= 1) {
    if (a < 0) product ^= b;
    b = (b >>> 1) ^ (b & 1 ? 0x82f63b78 : 0);
  }
  return product;
}

/** Each zero byte multiplies the register by x^8, so `count` of them take an exponentiation. */
function appendZeros(register, count) {
  for (let power = 1 << 23; count > 0; count = Math.floor(count / 2)) {
    if (count % 2 === 1) register = multiplyPolynomials(register, power);
    power = multiplyPolynomials(power, power);
  }
  return register;
}

/** Writes one variable whose first byte is 1, whose last byte is 2, and whose others are 0. */
export function writeSparseCheckpoint(directory, { dtype, shape, size, offset = 0 }) {
  const register = updateCrcRegister(appendZeros(updateCrcRegister(-1, [1]), size - 2), [2]);
  const entry = encodeBundleEntry({ dtype, shape, size, offset, crc: encodeMaskedCrc(~register) });
  const [index, shard] = encodeCheckpoint([["large", entry]]);
  writeFileSync(join(directory, index.path), index.file);
  const descriptor = openSync(join(directory, shard.path), "w");
  writeSync(descriptor, Uint8Array.of(1), 0, 1, offset);
  writeSync(descriptor, Uint8Array.of(2), 0, 1, offset + size - 1);
  closeSync(descriptor);
}
