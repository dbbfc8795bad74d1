// Prints the tables that the library makes of runs.
import {
  escapeText,
  formatNumber,
  type LogCell,
  type LogColumn,
  type LogTable,
  logTableToCsv,
} from "tensorproto";
import { UsageError } from "../errors.js";
import { writeOutput } from "../io/output.js";
import { printLines, toJson } from "../io/stdout.js";
import { formatColumns } from "../view/text.js";

export type TableFormat = "text" | "csv" | "json";

export function getTableFormat({ csv, json }: { csv?: boolean; json?: boolean }): TableFormat {
  if (csv && json) throw new UsageError("choose one of --csv and --json");
  return csv ? "csv" : json ? "json" : "text";
}

/** JSON has one line for each row. */
export function printTable(table: LogTable, format: TableFormat): Promise<void> {
  if (format === "csv") return writeOutput(undefined, logTableToCsv(table));
  if (format === "text") return printLines(formatTextTable(table));
  return printLines(table.rows.values().map((row) => toJson(getRowJson(table.columns, row))));
}

/** Returns the cells of `row` that have a value, and whose columns have `role` if it is given. */
export function getRowJson(
  columns: readonly LogColumn[],
  row: readonly LogCell[],
  role?: LogColumn["role"],
): Record<string, LogCell> {
  return Object.fromEntries(
    columns.flatMap((column, index) => {
      const cell = row[index];
      if (cell === undefined || (role !== undefined && column.role !== role)) return [];
      // Names are unique within a role, without a suffix.
      const name = role === undefined ? column.name : (column.loggedName ?? column.name);
      return [[name, typeof cell === "bigint" ? toJsonStep(cell) : cell]];
    }),
  );
}

/** A step is a number, unless that would round it. */
export function toJsonStep(step: bigint): number | bigint {
  return Number.isSafeInteger(Number(step)) ? Number(step) : step;
}

export function selectColumns(
  { columns, rows }: LogTable,
  isSelected: (column: LogColumn, index: number) => boolean,
): LogTable {
  const indices = [...columns.keys()].filter((index) => isSelected(columns[index], index));
  return {
    columns: indices.map((index) => columns[index]),
    rows: rows.map((row) => indices.map((index) => row[index])),
  };
}

export function formatTextTable({ columns, rows }: LogTable): string[] {
  const header = columns.map(({ name, role }) =>
    role === "key" ? name.toUpperCase() : escapeText(name),
  );
  const numberColumns = [...columns.keys()].filter((index) =>
    rows.some((row) => typeof row[index] === "number" || typeof row[index] === "bigint"),
  );
  const cells = rows.map((row) => columns.map(({ dtype }, index) => formatCell(row[index], dtype)));
  return formatColumns([header, ...cells], numberColumns);
}

export function formatCell(cell: LogCell, dtype: LogColumn["dtype"] = "float64"): string {
  if (typeof cell === "number") return formatNumber(cell, dtype);
  return typeof cell === "string" ? escapeText(cell) : String(cell ?? "-");
}
