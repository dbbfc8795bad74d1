// A row for each run, with its hyperparameters and metrics.
import { throwOptionError } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import type { NumberDtype } from "../tensor/dtypes.js";
import { checkOptions } from "../wasm/check-options.js";
import { runCall } from "../wasm/instance.js";
import { formatSuggestion } from "../wasm/transfer.js";
import { resolveRuns } from "./resolve-runs.js";
import { type SeriesPoint, summarizeSeries } from "./series.js";
import { createSortKey } from "./sort-by-name.js";
import {
  createKeyColumns,
  createTable,
  listScalarTags,
  type LogCell,
  type LogColumn,
  type LogTable,
  mergeDtypes,
} from "./table.js";
import type { LogRun } from "./types.js";

const STATISTICS = { last: "last", min: "minimum", max: "maximum" } as const;

export interface RunMetric {
  readonly tag: string;
  /** `"min"` and `"max"` give the columns `min(tag)` and `argmin(tag)`, its step, and so on. */
  readonly statistic: keyof typeof STATISTICS;
}

export interface RunTableOptions {
  /** The default is the last value of every scalar tag. */
  metrics?: readonly RunMetric[] | undefined;
  /** The name of a column, or the tag of one of `metrics`. Missing values and NaN come last. */
  sortBy?: string | undefined;
  descending?: boolean | undefined;
}

/** Returns the columns `run` and `step`, its last one, then the hyperparameters and the metrics. */
export async function createRunTable(
  inputRuns: readonly LogRun[],
  options?: RunTableOptions,
): Promise<LogTable> {
  const runs = resolveRuns(inputRuns);
  const { sortBy, descending } = checkOptions(options) ?? {};
  const metrics = options?.metrics ?? listDefaultMetrics(runs);
  checkMetrics(metrics);
  const hparamNames = [...new Set(runs.flatMap((run) => Object.keys(run.effectiveHparams)))].sort();
  const dtypes = new Map<string, NumberDtype>();
  const rows: LogCell[][] = [];
  for (const run of runs) {
    const summaries = new Map<string, ReturnType<typeof summarizeSeries>>();
    let lastStep: bigint | undefined;
    for (const tag of listScalarTags(run)) {
      const series = await run.readScalarSeries(tag);
      const step = series.steps[series.steps.length - 1];
      if (lastStep === undefined || step > lastStep) lastStep = step;
      summaries.set(tag, summarizeSeries(series));
      dtypes.set(tag, mergeDtypes(dtypes.get(tag), series.dtype));
    }
    const hparams = new Map(Object.entries(run.effectiveHparams));
    const getCells = ({ tag, statistic }: RunMetric): LogCell[] => {
      const point: SeriesPoint | undefined = summaries.get(tag)?.[STATISTICS[statistic]];
      return statistic === "last" ? [point?.value] : [point?.value, point?.step];
    };
    const hparamCells = hparamNames.map((name) => hparams.get(name));
    rows.push([run.name, lastStep, ...hparamCells, ...metrics.flatMap(getCells)]);
  }
  const table = createTable(
    [
      ...createKeyColumns("run", "step"),
      ...hparamNames.map((name) => ({ name, role: "hparam" as const })),
      ...metrics.flatMap((metric) => createMetricColumns(metric, dtypes.get(metric.tag))),
    ],
    rows,
  );
  if (sortBy != null) sortRows(rows, findColumn(table, metrics, sortBy), descending);
  else if (descending) rows.reverse();
  return table;
}

function listDefaultMetrics(runs: readonly LogRun[]): RunMetric[] {
  const tags = new Set(runs.flatMap((run) => listScalarTags(run)));
  return Array.from(tags, (tag) => ({ tag, statistic: "last" }));
}

function checkMetrics(metrics: unknown): void {
  const isMetric = (metric: Partial<RunMetric> | null) =>
    typeof metric?.tag === "string" && Object.keys(STATISTICS).includes(metric.statistic ?? "");
  if (Array.isArray(metrics) && Array.from(metrics, isMetric).every(Boolean)) return;
  throwOptionError(
    'metrics must be an array of { tag, statistic: "last", "min" or "max" }',
    metrics,
  );
}

function createMetricColumns(metric: RunMetric, dtype?: NumberDtype): LogColumn[] {
  const { tag, statistic } = metric;
  if (statistic === "last") return [{ name: tag, role: "metric", dtype }];
  return [
    { name: `${statistic}(${tag})`, role: "metric", dtype },
    { name: `arg${statistic}(${tag})`, role: "metric" },
  ];
}

function findColumn({ columns }: LogTable, metrics: readonly RunMetric[], name: string): number {
  const names = columns.map((column) => column.name);
  const metric = metrics.find(({ tag }) => tag === name);
  const index = names.indexOf(name);
  // A metric has precedence over a hyperparameter of the same name, as `loss` often is.
  if (metric && (index < 0 || columns[index].role === "hparam")) {
    return names.indexOf(createMetricColumns(metric)[0].name);
  }
  if (index >= 0) return index;
  const suggestion = runCall(undefined, () => formatSuggestion(name, names));
  const reason = `cannot sort by ${formatName(name)}: the table has no such column${suggestion}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason);
}

/** A hyperparameter can be a number in one run and a string in another. Numbers come first. */
function sortRows(rows: LogCell[][], column: number, descending = false): void {
  const getRank = (cell: LogCell) =>
    cell === undefined || Number.isNaN(cell) ? 2 : Number(typeof cell === "string");
  const getKey = (cell: LogCell) => (typeof cell === "string" ? createSortKey(cell) : (cell ?? 0));
  rows.sort(({ [column]: a }, { [column]: b }) => {
    const [left, right] = descending ? [getKey(b), getKey(a)] : [getKey(a), getKey(b)];
    return getRank(a) - getRank(b) || (left < right ? -1 : Number(left > right));
  });
}
