// Reads the blocks of the table that stores a checkpoint index.
import { copyError } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { checkMessageSize, type Limits, resolveLimits } from "../base/options.js";
import { TABLE_FOOTER_BYTES } from "../constants.js";
import { decompressSnappy } from "../io/snappy.js";
import { ProgressTracker, readChunk, readRange, type StoredFile } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyBytesToWasm, takeError } from "../wasm/transfer.js";

/** Returns the decompressed data blocks, or `undefined` if `file` does not end as a table does. */
export async function findTableBlocks(
  file: StoredFile,
  options: Limits & TaskOptions,
): Promise<Uint8Array[] | undefined> {
  if (file.size < TABLE_FOOTER_BYTES) return undefined;
  const footer = await readChunk(file, file.size - TABLE_FOOTER_BYTES, TABLE_FOOTER_BYTES);
  const listHandle = runFullCall(undefined, () => {
    const address = copyBytesToWasm(footer);
    if (!getFullCore().isCheckpointFooter(address, footer.length)) return undefined;
    const result = getFullCore().parseCheckpointFooter(address, footer.length, file.size);
    return readColumns(result, [Float64Array])[0];
  });
  if (!listHandle) return undefined;

  const progress = new ProgressTracker(options, file.size);
  const readBlock = async (offset: number, size: number): Promise<Uint8Array> => {
    checkMessageSize(size, resolveLimits(options));
    const stored = await readRange(file, offset, size, progress);
    return decodeBlock(stored).catch((error: unknown) => {
      throw error instanceof TensorProtoError ? copyError(error, { offset }) : error;
    });
  };
  const [listOffset, listSize] = listHandle;
  const list = await readBlock(listOffset, listSize);
  const [handles] = runFullCall(undefined, () => {
    const result = getFullCore().parseCheckpointBlockList(
      copyBytesToWasm(list),
      list.length,
      listOffset,
    );
    return readColumns(result, [Float64Array]);
  });
  const blocks = [];
  for (let i = 0; i < handles.length; i += 2) {
    blocks.push(await readBlock(handles[i], handles[i + 1]));
  }
  progress.add(file.size - progress.bytesRead);
  return blocks;
}

async function decodeBlock(stored: Uint8Array): Promise<Uint8Array> {
  const [[size, isSnappy]] = runFullCall(undefined, () =>
    readColumns(getFullCore().parseCheckpointBlock(copyBytesToWasm(stored), stored.length), [
      Uint32Array,
    ]),
  );
  const contents = stored.subarray(0, size);
  const decompressed = isSnappy ? await decompressSnappy(contents) : contents;
  if (decompressed) return decompressed;
  throw runFullCall(undefined, () => {
    getFullCore().failCheckpointSnappy();
    return takeError();
  });
}
