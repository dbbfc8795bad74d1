// The table of hyperparameters and metrics. A cell is computed when it is displayed or sorted by,
// since 1,000 runs with hundreds of tags have too many series to summarize at once.
import {
  escapeText,
  formatNumber,
  type LogRun,
  type NumberDtype,
  type RunMetric,
  type SeriesSummary,
  summarizeSeries,
} from "tensorproto";
import { compareSortKeys, type SortKey } from "../../ui/sort-keys.ts";
import type { ProgressTracker } from "../progress.ts";

export type Statistic = RunMetric["statistic"];

export interface RunColumn {
  readonly role: "hparam" | "metric" | "step";
  readonly name: string;
}

interface Metric extends SeriesSummary {
  readonly dtype: NumberDtype;
}

const SUMMARY_KEYS = { last: "last", min: "minimum", max: "maximum" } as const;
const MAX_CELL_LENGTH = 200;

export class RunTable {
  /** Hyperparameters that differ between runs come first, and constant ones last. */
  readonly columns: readonly RunColumn[];
  readonly #runs: readonly LogRun[];
  readonly #runsByTag: ReadonlyMap<string, ReadonlyMap<number, unknown>>;
  readonly #metrics: Map<string, Metric>[];

  /** `runsByTag` has the indexes of the runs that have each scalar tag. */
  constructor(
    runs: readonly LogRun[],
    runsByTag: ReadonlyMap<string, ReadonlyMap<number, unknown>>,
  ) {
    this.#runs = runs;
    this.#runsByTag = runsByTag;
    this.#metrics = runs.map(() => new Map<string, Metric>());
    const names = [...new Set(runs.flatMap((run) => Object.keys(run.effectiveHparams)))].sort();
    const { constant = [], varying = [] } = Object.groupBy(names, (name) =>
      new Set(runs.map((run) => getHparam(run, name))).size > 1 ? "varying" : "constant",
    );
    this.columns = [
      ...varying.map((name) => ({ role: "hparam" as const, name })),
      ...runsByTag.keys().map((name) => ({ role: "metric" as const, name })),
      ...(runsByTag.size > 0 ? [{ role: "step" as const, name: "Last step" }] : []),
      ...constant.map((name) => ({ role: "hparam" as const, name })),
    ];
  }

  async formatCell(runIndex: number, columnIndex: number, statistic: Statistic): Promise<string> {
    const column = this.columns[columnIndex];
    const value = await this.#readCell(runIndex, column, statistic);
    if (typeof value !== "number") return escapeText(String(value ?? "").slice(0, MAX_CELL_LENGTH));
    const metric = column.role === "metric" ? this.#metrics[runIndex].get(column.name) : undefined;
    return formatNumber(value, metric?.dtype ?? "float64");
  }

  /** Returns the index of every run. Missing values and NaN come last in both directions. */
  async sortRuns(
    columnIndex: number,
    isDescending: boolean,
    statistic: Statistic,
    tracker: ProgressTracker,
  ): Promise<number[]> {
    const present = [];
    const missing = [];
    for (const index of this.#runs.keys()) {
      const key = await this.#readCell(index, this.columns[columnIndex], statistic);
      if (key === undefined || Number.isNaN(key)) missing.push(index);
      else present.push({ index, key });
      tracker.taskOptions.onProgress({ bytesRead: index, totalBytes: this.#runs.length });
      await tracker.checkCanceled();
    }
    present.sort((a, b) => (isDescending ? -1 : 1) * compareSortKeys(a.key, b.key));
    return [...present.map(({ index }) => index), ...missing];
  }

  async #readCell(runIndex: number, column: RunColumn, statistic: Statistic): Promise<SortKey> {
    if (column.role === "hparam") return getHparam(this.#runs[runIndex], column.name);
    if (column.role === "metric") {
      return (await this.#readMetric(runIndex, column.name))?.[SUMMARY_KEYS[statistic]]?.value;
    }
    let lastStep: bigint | undefined;
    for (const tag of this.#runs[runIndex].tags) {
      const step = (await this.#readMetric(runIndex, tag))?.last?.step;
      if (step !== undefined && (lastStep === undefined || step > lastStep)) lastStep = step;
    }
    return lastStep;
  }

  async #readMetric(runIndex: number, tag: string): Promise<Metric | undefined> {
    const metrics = this.#metrics[runIndex];
    if (!metrics.has(tag) && this.#runsByTag.get(tag)?.has(runIndex)) {
      const series = await this.#runs[runIndex].readScalarSeries(tag);
      metrics.set(tag, { ...summarizeSeries(series), dtype: series.dtype });
    }
    return metrics.get(tag);
  }
}

function getHparam({ effectiveHparams }: LogRun, name: string): SortKey {
  return Object.hasOwn(effectiveHparams, name) ? effectiveHparams[name] : undefined;
}
