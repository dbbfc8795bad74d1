// These benchmark cases run in Node and in a browser.
import { open } from "tensorproto";

export async function readRecords(source) {
  const file = await open(source);
  let checkValue = 0;
  for await (const { features } of file.records()) {
    checkValue += Number(features.feature.id.int64List.value[0]);
  }
  return { checkValue, bytes: file.size, resultBytes: 0 };
}

/** The lower bound for `readRecords`: reads the file in chunks of the same size, without processing. */
export async function readRawFile(source) {
  const CHUNK_BYTES = 4 << 20;
  const handle =
    typeof source === "string" && (await process.getBuiltinModule("fs/promises").open(source));
  const { size } = handle ? await handle.stat() : source[0];
  const read = async (offset) =>
    handle
      ? (await handle.read(new Uint8Array(CHUNK_BYTES), 0, CHUNK_BYTES, offset)).bytesRead
      : (await source[0].slice(offset, offset + CHUNK_BYTES).arrayBuffer()).byteLength;
  let bytes = 0;
  for (let offset = 0, pendingRead = read(0); offset < size; offset += CHUNK_BYTES) {
    const next = read(offset + CHUNK_BYTES);
    bytes += await pendingRead;
    pendingRead = next;
  }
  return { checkValue: bytes, bytes, resultBytes: 0 };
}

export async function readLastVariable(source) {
  let last;
  for await (const entry of (await open(source)).tensors()) last = entry;
  const { data } = await last.read();
  // Keep `data` reachable until the memory has been measured.
  globalThis.result = data;
  return { checkValue: data.at(-1), bytes: data.byteLength, resultBytes: data.byteLength };
}
