// A TFRecord reader and writer for the peers, which have none. The reader skips checksum validation.

const CRC_TABLE = new Int32Array(1024);
for (let i = 0; i < CRC_TABLE.length; i++) {
  let crc = i < 256 ? i : CRC_TABLE[i - 256];
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f6_3b78 : 0);
  CRC_TABLE[i] = crc;
}

function computeMaskedCrc(view, offset, end) {
  let crc = -1;
  for (; offset + 4 <= end; offset += 4) {
    crc ^= view.getInt32(offset, true);
    crc =
      CRC_TABLE[768 + (crc & 255)] ^
      CRC_TABLE[512 + ((crc >>> 8) & 255)] ^
      CRC_TABLE[256 + ((crc >>> 16) & 255)] ^
      CRC_TABLE[crc >>> 24];
  }
  for (; offset < end; offset++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ view.getUint8(offset)) & 255];
  return ((~crc >>> 15) | (~crc << 17)) + 0xa282_ead8;
}

export function frameRecords(records) {
  const file = new Uint8Array(records.reduce((size, { length }) => size + length + 16, 0));
  const view = new DataView(file.buffer);
  let offset = 0;
  for (const record of records) {
    const end = offset + 12 + record.length;
    view.setUint32(offset, record.length, true);
    view.setUint32(offset + 8, computeMaskedCrc(view, offset, offset + 8), true);
    file.set(record, offset + 12);
    view.setUint32(end, computeMaskedCrc(view, offset + 12, end), true);
    offset = end + 4;
  }
  return file;
}

export function decodeLastRecord(bytes, decode) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let record;
  for (let offset = 0, size; offset < bytes.length; offset += size + 16) {
    size = view.getUint32(offset, true);
    record = decode(bytes.subarray(offset + 12, offset + 12 + size));
  }
  return record;
}

export async function transformBytes(stream, bytes) {
  const response = new Response(new Blob([bytes]).stream().pipeThrough(stream));
  return new Uint8Array(await response.arrayBuffer());
}

/** Adds the operations that a peer lacks, composed from its readers and writers. */
export function addDerivedOperations(codec) {
  const { decode, encode, fromText, toText, fromJson, toJson } = codec;
  const formatJsonLines = (messages) =>
    `${messages.map((message) => toJson(message)).join("\n")}\n`;
  return {
    byteLength: (message) => encode(message).length,
    clone: (message) => decode(encode(message)),
    binaryToText: toText && ((bytes) => toText(decode(bytes))),
    binaryToJson: toJson && ((bytes) => toJson(decode(bytes))),
    textToBinary: fromText && ((text) => encode(fromText(text))),
    jsonToBinary: fromJson && ((json) => encode(fromJson(json))),
    records: (bytes) => decodeLastRecord(bytes, decode),
    "records, gzip": async (bytes) =>
      decodeLastRecord(await transformBytes(new DecompressionStream("gzip"), bytes), decode),
    writeRecords: (messages) => [frameRecords(messages.map(encode))],
    toJsonLines: toJson && ((messages) => [new TextEncoder().encode(formatJsonLines(messages))]),
    ...codec,
  };
}
