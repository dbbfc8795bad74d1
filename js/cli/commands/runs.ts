import { createRunTable, type LogTable, type RunMetric } from "tensorproto";
import { defineCommand } from "../command.js";
import { runWithFileContext } from "../errors.js";
import { corruptionFlags, inputFlags, jsonFlag } from "../flags.js";
import { InputReader } from "../input.js";
import { printJson, printLines } from "../io/stdout.js";
import { LogSet, runFlag } from "../logs/log-set.js";
import {
  formatTextTable,
  getRowJson,
  getTableFormat,
  printTable,
  selectColumns,
} from "../logs/print-table.js";
import { formatOmission } from "../view/text.js";

/** For each of the hyperparameters and the metrics, in a text table. */
const MAX_COLUMN_COUNT = 12;

export const runs = defineCommand({
  name: "runs",
  summary: "Compare training runs by their hyperparameters and metrics",
  operands: ["DIRECTORY..."],
  description: `Prints a row for each run under a log directory: its last step, its hyperparameters,
    and the last value of each scalar. --min and --max give the best value of a tag, and its step.
    Points that a restart has preempted do not count. * is a wildcard in tags.`,
  flags: {
    tag: { value: "TAG", repeats: true, help: "A column with the last value; may repeat" },
    min: { value: "TAG", repeats: true, help: "A column with the best value, if lower is better" },
    max: { value: "TAG", repeats: true, help: "A column with the best value, if higher is better" },
    run: runFlag,
    sort: { value: "COLUMN", help: "Sort by a hyperparameter, a tag or another column" },
    descending: { short: "r", help: "Put the highest value first" },
    all: { short: "a", help: "Show every column of a wide table" },
    csv: { help: "Print CSV" },
    json: jsonFlag,
    ...corruptionFlags,
    ...inputFlags,
  },
  examples: [
    ["The best run first", "tensorproto runs logs --min loss --sort loss"],
    ["For a spreadsheet", "tensorproto runs logs --csv > runs.csv"],
  ],
  async run(paths, flags) {
    const format = getTableFormat(flags);
    const logs = await LogSet.open(paths, new InputReader(flags), { runPatterns: flags.run });
    const listMetrics = (statistic: RunMetric["statistic"], patterns?: string[]) =>
      patterns ? logs.selectTags(patterns).map((tag) => ({ tag, statistic })) : [];
    const metrics = [
      ...listMetrics("last", flags.tag),
      ...listMetrics("min", flags.min),
      ...listMetrics("max", flags.max),
    ];
    const table = await runWithFileContext(logs.location, () =>
      createRunTable(logs.runs, {
        metrics: metrics.length > 0 ? metrics : undefined,
        sortBy: flags.sort,
        descending: flags.descending,
      }),
    );
    if (format === "json") return printJson(table.rows.map((row) => getRunJson(table, row)));
    if (format === "csv" || flags.all) return printTable(table, format);
    const shown = limitColumns(table, flags.sort, metrics.length > 0);
    const omittedCount = table.columns.length - shown.columns.length;
    return printLines([...formatTextTable(shown), ...formatOmission(omittedCount, "column")]);
  },
});

function getRunJson({ columns }: LogTable, row: LogTable["rows"][number]): object {
  return {
    ...getRowJson(columns, row, "key"),
    hparams: getRowJson(columns, row, "hparam"),
    metrics: getRowJson(columns, row, "metric"),
  };
}

/** Of too many hyperparameters, it keeps those that differ between runs. */
function limitColumns(table: LogTable, sortName: string | undefined, keepsMetrics: boolean) {
  const { columns, rows } = table;
  const hparams = columns.filter(({ role }) => role === "hparam");
  const varying = columns.filter(
    ({ role }, index) => role === "hparam" && rows.some((row) => row[index] !== rows[0][index]),
  );
  const isCrowded = hparams.length > MAX_COLUMN_COUNT && rows.length > 1;
  const metrics = columns.filter(({ role }) => role === "metric");
  const shown = new Set([
    ...(isCrowded ? varying : hparams).slice(0, MAX_COLUMN_COUNT),
    ...(keepsMetrics ? metrics : metrics.slice(0, MAX_COLUMN_COUNT)),
  ]);
  return selectColumns(
    table,
    (column) => column.role === "key" || column.name === sortName || shown.has(column),
  );
}
