// Independent encoders of records and checkpoints, so that tests do not rely on the code under test.
import {
  encodeDelimited,
  encodeInteger,
  encodeTag,
  encodeTensorHeader,
  encodeVarint,
  concatBytes,
} from "./wire.js";

const crcTable = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

/** Returns the CRC-32C register after `bytes`. It starts as -1, and the CRC is its complement. */
export function updateCrcRegister(register, bytes) {
  for (let i = 0; i < bytes.length; i++) {
    register = (register >>> 8) ^ crcTable[(register ^ bytes[i]) & 0xff];
  }
  return register;
}

export const encodeMaskedCrc = (crc) =>
  concatBytes(Uint32Array.of(((crc >>> 15) | (crc << 17)) + 0xa282ead8));

/** Returns the masked CRC-32C of the concatenated segments, as four bytes. */
export const computeMaskedCrc = (...segments) =>
  encodeMaskedCrc(~updateCrcRegister(-1, concatBytes(...segments)));

export function encodeRecordHeader(length) {
  const bytes = BigUint64Array.of(BigInt(length));
  return concatBytes(bytes, computeMaskedCrc(bytes));
}

export const frameRecord = (record) =>
  concatBytes(encodeRecordHeader(record.length), record, computeMaskedCrc(record));
export const encodeRecordFile = (records) =>
  new Uint8Array(Buffer.concat(records.map(frameRecord)));

/** Encodes an Example whose feature "id" is `id`. */
export function encodeExample(id) {
  const feature = encodeDelimited(3, encodeDelimited(1, encodeVarint(id)));
  return encodeDelimited(
    1,
    encodeDelimited(1, encodeDelimited(1, "id"), encodeDelimited(2, feature)),
  );
}

/** Encodes `[key, value]` pairs. Each key omits the prefix that it shares with the previous key. */
export function encodeTableBlock(entries) {
  let previous = [];
  const encoded = entries.map(([name, value]) => {
    const key = concatBytes(name);
    let shared = 0;
    while (shared < key.length && key[shared] === previous[shared]) shared++;
    previous = key;
    const lengths = [shared, key.length - shared, value.length].flatMap(encodeVarint);
    return concatBytes(lengths, key.subarray(shared), value);
  });
  return concatBytes(Buffer.concat(encoded), Uint32Array.of(0, 1));
}

/** Encodes a LevelDB table. `compress` returns the Snappy form of a block. */
export function encodeTable(blocks, compress) {
  const stored = [];
  let offset = 0;
  const appendBlock = (block) => {
    const contents = concatBytes(compress ? compress(block) : block, [compress ? 1 : 0]);
    stored.push(contents, computeMaskedCrc(contents));
    const handle = [...encodeVarint(offset), ...encodeVarint(contents.length - 1)];
    offset += contents.length + 4;
    return handle;
  };
  const list = blocks.map((block, i) => [`block ${i}`, appendBlock(block)]);
  const footer = new Uint8Array(40);
  footer.set([...appendBlock(encodeTableBlock([])), ...appendBlock(encodeTableBlock(list))]);
  return concatBytes(...stored, footer, BigUint64Array.of(0xdb4775248b80fb57n));
}

export const createHeaderEntry = (shards = 1, ...more) => [
  "",
  concatBytes(encodeInteger(1, shards), ...more),
];

export function encodeBundleEntry({ dtype = 1, shape, shard = 0, offset = 0, data, size, crc }) {
  return concatBytes(
    encodeTensorHeader(dtype, shape),
    encodeInteger(3, shard),
    encodeInteger(4, offset),
    encodeInteger(5, size ?? data.byteLength),
    encodeTag(6, 5),
    crc ?? computeMaskedCrc(data),
  );
}

/** Returns an index and a shard. A variable is a key, with an encoded entry or `encodeBundleEntry`'s argument. */
export function encodeCheckpoint(variables, { header = createHeaderEntry(), compress } = {}) {
  let end = 0;
  const entries = variables.map(([key, variable]) => {
    if (variable instanceof Uint8Array) return [key, variable];
    const offset = end;
    end += variable.data.byteLength;
    return [key, encodeBundleEntry({ offset, ...variable })];
  });
  const blocks = [encodeTableBlock([header])];
  for (let i = 0; i < entries.length; i += 3)
    blocks.push(encodeTableBlock(entries.slice(i, i + 3)));
  const shard = Buffer.concat(variables.map(([, { data = [] }]) => concatBytes(data)));
  return [
    { path: "ckpt.index", file: encodeTable(blocks, compress) },
    { path: "ckpt.data-00000-of-00001", file: new Uint8Array(shard) },
  ];
}

/** Returns the dtype, stored bytes and checksum of a string variable. */
export function encodeStrings(strings) {
  const bytes = strings.map((string) => concatBytes(string));
  const lengths = Uint32Array.from(bytes, ({ length }) => length);
  const rest = concatBytes(computeMaskedCrc(lengths), Buffer.concat(bytes));
  return {
    dtype: 7,
    data: concatBytes([...lengths].flatMap(encodeVarint), rest),
    crc: computeMaskedCrc(lengths, rest),
  };
}

/** `extents` are [start, length] pairs of numbers under 2^20. A length of -1 is the full dimension. */
export function encodeSliceKey(name, extents) {
  const encodeNumber = (n) => {
    if (n < 64) return [0x80 + n];
    return n < 8192 ? [0xc0 | (n >> 8), n & 0xff] : [0xe0 | (n >> 16), (n >> 8) & 0xff, n & 0xff];
  };
  return concatBytes([0], name, [0, 1, 1, extents.length], extents.flat().flatMap(encodeNumber));
}

/** Encodes the entry that lists the slices of a partitioned variable. */
export function encodePartitionedEntry(dtype, shape, slices) {
  const encodeExtent = ([start, length]) =>
    encodeDelimited(1, encodeInteger(1, start), length < 0 ? [] : encodeInteger(2, length));
  return concatBytes(
    encodeTensorHeader(dtype, shape),
    ...slices.map((each) => encodeDelimited(7, ...each.map(encodeExtent))),
  );
}
