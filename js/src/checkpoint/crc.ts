import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputBuffer } from "../wasm/host.js";

/** Returns the unmasked CRC-32C `crc`, extended with `bytes`, which are under 4 GiB. */
export function extendCrc(crc: number, bytes: Uint8Array): number {
  return runFullCall(undefined, () => {
    setInputBuffer(bytes);
    return getFullCore().extendCheckpointCrc(crc);
  });
}
