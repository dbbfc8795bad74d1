import { existsSync, readFileSync } from "node:fs";
import { parseArguments } from "./arguments.js";
import type { Command } from "./command.js";
import { check } from "./commands/check.js";
import { convert } from "./commands/convert.js";
import { deleteCommand } from "./commands/delete.js";
import { copy } from "./commands/copy.js";
import { diffCommand } from "./commands/diff.js";
import { exportCommand } from "./commands/export.js";
import { fields } from "./commands/fields.js";
import { format } from "./commands/format.js";
import { get } from "./commands/get.js";
import { importCommand } from "./commands/import.js";
import { records } from "./commands/records.js";
import { images, reshard, sample, shuffle, split } from "./commands/reshard.js";
import { request } from "./commands/request.js";
import { runs } from "./commands/runs.js";
import { scalars } from "./commands/scalars.js";
import { set } from "./commands/set.js";
import { show } from "./commands/show.js";
import { stats } from "./commands/stats.js";
import { tensors } from "./commands/tensors.js";
import { trace } from "./commands/trace.js";
import { toCommandError, ExitCode, formatSuggestion, UsageError } from "./errors.js";
import { formatCommandHelp, formatOverview } from "./help.js";
import { closeSources } from "./io/source.js";
import { hideProgress, printError } from "./io/stderr.js";
import { ClosedPipeError, printLines } from "./io/stdout.js";
import { preloadSchema } from "./schema.js";
import { escapeLineFeeds } from "./view/text.js";

const commands = [
  show,
  convert,
  check,
  diffCommand,
  fields,
  get,
  set,
  deleteCommand,
  format,
  tensors,
  exportCommand,
  importCommand,
  copy,
  records,
  stats,
  reshard,
  split,
  sample,
  shuffle,
  images,
  runs,
  scalars,
  request,
  trace,
];

const findCommand = (name?: string) => commands.find((command) => command.name === name);

async function dispatchCommand([name, ...args]: string[]): Promise<void> {
  const command = findCommand(name);
  if (command) {
    const parsed = parseArguments(command, args);
    if (!parsed) return printLines(formatCommandHelp(command));
    await preloadSchema(parsed.flags);
    return command.run(parsed.operands, parsed.flags);
  }
  if (["--version", "-V", "-v"].includes(name)) return printLines([readVersion()]);
  if (!["--help", "-h", "help"].includes(name)) throw createUnknownCommandError(name);
  return args.length > 0
    ? dispatchCommand([args[0], "--help"])
    : printLines(formatOverview(commands));
}

function readVersion(): string {
  const manifest = readFileSync(new URL("../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

function createUnknownCommandError(name: string): UsageError {
  const names = [...commands.map((command) => command.name), "help", "--help", "--version"];
  const hint = existsSync(name)
    ? `; did you mean \`tensorproto show ${name}\`?`
    : formatSuggestion(name, names) || (name.startsWith("-") ? "; flags go after the command" : "");
  return new UsageError(`unknown command ${JSON.stringify(name)}${hint}`);
}

function reportError(error: unknown, command: Command | undefined): number {
  if (error instanceof UsageError) {
    const help = ["tensorproto", command?.name, "--help"].filter(Boolean).join(" ");
    printError(`tensorproto: ${escapeLineFeeds(error.message)}\nSee \`${help}\`.`);
    return ExitCode.usage;
  }
  try {
    printError(toCommandError(error).toString());
    return command?.errorExitCode ?? ExitCode.error;
  } catch {
    printError(
      `tensorproto: internal error; please report this bug\n${(error as Error).stack ?? ""}`,
    );
    return ExitCode.bug;
  }
}

export async function runCommandLine(args: string[]): Promise<void> {
  try {
    await dispatchCommand(args.length > 0 ? args : ["--help"]);
  } catch (error) {
    if (!(error instanceof ClosedPipeError))
      process.exitCode = reportError(error, findCommand(args[0]));
  } finally {
    hideProgress();
    closeSources();
  }
}
