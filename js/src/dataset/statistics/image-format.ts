import { getFullCore, runFullCall } from "../../wasm/full.js";
import { copyBytesToWasm, readTextResult } from "../../wasm/transfer.js";
import { requireBytes, type BytesLike } from "../../base/bytes.js";
import type { ImageFormat } from "./types.js";

/** Returns the image format whose signature `bytes` start with, if any. */
export function detectImageFormat(bytes: BytesLike): ImageFormat | undefined {
  const value = requireBytes(bytes);
  return runFullCall(undefined, () => {
    const format = readTextResult(
      getFullCore().getImageFormat(copyBytesToWasm(value), value.length),
    );
    return format === "" ? undefined : (format as ImageFormat);
  });
}
