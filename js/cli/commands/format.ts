import { formatText } from "tensorproto";
import { defineCommand } from "../command.js";
import {
  checkDestination,
  destinationFlags,
  getLimits,
  limitFlags,
  readInputFile,
  writeResult,
} from "../documents.js";
import { ExitCode, runWithFileContext, toCommandError, UsageError } from "../errors.js";
import { printError } from "../io/stderr.js";
import { ClosedPipeError } from "../io/stdout.js";
import { escapeLineFeeds } from "../view/text.js";

export const format = defineCommand({
  name: "format",
  summary: "Lay out text format uniformly, and keep its comments",
  operands: ["[FILE...]"],
  description: `Rewrites text format with one field on each line and two spaces for each level. It
    needs no schema, and changes no value. Without FILE, it reads standard input.`,
  flags: {
    check: { help: "Write nothing; the exit code is 1 if a file would change" },
    ...destinationFlags,
    ...limitFlags,
  },
  examples: [
    ["Print the formatted config", "tensorproto format config.pbtxt"],
    ["Replace the file", "tensorproto format -i config.pbtxt"],
  ],
  async run(operands, flags) {
    if (operands.length === 0 && process.stdin.isTTY) {
      throw new UsageError("format needs FILE, or input from a pipe; - reads what you type");
    }
    if (flags.check && (flags["in-place"] || flags.output !== undefined)) {
      throw new UsageError("--check excludes --in-place and --output");
    }
    if (operands.length > 1 && !flags.check && !flags["in-place"]) {
      throw new UsageError("format needs --in-place or --check for several files");
    }
    const paths = operands.length > 0 ? operands : ["-"];
    for (const path of paths) checkDestination(path, flags);
    const limits = getLimits(flags);
    for (const path of paths) {
      try {
        const input = await readInputFile(path, limits);
        const { name } = input.source;
        const content = Buffer.from(
          await runWithFileContext(name, () => formatText(input.bytes, limits)),
        );
        if (!flags.check) {
          await writeResult(input, content, flags);
        } else if (!content.equals(input.bytes)) {
          printError(
            escapeLineFeeds(`${name}:${findChangedLine(input.bytes, content)}: not formatted`),
          );
          process.exitCode = ExitCode.different;
        }
      } catch (error) {
        if (error instanceof UsageError || error instanceof ClosedPipeError) throw error;
        printError(toCommandError(error).toString());
        process.exitCode = ExitCode.error;
      }
    }
  },
});

/** Returns the number of the first line that differs, from 1. */
function findChangedLine(original: Uint8Array, formatted: Uint8Array): number {
  let line = 1;
  for (let index = 0; index < original.length && original[index] === formatted[index]; index++) {
    if (original[index] === 0x0a) line++;
  }
  return line;
}
