// Decides whether a path holds training logs.
import { dirname, relative } from "node:path";
import { type DiscoveredSource, discoverSources, type Limits, openLogDirectory } from "tensorproto";
import { type CommandError, runWithFileContext, toCommandError } from "./errors.js";
import type { Input } from "./input.js";
import { isDirectory } from "./io/file-identity.js";
import type { ReportStyle } from "./show/report.js";

/** A new log has no record yet from which to detect its type. */
export function mayBeEventLog({ file }: Input): boolean {
  return file.kind === "records" && (file.type ?? "tensorflow.Event") === "tensorflow.Event";
}

/** Lists the models, checkpoints and event logs under `path`, if it is a directory. */
async function scanDirectory(path: string): Promise<DiscoveredSource<string>[]> {
  if (!isDirectory(path)) return [];
  const sources = await runWithFileContext(path, () => discoverSources(path));
  return sources.filter(({ kind }) => kind !== "file");
}

/** Returns whether `path` is a directory of event logs, and not itself a model or a checkpoint. */
export async function isLogDirectory(
  path: string,
  { ignoresWeights = false } = {},
): Promise<boolean> {
  const sources = await scanDirectory(path);
  const hasWeights = sources.some(
    ({ kind, name }) =>
      kind !== "eventLog" && relative(path, kind === "checkpoint" ? dirname(name) : name) === "",
  );
  return (ignoresWeights || !hasWeights) && sources.some(({ kind }) => kind === "eventLog");
}

/** Replaces each directory that has event logs by those logs. `open` would read only one of them. */
export async function expandLogDirectories(paths: string[]): Promise<string[]> {
  const expanded = [];
  for (const path of paths) {
    const sources = await scanDirectory(path);
    const logs = sources.filter(({ kind }) => kind === "eventLog");
    const isExpanded = logs.length > 0 && !isSingleLog(sources);
    expanded.push(isExpanded ? logs.map(({ source }) => source) : [path]);
  }
  return expanded.flat();
}

export interface ShowTarget {
  readonly path: string;
  /** Whether `path` stands for the logs of a directory, and not for what `open` finds there. */
  readonly isLogs: boolean;
}

/** Replaces each directory that has event logs by its models, its checkpoints and its logs. */
export async function listShowTargets(paths: string[], style: ReportStyle): Promise<ShowTarget[]> {
  const targets = [];
  for (const path of paths) {
    const sources = await scanDirectory(path);
    const hasLogs = sources.some(({ kind }) => kind === "eventLog");
    // The JSON of a directory that is one log is that of the file.
    if (!hasLogs || (style.json && isSingleLog(sources))) {
      targets.push({ path, isLogs: false });
      continue;
    }
    for (const { kind, source } of sources) {
      if (style.raw || kind !== "eventLog") targets.push({ path: source, isLogs: false });
    }
    if (!style.raw) targets.push({ path, isLogs: true });
  }
  return targets;
}

function isSingleLog(sources: DiscoveredSource<string>[]): boolean {
  return sources.length === 1 && sources[0].run === ".";
}

/** Returns the errors of an event log besides `firstError`, at which `checkFile` has stopped. */
export async function findOtherLogErrors(
  { name, file, source }: Input,
  firstError: CommandError,
  limits: Limits,
): Promise<CommandError[]> {
  const { record } = firstError.details;
  if (file.type !== "tensorflow.Event" || source.isStream || record === undefined) return [];
  const { corruptions } = await openLogDirectory(file.path ?? name, limits);
  return corruptions
    .filter(({ error }) => error.record !== record)
    .map(({ error }) => toCommandError(error, name));
}
