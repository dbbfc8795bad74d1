// The string weights of TensorFlow.js, in which a length precedes each element.
import { allocateOrThrow } from "../base/errors.js";
import { STRING_PREFIX_BYTES } from "../constants.js";
import { ProgressTracker, readChunk, readRange, type StoredFile } from "../io/stored-file.js";
import { getElementCount } from "../tensor/facts.js";
import { StringList } from "../tensor/string-list.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { checkDecodedSize, type WeightReader } from "./entry.js";
import type { LocateWeight } from "./numbers.js";
import type { Weight } from "./read-index.js";

const MAX_SCAN_BYTES = 0x10_0000;
/** A scan reads this much for each remaining string, so that a short list is a short read. */
const ESTIMATED_STRING_BYTES = 64;

export interface StringScan {
  readonly stringBytes: number;
  /** False if the file ends before the last length. */
  readonly isComplete: boolean;
}

/** Sums the lengths of a weight's strings, which start at `offset`. */
export async function scanStrings(
  { shape }: Weight,
  file: StoredFile,
  offset: number,
  signal: AbortSignal | undefined,
  onLengths?: (lengths: Uint32Array) => void,
): Promise<StringScan> {
  let remainingCount = getElementCount(shape);
  let stringBytes = 0;
  for (let position = offset; remainingCount > 0 && position + STRING_PREFIX_BYTES <= file.size;) {
    const estimate = Math.min(remainingCount * ESTIMATED_STRING_BYTES, MAX_SCAN_BYTES);
    const chunk = await readChunk(
      file,
      position,
      Math.min(estimate, file.size - position),
      undefined,
      signal,
    );
    const [lengths, [end]] = runFullCall(undefined, () =>
      readColumns(
        getFullCore().scanStringLengths(copyBytesToWasm(chunk), chunk.length, remainingCount),
        [Uint32Array, Float64Array],
      ),
    );
    onLengths?.(lengths);
    remainingCount -= lengths.length;
    stringBytes += end - STRING_PREFIX_BYTES * lengths.length;
    position += end;
  }
  return { stringBytes, isComplete: remainingCount === 0 };
}

export function createStringReader(weight: Weight, locate: LocateWeight): WeightReader {
  return {
    async read(options) {
      const { file, offset } = await locate(options.signal);
      checkDecodedSize(weight.size, 0, options);
      const offsets = allocateOrThrow(() => new Uint32Array(getElementCount(weight.shape) + 1));
      let count = 0;
      const { stringBytes } = await scanStrings(weight, file, offset, options.signal, (lengths) => {
        for (const length of lengths) offsets[count + 1] = offsets[count++] + length;
      });
      const size = weight.size + stringBytes;
      checkDecodedSize(size, 0, options);
      const stored = await readRange(file, offset, size, new ProgressTracker(options, size));
      const bytes = allocateOrThrow(() => new Uint8Array(stringBytes));
      for (let i = 0; i < count; i++) {
        const prefixBytes = STRING_PREFIX_BYTES * (i + 1);
        bytes.set(
          stored.subarray(prefixBytes + offsets[i], prefixBytes + offsets[i + 1]),
          offsets[i],
        );
      }
      return { dtype: "string", shape: [...weight.shape], data: new StringList(bytes, offsets) };
    },
    async validate(options) {
      // Locating a weight scans all the strings of its group.
      await locate(options.signal);
    },
  };
}
