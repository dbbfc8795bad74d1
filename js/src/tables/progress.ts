import type { TaskOptions } from "../io/types.js";

type ProgressListener = TaskOptions["onProgress"];

/** Reports one of several passes over the same bytes as its share of a single pass. */
export function scaleProgress(
  onProgress: ProgressListener,
  passIndex: number,
  passCount: number,
): ProgressListener {
  if (!onProgress) return undefined;
  return ({ bytesRead, totalBytes }) => {
    const scaled = Math.floor((passIndex * (totalBytes ?? 0) + bytesRead) / passCount);
    onProgress({ bytesRead: scaled, totalBytes });
  };
}
