// Counts the NaNs and infinities of every tensor, a chunk at a time.
import { readTensorStatistics, type TensorEntry, TensorProtoError } from "tensorproto";
import type { ProgressTracker } from "../progress.ts";
import type { TensorRow } from "./table.ts";

export interface NanTotals {
  readonly nanCount: number;
  readonly infinityCount: number;
  /** The number of tensors that have a NaN or an infinity. */
  readonly affectedCount: number;
  readonly unreadableCount: number;
}

/** Sets `nonFinite` in each of `rows` that lacks it, so a canceled count resumes. */
export async function countNans(
  rows: readonly TensorRow[],
  entries: readonly TensorEntry[],
  tracker: ProgressTracker,
): Promise<NanTotals> {
  const { signal, onProgress } = tracker.taskOptions;
  const total = rows.reduce((sum, { count }) => sum + count, 0);
  let completed = 0;
  const totals = { nanCount: 0, infinityCount: 0, affectedCount: 0, unreadableCount: 0 };
  for (const row of rows) {
    const reportFraction = (fraction: number) => {
      onProgress({ bytesRead: completed + fraction * row.count, totalBytes: total });
    };
    reportFraction(0);
    await tracker.checkCanceled();
    row.nonFinite ??= await countTensorNans(entries[row.index], signal, reportFraction);
    completed += row.count;
    if (row.nonFinite === "unreadable") {
      totals.unreadableCount++;
      continue;
    }
    const { nanCount, infinityCount } = row.nonFinite;
    totals.nanCount += nanCount;
    totals.infinityCount += infinityCount;
    totals.affectedCount += Number(nanCount + infinityCount > 0);
  }
  return totals;
}

async function countTensorNans(
  entry: TensorEntry,
  signal: AbortSignal,
  reportFraction: (fraction: number) => void,
) {
  try {
    const { nanCount, positiveInfinityCount, negativeInfinityCount } = await readTensorStatistics(
      entry,
      {
        signal,
        copy: false,
        onProgress: ({ bytesRead, totalBytes }) => {
          reportFraction(totalBytes ? bytesRead / totalBytes : 0);
        },
      },
    );
    return { nanCount, infinityCount: positiveInfinityCount + negativeInfinityCount };
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    return "unreadable";
  }
}
