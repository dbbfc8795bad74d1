// A WebAssembly module as text in a bundle. The build encodes it, and the first call decodes it.
//
// Base64 would hide repeated sequences from gzip, and add 30% to the download. This encoding maps
// each byte value to fixed printable text, one character for the most frequent, and adds 1.5%.
//
// The text encodes numbers. The first 256 are the byte values, by descending frequency. Each later
// number is an index into that table or, from 256, into the result of `computePowerTableRanges`.

const BYTE_VALUE_COUNT = 256;

export function encodeModule(bytes: Uint8Array): string {
  const toLatin1 = (run: Uint8Array) =>
    Array.from(run, (byte) => String.fromCharCode(byte)).join("");
  const shortened = computePowerTableRanges().reduce(
    (text, run, i) => text.replace(toLatin1(run), String.fromCharCode(BYTE_VALUE_COUNT + i)),
    toLatin1(bytes),
  );
  const codes = Array.from(shortened, (character) => character.charCodeAt(0));
  const counts = new Uint32Array(BYTE_VALUE_COUNT);
  for (const code of codes) if (code < BYTE_VALUE_COUNT) counts[code]++;
  const values = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const indexes = codes.map((code) => (code < BYTE_VALUE_COUNT ? values.indexOf(code) : code));
  return [...values, ...indexes].map(encodeNumber).join("");
}

/** Returns character 37 + number % 86, prefixed with "|" from 86, "}" from 172 and "~" from 258. */
function encodeNumber(number: number): string {
  return ["", "|", "}", "~"][Math.floor(number / 86)] + String.fromCharCode(37 + (number % 86));
}

export function decodeModule(text: string): Uint8Array<ArrayBuffer> {
  const runs = computePowerTableRanges();
  const bytes = new Uint8Array(runs.reduce((sum, run) => sum + run.length, text.length));
  let size = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const number = code < 124 ? code - 37 : 86 * (code - 123) + text.charCodeAt(++i) - 37;
    if (number < BYTE_VALUE_COUNT) {
      bytes[size] = size++ < BYTE_VALUE_COUNT ? number : bytes[number];
    } else {
      bytes.set(runs[number - BYTE_VALUE_COUNT], size);
      size += runs[number - BYTE_VALUE_COUNT].length;
    }
  }
  return bytes.subarray(BYTE_VALUE_COUNT, size);
}

/**
 * A tenth of the download would be fast_float's table of the leading 128 bits of 5^-342 to 5^308,
 * which gzip cannot compress. Returns its two ends, because the linker splits the middle at zeros.
 * The third range is fmt's table of the leading 64 bits of 5^-31 to 5^46, rounded up.
 * The encoder omits a range only if the module contains exactly these bytes.
 */
function computePowerTableRanges(): Uint8Array[] {
  const table = new BigUint64Array(2 * (342 + 1 + 308));
  const floatTable = new BigUint64Array(31 + 1 + 46);
  const top = 1n << 256n;
  let power = (1n << 1050n) / 5n ** 342n;
  for (let exponent = -342, at = 0; exponent <= 308; exponent++, power *= 5n) {
    while (power >= top) power >>= 1n;
    // The table rounds these entries up, or they are exact and `power` is slightly too small.
    const leading = (power >> 128n) + (exponent >= -27 && exponent <= 55 ? 1n : 0n);
    table[at++] = leading >> 64n;
    table[at++] = leading;
    // A typed array ignores an index that is out of range.
    floatTable[exponent + 31] = (leading >> 64n) + (exponent >= 0 && exponent <= 27 ? 0n : 1n);
  }
  // Rounding up 5^0 overflowed.
  floatTable[31] = 1n << 63n;
  const bytes = new Uint8Array(table.buffer);
  return [
    bytes.subarray(0, 16 * 342),
    bytes.subarray(16 * (342 + 28)),
    new Uint8Array(floatTable.buffer),
  ];
}
