// The long table: one row for each scalar.
import { escapeText, formatNumber, type LoggedScalar, scalarsToCsv } from "tensorproto";
import { writeOutput } from "../io/output.js";
import { printLines, toJson } from "../io/stdout.js";
import type { LogSet } from "./log-set.js";
import { type TableFormat, toJsonStep } from "./print-table.js";

type ScalarRow = LoggedScalar & { run?: string | undefined; preempted?: boolean | undefined };

export interface ScalarSelection {
  readonly tags: readonly string[];
  readonly skipPreempted: boolean | undefined;
}

/** A row has `preempted` unless such points are skipped. */
export function* listScalarRows(
  logs: LogSet,
  selection: ScalarSelection,
  includesRun = logs.needsRunColumn,
): Generator<ScalarRow> {
  for (const run of logs.runs) {
    for (const scalar of run.listScalars(selection)) {
      const row: ScalarRow = scalar;
      if (selection.skipPreempted) row.preempted = undefined;
      if (includesRun) row.run = run.name;
      yield row;
    }
  }
}

/** Prints one table in several parts, as the logs grow. */
export class ScalarPrinter {
  #hasHeader = false;

  constructor(
    readonly logs: LogSet,
    readonly format: TableFormat,
  ) {}

  async printRows(selection: ScalarSelection): Promise<void> {
    const { logs, format } = this;
    const listRows = () =>
      listScalarRows(logs, selection, format === "json" || logs.needsRunColumn);
    if (logs.options.isLive && listRows().next().done) return;
    if (format === "json") await printLines(listRows().map(formatJsonLine));
    else if (format === "csv") await writeOutput(undefined, this.#formatCsv(listRows()));
    else {
      const hasPreempted = logs.options.isLive ?? listRows().some((row) => row.preempted);
      await printLines(this.#formatText(listRows(), hasPreempted && !selection.skipPreempted));
    }
  }

  async *#formatCsv(rows: Iterable<ScalarRow>): AsyncGenerator<Uint8Array> {
    let dropsHeader = this.#hasHeader;
    this.#hasHeader = true;
    for await (const chunk of scalarsToCsv(rows)) {
      yield dropsHeader ? chunk.subarray(chunk.indexOf(0x0a) + 1) : chunk;
      dropsHeader = false;
    }
  }

  /** The column widths are known in advance and the tag is last, so that rows can be streamed. */
  *#formatText(rows: Iterable<ScalarRow>, showsPreempted: boolean): Generator<string> {
    const { runs, needsRunColumn } = this.logs;
    const runWidth = runs.reduce((width, { name }) => Math.max(width, name.length), "RUN".length);
    const formatRow = ([step, time, value, preempted, run, tag]: string[]) =>
      `${step.padStart(8)}  ${time.padEnd(24)}  ${value.padStart(14)}  ` +
      (showsPreempted ? `${preempted.padEnd("PREEMPTED".length)}  ` : "") +
      (needsRunColumn ? `${run.padEnd(runWidth)}  ${tag}` : tag);
    for (const { tag, step, wallTime, value, dtype, run = "", preempted } of rows) {
      if (!this.#hasHeader)
        yield formatRow(["STEP", "WALL TIME", "VALUE", "PREEMPTED", "RUN", "TAG"]);
      this.#hasHeader = true;
      const numbers = [String(step), formatTime(wallTime), formatNumber(value, dtype)];
      yield formatRow([...numbers, String(preempted), escapeText(run), escapeText(tag)]);
    }
  }
}

function formatJsonLine({ tag, step, wallTime, value, run, preempted }: ScalarRow): string {
  return toJson({ tag, step: toJsonStep(step), wallTime, value, run, preempted });
}

function formatTime(seconds: number): string {
  const date = new Date(seconds * 1000);
  return Number.isNaN(date.getTime()) ? String(seconds) : date.toISOString();
}
