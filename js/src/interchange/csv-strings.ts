// CSV of JavaScript strings, which go to C++ joined, without being converted to a tensor.
import { checkTensor } from "../tensor/init.js";
import { hasValidShape, viewArrayBytes } from "../tensor/normalize.js";
import type { TensorInit } from "../tensor/types.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { takeOutput } from "../wasm/host.js";
import { copyBytesToWasm, copyTextToWasm } from "../wasm/transfer.js";
import { type Chunk, CHUNK_CHARACTERS } from "./chunks.js";

const MAX_BATCH_LENGTH = 0x2000;

interface Batch {
  /** The index of the first string. */
  readonly start: number;
  /** The concatenated strings. */
  readonly text: string;
  /** Where each string starts in `text`, and then where the last one ends. */
  readonly offsets: Uint32Array;
}

/** Returns `undefined` unless `init` is a valid tensor whose elements are all short strings. */
export function tryEncodeStringArray(init: TensorInit): Generator<Chunk> | undefined {
  const data = (init as { data?: unknown } | undefined)?.data;
  if (!Array.isArray(data) || typeof data[0] !== "string") return undefined;
  const { dtype, shape } = runFullCall(undefined, () => checkTensor(init));
  if (dtype !== "string" || !hasValidShape(shape, data.length)) return undefined;
  const batches = joinBatches(data);
  return batches && encodeBatches(batches, getColumnCount(shape));
}

/** A vector is one column. */
export function getColumnCount(shape: readonly number[]): number {
  return shape.length > 1 ? shape[shape.length - 1] : 1;
}

function joinBatches(values: readonly unknown[]): Batch[] | undefined {
  const batches: Batch[] = [];
  const offsets = new Uint32Array(Math.min(values.length, MAX_BATCH_LENGTH) + 1);
  for (let start = 0, end = 0; start < values.length; start = end) {
    const maxEnd = Math.min(start + MAX_BATCH_LENGTH, values.length);
    let text = "";
    while (end < maxEnd && text.length < CHUNK_CHARACTERS) {
      const value = values[end++];
      if (typeof value !== "string" || value.length > CHUNK_CHARACTERS) return undefined;
      text += value;
      offsets[end - start] = text.length;
    }
    const isWellFormed =
      !/[\ud800-\udfff]/.test(text) ||
      values.slice(start, end).every((value) => (value as string).isWellFormed());
    if (!isWellFormed) return undefined;
    batches.push({ start, text, offsets: offsets.slice(0, end - start + 1) });
  }
  return batches;
}

function* encodeBatches(batches: Batch[], columnCount: number): Generator<Chunk> {
  for (const { start, text, offsets } of batches) {
    yield runFullCall(undefined, () => {
      const core = getFullCore();
      const [address, size] = copyTextToWasm(text, 3 * text.length);
      const offsetsAddress = copyBytesToWasm(viewArrayBytes(offsets));
      core.convertOffsetsToUtf8(address, size, offsetsAddress, offsets.length);
      core.writeCsvCells(
        address,
        offsetsAddress,
        offsets.length - 1,
        start % columnCount,
        columnCount,
      );
      return takeOutput() as Chunk;
    });
  }
}
