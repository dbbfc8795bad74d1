// The runs of a command's operands.
import { join } from "node:path";
import {
  type LogDirectory,
  type LogRun,
  type LogSource,
  openLogDirectory,
  writeRecords,
} from "tensorproto";
import type { Flags, FlagValues } from "../command.js";
import { CommandError, ExitCode, runWithFileContext, toCommandError } from "../errors.js";
import { createKindError, type Input, type InputReader } from "../input.js";
import { isDirectory } from "../io/file-identity.js";
import { printError, printNote, showProgress } from "../io/stderr.js";
import { createNoMatchError, matchesPattern } from "../select.js";
import { formatCount } from "../view/text.js";
import { mayBeEventLog } from "../event-logs.js";

export const runFlag = {
  value: "RUN",
  repeats: true,
  help: "Only this run of a log, with * as a wildcard; may repeat",
} as const;

export const logFlags = {
  run: runFlag,
  "skip-preempted": { help: "Omit the logged points that a restart has preempted" },
} as const satisfies Flags;

export type LogFlags = FlagValues<typeof logFlags>;

export interface LogSetOptions {
  readonly runPatterns?: readonly string[] | undefined;
  /** The logs are still being written, so runs, tags and the end of a record may come later. */
  readonly isLive?: boolean | undefined;
  /** Values other than scalars will be read, so a stream must be kept in memory. */
  readonly readsValues?: boolean;
  /** The one operand, if it is already open, because a stream cannot be opened twice. */
  readonly input?: Input | undefined;
}

interface OpenedOperand {
  readonly path: string;
  readonly logs: LogDirectory;
  /** The revision that the last `reload` started from. */
  previousRevision: number;
}

export class LogSet {
  /** The selected runs. With several operands, each name starts with its operand. */
  runs: LogRun[] = [];
  /** The name to use in messages. */
  readonly location: string;
  readonly #operands: OpenedOperand[] = [];
  readonly #reportedErrors = new Set<string>();

  private constructor(
    readonly paths: readonly string[],
    readonly reader: InputReader,
    readonly options: LogSetOptions,
  ) {
    this.location = paths.join(", ");
  }

  /** Whatever is unreadable is reported and sets the exit code. The rest is read. */
  static async open(paths: string[], reader: InputReader, options: LogSetOptions): Promise<LogSet> {
    const logSet = new LogSet(paths, reader, options);
    for (const path of paths) {
      try {
        const logs = await logSet.#openOperand(path);
        logSet.#operands.push({ path, logs, previousRevision: -1 });
      } catch (error) {
        logSet.#reportFileError(toCommandError(error, path), paths.length === 1);
      }
    }
    logSet.#updateRuns();
    return logSet;
  }

  /** A table or CSV of one file, or of one directory's own logs, has no run column. */
  get needsRunColumn(): boolean {
    return this.options.isLive === true || this.runs.some(({ name }) => name !== ".");
  }

  /** Returns whether anything has changed. */
  async reload(): Promise<boolean> {
    let hasChanged = false;
    for (const operand of this.#operands) {
      operand.previousRevision = operand.logs.revision;
      if (await runWithFileContext(operand.path, operand.logs.reload)) hasChanged = true;
    }
    this.#updateRuns();
    return hasChanged;
  }

  /** Returns the tags that match `patterns`, or all if there are none. Each pattern must match. */
  selectTags(patterns: readonly string[] = [], { scalarsOnly = true } = {}): string[] {
    const allSeries = this.runs.flatMap(({ series }) => series);
    const candidates = allSeries.filter(({ kind }) => !scalarsOnly || kind === "scalar");
    const tags = [...new Set(candidates.map(({ tag }) => tag))];
    return this.#selectNames(scalarsOnly ? "scalar tag" : "tag", patterns, tags);
  }

  #selectNames(noun: string, patterns: readonly string[], names: string[]): string[] {
    if (patterns.length === 0) return names;
    const matches = patterns.flatMap((pattern) => {
      const found = names.filter((name) => matchesPattern(pattern, name));
      if (found.length > 0 || this.options.isLive) return found;
      throw createNoMatchError(noun, pattern, names, this.location);
    });
    return [...new Set(matches)];
  }

  async #openOperand(path: string): Promise<LogDirectory> {
    const source = isDirectory(path) ? path : await this.#openFile(path);
    const options = { ...this.reader.limits, onProgress: showProgress };
    const logs = await openLogDirectory(source, options);
    if (logs.runs.length > 0 || logs.corruptions.length > 0 || this.options.isLive) return logs;
    const reason = 'the directory has no event log: no file under it has "tfevents" in its name';
    throw new CommandError(reason, path);
  }

  async #openFile(path: string): Promise<LogSource> {
    const input = this.options.input ?? (await this.reader.open(path));
    if (!mayBeEventLog(input)) throw createKindError(input, "an event log");
    if (!input.source.isStream) return path;
    if (this.options.isLive) {
      throw new CommandError("expected a file or a directory to follow, got a stream", input.name);
    }
    // Detection has consumed the start of the stream, so its records are framed again.
    const records = input.file.records({
      raw: true,
      skipDamaged: true,
      onDamage: ({ offset, size, error }) => {
        this.#reportCorruption(toCommandError(error, input.name), offset, size);
      },
    });
    const stream = writeRecords(records);
    return this.options.readsValues ? new Response(stream).blob() : stream;
  }

  #updateRuns(): void {
    const allRuns = this.#operands.flatMap((operand) =>
      operand.logs.runs.map((run): LogRun => {
        const name = this.paths.length > 1 ? join(operand.path, run.name) : run.name;
        const afterRevision = operand.previousRevision;
        // After a reload, only the new scalars are listed.
        return {
          ...run,
          name,
          listScalars: (options) => run.listScalars({ ...options, afterRevision }),
        };
      }),
    );
    const names = allRuns.map(({ name }) => name);
    const selected = new Set(this.#selectNames("run", this.options.runPatterns ?? [], names));
    this.runs = allRuns.filter(({ name }) => selected.has(name));
    const excludedRuns = allRuns.filter(({ name }) => !selected.has(name));
    const excludedFiles = new Set(excludedRuns.flatMap(({ files }) => files));
    for (const { path, logs } of this.#operands) {
      for (const { file, offset, size, error } of logs.corruptions) {
        if (excludedFiles.has(file) || (this.options.isLive && error.code === "TRUNCATED"))
          continue;
        this.#reportCorruption(toCommandError(error, file || path), offset, size);
      }
    }
  }

  #reportCorruption(error: CommandError, offset: number, size: number): void {
    const key = `${error.file ?? ""}:${offset}`;
    if (this.#reportedErrors.has(key)) return;
    this.#reportedErrors.add(key);
    if (this.reader.skipDamaged && size > 0 && error.details.code !== "UNREADABLE_FILE") {
      const range = `${formatCount(size, "byte")} from byte ${offset}`;
      printNote(error.file ?? "", `skipped ${range}: ${error.reason}`);
    } else {
      printError(error.toString());
      process.exitCode = ExitCode.error;
    }
  }

  #reportFileError(error: CommandError, isOnlyOperand: boolean): void {
    const { code = "" } = error.details;
    if (
      this.reader.skipDamaged &&
      ["TRUNCATED", "CORRUPT_FILE", "UNSUPPORTED_FILE"].includes(code)
    ) {
      printNote(error.file ?? "", `skipped the file: ${error.reason}`);
    } else if (isOnlyOperand) {
      throw error;
    } else {
      printError(error.toString());
      process.exitCode = ExitCode.error;
    }
  }
}
