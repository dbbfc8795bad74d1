import type { TensorProtoError } from "../base/errors.js";
import { FILE_KINDS, HEAD_BYTES } from "../constants.js";
import { getBaseName } from "../io/file-system.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputBuffer } from "../wasm/host.js";
import { isRecordFileName } from "./file-names.js";
import { createRequest, type DetectionResult, runDetector } from "./result.js";
import type { DetectOptions } from "./types.js";

export interface FileProbe {
  /** src/detect/file_probe.h describes each kind. */
  readonly kind: (typeof FILE_KINDS)[number];
  /** The error to throw unless the rest of the file, or its index, shows that it is readable. */
  readonly error: TensorProtoError | undefined;
}

/** Classifies a file by its name and by its first `HEAD_BYTES` bytes after decompression. */
export function probeFile(head: Uint8Array, options: DetectOptions): FileProbe {
  const request = createRequest(options);
  const name = getBaseName(options.name);
  const isNamedAsRecords = name !== undefined && isRecordFileName(name);
  const { kind, error } = runFullCall(request, () =>
    runDetector(request, (hints) => {
      setInputBuffer(head.subarray(0, HEAD_BYTES));
      return getFullCore().probeFile(hints, isNamedAsRecords);
    }),
  ) as DetectionResult & { kind: number };
  return { kind: FILE_KINDS[kind], error };
}

/** Throws if `head` is the start of a file that cannot be a message. */
export function checkSupportedFormat(head: Uint8Array, options: DetectOptions = {}): void {
  const { error } = probeFile(head, options);
  if (error) throw error;
}
