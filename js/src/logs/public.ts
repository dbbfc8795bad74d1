export { diffLogDirectories } from "./diff-logs.js";
export { openLogDirectory } from "./directory.js";
export type { GroupOptions } from "./group-runs.js";
export { createRunTable, type RunMetric, type RunTableOptions } from "./run-table.js";
export {
  type AggregateOptions,
  aggregateRuns,
  createAggregateTable,
  createWideTable,
  type GroupAggregate,
  runScalarsToParquet,
  type WideTableOptions,
} from "./scalar-tables.js";
export {
  downsampleCurve,
  type SeriesPoint,
  type SeriesSummary,
  smoothValues,
  summarizeSeries,
} from "./series.js";
export { type LogCell, type LogColumn, type LogTable, logTableToCsv } from "./table.js";
export type * from "./types.js";
export { readValueFiles, type ValueFileOptions } from "./value-files.js";
