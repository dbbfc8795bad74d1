// Snappy decompression. src/records/snappy.h has the block framing and the validation.
import { hasErrorCode } from "../base/error-context.js";
import { allocateOrThrow, TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { SNAPPY_PREFIX_BYTES } from "../constants.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputBuffer } from "../wasm/host.js";
import { checkResult } from "../wasm/transfer.js";

/** The members of a ByteReader that are needed for the compressed bytes. */
interface BlockInput {
  readonly bytes: Uint8Array;
  readonly offset: number;
  readonly fill: (size: number) => Promise<boolean>;
  readonly skip: (size: number) => void;
  readonly close: () => Promise<void>;
}

function runWithInput<T>(bytes: Uint8Array, call: () => T, limits?: Limits): T {
  return runFullCall(limits, () => {
    setInputBuffer(bytes);
    return call();
  });
}

export function startsWithSnappyRecords(head: Uint8Array): boolean {
  return runWithInput(head, () => getFullCore().isSnappyRecordFile());
}

/** Decompresses raw Snappy data. Returns `undefined` if it is invalid. */
export async function decompressSnappy(bytes: Uint8Array): Promise<Uint8Array | undefined> {
  // snappyjs trusts the declared size, and does not terminate on some invalid literal lengths.
  if (!runWithInput(bytes, () => getFullCore().isValidSnappyData())) return undefined;
  const { default: snappy } = await import("snappyjs");
  return allocateOrThrow(() => snappy.uncompress(bytes));
}

/** Yields each block of `input`, decompressed. Returns the error of a corrupt or truncated block. */
export async function* decompressSnappyBlocks(
  input: BlockInput,
  limits: Limits,
): AsyncGenerator<Uint8Array, TensorProtoError | undefined> {
  try {
    while (await input.fill(1)) {
      const size = runWithInput(
        input.bytes,
        () => checkResult(getFullCore().getSnappyBlockSize()),
        limits,
      );
      if (size > input.bytes.length) {
        if (await input.fill(size)) continue;
        const reason = `the file ends ${input.bytes.length} bytes into the Snappy block at compressed offset ${input.offset}; it is truncated, or still being written`;
        return new TensorProtoError("TRUNCATED", reason);
      }
      const block = await decompressSnappy(input.bytes.subarray(SNAPPY_PREFIX_BYTES, size));
      if (!block) {
        const reason = `corrupt Snappy block: invalid data in the ${size} bytes at compressed offset ${input.offset}`;
        return new TensorProtoError("CORRUPT_FILE", reason);
      }
      input.skip(size);
      yield block;
    }
    return undefined;
  } catch (error) {
    if (hasErrorCode(error, "CORRUPT_FILE")) return error;
    throw error;
  } finally {
    await input.close();
  }
}
