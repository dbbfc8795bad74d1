// The form of the tables about runs, and its CSV.
import { runWithShapeCheck } from "../base/arguments.js";
import { type Chunk, createLineChunks } from "../interchange/chunks.js";
import { formatTextCell } from "../interchange/csv-cell.js";
import { formatNumber } from "../interchange/format.js";
import { createNameAssigner } from "../interchange/names.js";
import type { NumberDtype } from "../tensor/dtypes.js";
import type { LogRun } from "./types.js";

/** `undefined` is a value that the row does not have. */
export type LogCell = string | number | bigint | boolean | undefined;

export interface LogColumn {
  /** Unique in its table. */
  readonly name: string;
  /** The name of the tag or hyperparameter, if `name` has a suffix to make it unique. */
  readonly loggedName?: string | undefined;
  /** `"key"` is for the columns that identify a row, such as the run and the step. */
  readonly role: "key" | "hparam" | "metric";
  /** The precision of its numbers. The default is `"float64"`. */
  readonly dtype?: NumberDtype | undefined;
}

export interface LogTable {
  readonly columns: readonly LogColumn[];
  readonly rows: readonly (readonly LogCell[])[];
}

export function createKeyColumns(...names: string[]): LogColumn[] {
  return names.map((name) => ({ name, role: "key" }));
}

/** Of columns with equal names, a key column keeps it, or else a metric. The others get a suffix. */
export function createTable(columns: readonly LogColumn[], rows: LogTable["rows"]): LogTable {
  const assignName = createNameAssigner(columns.map(({ name }) => name));
  const uniqueColumns = [...columns];
  for (const role of ["key", "metric", "hparam"]) {
    for (const [index, column] of columns.entries()) {
      if (column.role !== role) continue;
      const name = assignName(column.name);
      if (name !== column.name) uniqueColumns[index] = { ...column, name, loggedName: column.name };
    }
  }
  return { columns: uniqueColumns, rows };
}

export function mergeDtypes(dtype: NumberDtype | undefined, other: NumberDtype): NumberDtype {
  return dtype === undefined || dtype === other ? other : "float64";
}

/** Returns the scalar tags of `run` that are in `selectedTags`, or all if that is undefined. */
export function listScalarTags(run: LogRun, selectedTags?: ReadonlySet<string>): string[] {
  return run.series
    .filter(({ kind, tag }) => kind === "scalar" && (selectedTags?.has(tag) ?? true))
    .map(({ tag }) => tag);
}

/** Yields CSV with a header row. Numbers have the shortest digits that identify them. */
export function logTableToCsv(table: LogTable): AsyncGenerator<Chunk> {
  const expected = "a table of runs or scalars";
  const { columns, rows } = runWithShapeCheck(expected, () => ({
    columns: table.columns,
    rows: [table.columns.map(({ name }) => name), ...table.rows],
  }));
  const formatCell = (cell: LogCell, index: number) => {
    if (typeof cell === "string") return formatTextCell(cell, index);
    if (typeof cell !== "number") return String(cell ?? "");
    return formatNumber(cell, columns[index].dtype ?? "float64");
  };
  return createLineChunks(rows, (row) =>
    runWithShapeCheck(expected, () => columns.map((_, i) => formatCell(row[i], i)).join(",")),
  );
}
