// Independent wire-format encoders, so that tests do not rely on the code under test.

export function encodeVarint(value) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return [...bytes, Number(rest)];
}

/** Concatenates byte arrays, typed arrays and strings (as UTF-8). */
export function concatBytes(...parts) {
  const toBuffer = (part) =>
    ArrayBuffer.isView(part)
      ? Buffer.from(part.buffer, part.byteOffset, part.byteLength)
      : Buffer.from(part);
  return new Uint8Array(Buffer.concat(parts.map(toBuffer)));
}

export const encodeTag = (number, type) => encodeVarint(number * 8 + type);
export const encodeInteger = (number, value) =>
  concatBytes(encodeTag(number, 0), encodeVarint(value));
export const encodeFloat = (number, value) =>
  concatBytes(encodeTag(number, 5), Float32Array.of(value));
export const encodeGroup = (number, ...parts) =>
  concatBytes(encodeTag(number, 3), ...parts, encodeTag(number, 4));

export function encodeDelimited(number, ...parts) {
  const payload = concatBytes(...parts);
  return concatBytes(encodeTag(number, 2), encodeVarint(payload.length), payload);
}

export const encodePacked = (number, values) =>
  encodeDelimited(number, Array.from(values).flatMap(encodeVarint));

/** Encodes the dtype and shape fields of a TensorProto. */
export function encodeTensorHeader(dtype, shape) {
  return concatBytes(
    encodeInteger(1, dtype),
    encodeDelimited(2, ...shape.map((size) => encodeDelimited(2, encodeInteger(1, size)))),
  );
}
