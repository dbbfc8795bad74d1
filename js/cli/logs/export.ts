// Exports training logs: the scalars as one table, or every value as files.
import { join } from "node:path";
import { readValueFiles, runScalarsToParquet, scalarsToCsv } from "tensorproto";
import { CommandError, iterateWithFileContext, UsageError } from "../errors.js";
import type { Input, InputReader } from "../input.js";
import { getFileIdentity } from "../io/file-identity.js";
import { isDirectoryPath, isStdout, writeDirectory, writeOutput } from "../io/output.js";
import { printNote } from "../io/stderr.js";
import { checkOutputIsNotInput } from "../overwrite.js";
import { listScalarRows } from "./list-scalars.js";
import { type LogFlags, LogSet } from "./log-set.js";

interface LogExportFlags extends LogFlags {
  readonly output?: string;
  readonly to?: string;
  readonly schema?: string;
}

/** `format` is that of the output, or the default for a directory. `input` is `path`, if it is open. */
export async function exportLogs(
  [path, ...patterns]: string[],
  format: string,
  flags: LogExportFlags,
  reader: InputReader,
  input?: Input,
): Promise<void> {
  const { output, run: runPatterns, "skip-preempted": skipPreempted } = flags;
  const directory = output !== undefined && isDirectoryPath(output) ? output : undefined;
  const tableFormat = directory === undefined ? format : (flags.to ?? "csv");
  if (tableFormat !== "csv" && tableFormat !== "parquet") {
    const choices = "csv, parquet or jsonl, or to a directory/";
    throw new UsageError(
      `the logs of ${path} can be exported as ${choices}, not as ${tableFormat}`,
    );
  }
  const readsValues = directory !== undefined;
  const logs = await LogSet.open([path], reader, { runPatterns, input, readsValues });
  const tags = logs.selectTags(patterns, { scalarsOnly: !readsValues });
  if (tags.length === 0 && !process.exitCode) {
    printNote(path, `no ${readsValues ? "values" : "scalars"} found`);
  }
  const selection = { tags, skipPreempted };
  const tableName = `scalars.${tableFormat}`;
  const tablePath = directory === undefined ? output : join(directory, tableName);
  checkOutputIsNotInput(tablePath, [
    ...logs.runs.flatMap(({ files }) => files),
    flags.schema ?? "",
  ]);
  // What was readable never replaces an existing file, which may be complete.
  if (process.exitCode && tablePath && !isStdout(tablePath) && getFileIdentity(tablePath)) {
    const reason = "not replaced, because a log has an error; --skip-damaged exports the rest";
    throw new CommandError(reason, tablePath);
  }
  const table =
    tableFormat === "csv"
      ? scalarsToCsv(listScalarRows(logs, selection))
      : runScalarsToParquet(logs.runs, selection);
  if (directory === undefined) return writeOutput(output, table);
  async function* listFiles() {
    if (!listScalarRows(logs, selection).next().done) yield [tableName, table] as const;
    yield* readValueFiles(logs.runs, selection);
  }
  return writeDirectory(directory, iterateWithFileContext(path, listFiles()));
}
