import { getFullCore, runFullCall } from "../wasm/full.js";
import { type InputSegments, setInputSegments } from "../wasm/host.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { createRequest, getDetectedType, runDetector } from "./result.js";
import type { DetectedType, DetectOptions } from "./types.js";

/** Offsets in the sample must fit in 32 bits. */
const MAX_SAMPLE_BYTES = 0x7fff_ffff;

/**
 * Detects the type of a file's records from a sample. Without `options.type`, it returns `undefined`
 * if no type matches. With it, it returns that type or throws WRONG_TYPE.
 */
export function detectRecords(
  sample: readonly Uint8Array[],
  options: DetectOptions = {},
): DetectedType | undefined {
  const segments: InputSegments = { arrays: [], starts: [], size: 0 };
  for (const record of sample) {
    if (record.length === 0 || segments.size + record.length > MAX_SAMPLE_BYTES) continue;
    segments.arrays.push(record);
    segments.starts.push(segments.size);
    segments.size += record.length;
  }
  const sizes = Uint32Array.from(segments.arrays, ({ length }) => length);
  const request = createRequest(options);
  const result = runFullCall(request, () =>
    runDetector(request, (hints) => {
      setInputSegments(segments);
      const address = copyBytesToWasm(new Uint8Array(sizes.buffer));
      return getFullCore().identifyRecords(hints, address, sizes.length);
    }),
  );
  if (result.error) throw result.error;
  return result.types.length === 0 ? undefined : getDetectedType(result, request);
}
