import type { Progress } from "tensorproto";

/** Reports progress from 0 to 1 to the page. It resolves to false if the operation was canceled. */
export type OnProgress = (fraction: number | undefined) => Promise<boolean>;

export interface ProgressTracker {
  /** The options through which a library call reports its progress and is canceled. */
  readonly taskOptions: { signal: AbortSignal; onProgress: (progress: Progress) => void };
  /** Waits for the page's answer to the latest report, and throws if the operation was canceled. */
  readonly checkCanceled: () => Promise<void>;
}

const REPORT_INTERVAL_MS = 50;

export function createProgressTracker(report: OnProgress): ProgressTracker {
  const controller = new AbortController();
  let lastReportTime = performance.now();
  let fraction: number | undefined;
  let lastReport: Promise<void> | undefined;

  function reportIfDue() {
    if (performance.now() - lastReportTime < REPORT_INTERVAL_MS) return lastReport;
    lastReportTime = performance.now();
    return (lastReport = report(fraction).then((shouldContinue) => {
      if (!shouldContinue) controller.abort();
    }));
  }

  return {
    taskOptions: {
      signal: controller.signal,
      onProgress({ bytesRead, totalBytes }) {
        fraction = totalBytes ? bytesRead / totalBytes : undefined;
        void reportIfDue();
      },
    },
    async checkCanceled() {
      await reportIfDue();
      controller.signal.throwIfAborted();
    },
  };
}
