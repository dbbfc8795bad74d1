// The scalars of several runs in one table: long, wide or aggregated.
import type { Chunk } from "../interchange/chunks.js";
import { type ParquetField, writeParquet } from "../interchange/parquet.js";
import type { NumberDtype } from "../tensor/dtypes.js";
import { checkOptions } from "../wasm/check-options.js";
import { type GroupOptions, groupRuns } from "./group-runs.js";
import { resolveRuns } from "./resolve-runs.js";
import { toTagSet } from "./run.js";
import { aggregateSeries, alignSeries, type SeriesAggregate } from "./series.js";
import {
  createKeyColumns,
  createTable,
  listScalarTags,
  type LogCell,
  type LogColumn,
  type LogTable,
  mergeDtypes,
} from "./table.js";
import type { LogRun, ScalarOptions, ScalarSeries } from "./types.js";

const ROWS_PER_ROW_GROUP = 0x2_0000;
const PARQUET_FIELDS: readonly ParquetField[] = [
  { name: "tag", type: "text" },
  { name: "step", type: "int64" },
  { name: "wall_time", type: "float64" },
  { name: "value", type: "float64" },
  { name: "run", type: "text" },
  { name: "preempted", type: "bool" },
];

export interface WideTableOptions extends ScalarOptions {
  /** Gives a column to each run and rows to each tag, instead of the reverse. */
  byRun?: boolean | undefined;
}

export type AggregateOptions = GroupOptions & Pick<ScalarOptions, "tags">;

export interface GroupAggregate extends SeriesAggregate {
  readonly group: string;
  /** The runs of the group that have the tag. */
  readonly runNames: string[];
  readonly tag: string;
  readonly dtype: NumberDtype;
}

/** Returns a row for each run and step, with a column for each tag, and then `preempted`. */
export async function createWideTable(
  runs: readonly LogRun[],
  options?: WideTableOptions,
): Promise<LogTable> {
  const { tags, skipPreempted, byRun } = checkOptions(options) ?? {};
  const tagSet = toTagSet(tags);
  const sources = resolveRuns(runs).flatMap((run) =>
    listScalarTags(run, tagSet).map((tag) => {
      const [rowName, columnName] = byRun ? [tag, run.name] : [run.name, tag];
      return { run, tag, rowName, columnName };
    }),
  );
  const names = [...new Set(sources.map(({ columnName }) => columnName))];
  const columnIndices = new Map(names.map((name, index) => [name, index]));
  const dtypes: (NumberDtype | undefined)[] = [];
  const rows = [];
  for (const [rowName, rowSources] of Map.groupBy(sources, (source) => source.rowName)) {
    const seriesList: ScalarSeries[] = [];
    const indices = rowSources.map(({ columnName }) => columnIndices.get(columnName) ?? 0);
    for (const [i, { run, tag }] of rowSources.entries()) {
      seriesList.push(await run.readScalarSeries(tag, { skipPreempted }));
      dtypes[indices[i]] = mergeDtypes(dtypes[indices[i]], seriesList[i].dtype);
    }
    for (const { step, preempted, values } of alignSeries(seriesList)) {
      const row: LogCell[] = [rowName, step];
      values.forEach((value, i) => (row[2 + indices[i]] = value));
      if (!skipPreempted) row[2 + names.length] = preempted;
      rows.push(row);
    }
  }
  const columns: LogColumn[] = [
    ...createKeyColumns(byRun ? "tag" : "run", "step"),
    ...names.map((name, index) => ({ name, role: "metric" as const, dtype: dtypes[index] })),
    ...createKeyColumns(...(skipPreempted ? [] : ["preempted"])),
  ];
  return createTable(columns, rows);
}

/** Computes the mean and spread of each scalar tag, over each group of runs, at each step. */
export async function aggregateRuns(
  runs: readonly LogRun[],
  options?: AggregateOptions,
): Promise<GroupAggregate[]> {
  const { tags, ...groupOptions } = checkOptions(options) ?? {};
  const tagSet = toTagSet(tags);
  const aggregates = [];
  for (const [group, members] of groupRuns(resolveRuns(runs), groupOptions)) {
    const sources = members.flatMap((run) =>
      listScalarTags(run, tagSet).map((tag) => ({ run, tag })),
    );
    for (const [tag, tagSources] of Map.groupBy(sources, (source) => source.tag)) {
      const seriesList = await Promise.all(tagSources.map(({ run }) => run.readScalarSeries(tag)));
      const dtype = seriesList.map((series) => series.dtype).reduce(mergeDtypes);
      const runNames = tagSources.map(({ run }) => run.name);
      aggregates.push({ group, runNames, tag, dtype, ...aggregateSeries(seriesList) });
    }
  }
  return aggregates;
}

/** Returns the result of `aggregateRuns` with a row for each group, tag and step. */
export async function createAggregateTable(
  runs: readonly LogRun[],
  options?: AggregateOptions,
): Promise<LogTable> {
  const aggregates = await aggregateRuns(runs, options);
  const rows = aggregates.flatMap((aggregate) => {
    const { group, tag, steps, counts, means, standardDeviations, minimums, maximums } = aggregate;
    return Array.from(steps, (step, i) => {
      const spread = counts[i] > 1 ? standardDeviations[i] : undefined;
      return [group, tag, step, counts[i], means[i], spread, minimums[i], maximums[i]];
    });
  });
  const dtype = aggregates.every((item) => item.dtype === "float32") ? "float32" : "float64";
  const statistics = ["mean", "std", "min", "max"].map((name): LogColumn => ({
    name,
    role: "metric",
    dtype,
  }));
  return createTable([...createKeyColumns("group", "tag", "step", "count"), ...statistics], rows);
}

/** Yields a Parquet file with the columns tag, step, wall_time, value, run and preempted. */
export function runScalarsToParquet(
  runs: readonly LogRun[],
  options?: ScalarOptions,
): AsyncGenerator<Chunk> {
  const { tags, skipPreempted } = checkOptions(options) ?? {};
  const resolvedRuns = resolveRuns(runs);
  function* listRowGroups() {
    const createColumns = () => PARQUET_FIELDS.map((): unknown[] => []);
    let columns = createColumns();
    for (const run of resolvedRuns) {
      for (const point of run.listScalars({ tags, skipPreempted })) {
        const row = [point.tag, point.step, point.wallTime, point.value, run.name, point.preempted];
        for (const [index, column] of columns.entries()) column.push(row[index]);
        if (columns[0].length < ROWS_PER_ROW_GROUP) continue;
        yield columns;
        columns = createColumns();
      }
    }
    if (columns[0].length > 0) yield columns;
  }
  return writeParquet(PARQUET_FIELDS, listRowGroups());
}
