import { createAggregateTable, createWideTable, type LogTable } from "tensorproto";
import { defineCommand, type Flags, type FlagValues } from "../command.js";
import { runWithFileContext, UsageError } from "../errors.js";
import { corruptionFlags, inputFlags } from "../flags.js";
import { InputReader } from "../input.js";
import { printNote } from "../io/stderr.js";
import { writeStdout } from "../io/stdout.js";
import { ScalarPrinter } from "../logs/list-scalars.js";
import { logFlags, LogSet } from "../logs/log-set.js";
import { plotAggregates, plotRuns } from "../logs/plot.js";
import { getTableFormat, printTable, selectColumns } from "../logs/print-table.js";

const POLL_INTERVAL_MS = 1000;
const CLEAR_SCREEN = "\x1b[H\x1b[2J";

const scalarFlags = {
  tag: { value: "TAG", repeats: true, help: "Only this tag, with * as a wildcard; may repeat" },
  ...logFlags,
  wide: { help: "Print a row for each step, with a column for each tag" },
  "by-run": { help: "Like --wide, with a column for each run" },
  aggregate: { help: "Print the mean and spread of runs that differ only in their seed" },
  "group-by": {
    value: "HPARAM",
    repeats: true,
    help: "Aggregate the runs that share this hyperparameter; may repeat",
  },
  "group-pattern": {
    value: "REGEXP",
    parse: parseRegExp,
    help: "Aggregate the runs whose names have equal capture groups",
  },
  plot: { help: "Draw each curve in the terminal" },
  follow: { short: "f", help: "Keep running, and print what is appended" },
  csv: { help: "Print CSV" },
  json: { help: "Print a line of JSON for each row" },
} as const satisfies Flags;

type ScalarFlags = FlagValues<typeof scalarFlags>;

export const scalars = defineCommand({
  name: "scalars",
  summary: "Print, aggregate or plot the scalars of training logs",
  operands: ["FILE..."],
  description: `Prints each scalar of TensorBoard event logs, in the order in which they were written.
    FILE may be a directory: every run under it is read, oldest log first. A point is preempted if
    a later one has the same or an earlier step, as after a restart. Tables mark those points;
    aggregates and curves omit them.`,
  flags: { ...scalarFlags, ...corruptionFlags, ...inputFlags },
  examples: [
    ["One curve", "tensorproto scalars logs --tag loss --plot"],
    ["All of them, for a spreadsheet", "tensorproto scalars logs --wide --csv > scalars.csv"],
    ["The mean over seeds", "tensorproto scalars logs --tag loss --aggregate"],
  ],
  async run(paths, flags) {
    const format = getTableFormat(flags);
    checkLayoutFlags(flags);
    const options = { runPatterns: flags.run, isLive: flags.follow };
    const logs = await LogSet.open(paths, new InputReader(flags), options);
    const isLong = !isAggregated(flags) && !isWide(flags) && !flags.plot;
    const printer = new ScalarPrinter(logs, format);
    for (;;) {
      const tags = logs.selectTags(flags.tag);
      if (tags.length === 0 && !process.exitCode && !flags.follow) {
        printNote(logs.location, "no scalars found");
      }
      if (isLong) await printer.printRows({ tags, skipPreempted: flags["skip-preempted"] });
      else await runWithFileContext(logs.location, () => printSnapshot(logs, tags, flags));
      if (!flags.follow) return;
      do await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
      while (!(await logs.reload()));
    }
  },
});

function isAggregated(flags: ScalarFlags): boolean {
  return (flags.aggregate ?? flags["group-by"] ?? flags["group-pattern"]) !== undefined;
}

function isWide(flags: ScalarFlags): boolean {
  return (flags.wide ?? flags["by-run"]) !== undefined;
}

function checkLayoutFlags(flags: ScalarFlags): void {
  if (flags["group-by"] && flags["group-pattern"]) {
    throw new UsageError("choose one of --group-by and --group-pattern");
  }
  if (isWide(flags) && (isAggregated(flags) || flags.plot)) {
    throw new UsageError("--wide and --by-run cannot be combined with --aggregate or --plot");
  }
  if (flags.plot && (flags.csv || flags.json)) {
    throw new UsageError("choose one of --plot, --csv and --json");
  }
}

/** Prints a view whose earlier rows can change, so that --follow must print all of it again. */
async function printSnapshot(logs: LogSet, tags: string[], flags: ScalarFlags): Promise<void> {
  if (flags.follow && process.stdout.isTTY) await writeStdout(CLEAR_SCREEN);
  if (flags.follow && tags.length === 0) return;
  const { runs } = logs;
  const format = getTableFormat(flags);
  if (isAggregated(flags)) {
    const options = { tags, groupBy: flags["group-by"], groupPattern: flags["group-pattern"] };
    if (flags.plot) return plotAggregates(runs, options);
    return printTable(await createAggregateTable(runs, options), format);
  }
  if (flags.plot) return plotRuns(runs, tags);
  const [skipPreempted, byRun] = [flags["skip-preempted"], flags["by-run"]];
  const table = await createWideTable(runs, { tags, skipPreempted, byRun });
  return printTable(format === "text" ? omitIdleColumns(table, logs) : table, format);
}

/** Omits the columns `run` and `preempted` where they say nothing, as the long table does. */
function omitIdleColumns(table: LogTable, logs: LogSet): LogTable {
  return selectColumns(table, ({ name, role }, index) => {
    if (role !== "key") return true;
    if (name === "run") return logs.needsRunColumn;
    return name !== "preempted" || table.rows.some((row) => row[index]);
  });
}

function parseRegExp(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch {
    throw new UsageError(`takes a regular expression, not ${JSON.stringify(text)}`);
  }
}
