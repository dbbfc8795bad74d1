import { checkFile, discoverSources, type Finding, lintFile } from "tensorproto";
import { defineCommand } from "../command.js";
import { datasetFlags, expandDatasets } from "../datasets.js";
import { type CommandError, ExitCode, runWithFileContext, toCommandError } from "../errors.js";
import { findOtherLogErrors } from "../event-logs.js";
import { createWarningsJson, printFinding } from "../findings.js";
import { inputFlags, jsonFlag } from "../flags.js";
import { type Input, InputReader, printDetectionNotes } from "../input.js";
import { isDirectory } from "../io/file-identity.js";
import { printError, printNote, showProgress } from "../io/stderr.js";
import { printJson, printLines } from "../io/stdout.js";
import { describeUnknownFields } from "../unknown-fields.js";
import { escapeLineFeeds, formatCount } from "../view/text.js";

export const check = defineCommand({
  name: "check",
  summary: "Validate files, with file:line:column messages",
  operands: ["FILE..."],
  description: `Validates every field, tensor, record and checksum of each file, and the variables
    and assets of a model. Errors go to standard error. The exit code is 1 if any file has one. Give
    --type in CI, so that a valid file of another type fails too. Configs are also linted: what
    parses but will not work is a warning, with its fix.`,
  flags: {
    quiet: { short: "q", help: "Print only errors" },
    strict: { help: "Treat warnings as errors" },
    json: jsonFlag,
    ...datasetFlags,
    ...inputFlags,
  },
  examples: [
    ["Configs, in CI", "tensorproto check config.pbtxt config.json --type ConfigProto"],
    ["Warnings fail too", "tensorproto check config.pbtxt --strict"],
    ["The checksums of a data set", "tensorproto check train.tfrecord"],
  ],
  async run(operands, flags) {
    const reader = new InputReader(flags);
    const targets = [];
    for (const operand of operands) targets.push(await listTargets(operand));
    const results: object[] = [];
    const successLines = [];
    function reportFailure(
      file: string | undefined,
      error: CommandError,
      findings: Finding[] = [],
      otherErrors: CommandError[] = [],
    ): void {
      process.exitCode = ExitCode.error;
      const otherJson = otherErrors.length > 0 ? { otherErrors } : {};
      results.push({ file, ok: false, error, ...otherJson, ...createWarningsJson(findings) });
      for (const item of flags.json ? [] : [error, ...otherErrors]) printError(item.toString());
    }
    const isOptionalByPath = new Map(
      targets.flat().map(({ path, isOptional }) => [path, isOptional]),
    );
    const paths = await expandDatasets(
      targets.flat().map(({ path }) => path),
      flags,
      (error) => {
        reportFailure(error.file, error);
      },
    );
    for (const path of paths) {
      let openInput: Input | undefined;
      let findings: Finding[] = [];
      try {
        const input = await reader.open(path);
        openInput = input;
        findings = await runWithFileContext(input.name, () => lintFile(input.file));
        const counts = await runWithFileContext(input.name, () => checkInput(input, reader));
        const { type, encoding } = input.file;
        const ok = !flags.strict || findings.length === 0;
        const details = {
          type: type ?? null,
          encoding,
          ...counts,
          ...createWarningsJson(findings),
        };
        results.push({ file: input.name, ok, ...details });
        if (ok) successLines.push(formatSuccess(input, counts, findings.length));
        else process.exitCode = ExitCode.error;
        if (!flags.quiet) printDetectionNotes(input);
      } catch (thrown) {
        const error = toCommandError(thrown);
        if (isOptionalByPath.get(path) && !openInput) {
          if (!flags.quiet) printNote(path, `skipped: ${error.reason}`);
          continue;
        }
        const others = openInput ? await findOtherLogErrors(openInput, error, reader.limits) : [];
        reportFailure(path === "-" ? error.file : path, error, findings, others);
      }
      for (const finding of flags.json || (flags.quiet && !flags.strict) ? [] : findings)
        printFinding(openInput?.name ?? path, finding, flags.strict ? "error" : "warning");
    }
    // Output comes last, so that a pipe that closes early cannot leave a file unchecked.
    if (flags.json) await printJson(results);
    else if (!flags.quiet) await printLines(successLines);
    const errorCount = results.length - successLines.length;
    if (errorCount > 0 && results.length > 1 && !flags.json) {
      printError(`${errorCount} of ${results.length} files failed`);
    }
  },
});

interface Target {
  readonly path: string;
  /** True for a file in a directory that need not be TensorFlow data, such as hparams.yaml. */
  readonly isOptional: boolean;
}

/** Expands a training directory, of which `open` would read only one log or one checkpoint. */
async function listTargets(path: string): Promise<Target[]> {
  const sources = isDirectory(path)
    ? await runWithFileContext(path, () => discoverSources(path))
    : [];
  const runSources = sources.filter(({ kind }) => kind !== "file" && kind !== "savedModel");
  const hasSeveralSources = sources.filter(({ kind }) => kind !== "file").length > 1;
  const isExpanded = runSources.some(({ run = "." }) => hasSeveralSources || run !== ".");
  if (!isExpanded) return [{ path, isOptional: false }];
  return sources.map(({ source, kind }) => ({ path: source, isOptional: kind === "file" }));
}

interface Counts {
  readonly tensors: number;
  readonly records: number;
  readonly assets: number;
}

async function checkInput({ name, file }: Input, reader: InputReader): Promise<Counts> {
  const { tensorCount, recordCount, assetCount } = await checkFile(file, {
    onProgress: showProgress,
  });
  const unknown = reader.ignoreUnknown ? undefined : describeUnknownFields(file, reader.limits);
  if (unknown !== undefined) printNote(name, `has ${unknown}`);
  return { tensors: tensorCount, records: recordCount, assets: assetCount };
}

function formatSuccess(
  { name, file, format }: Input,
  { tensors, records, assets }: Counts,
  warningCount: number,
): string {
  const properties = [
    file.type,
    file.kind === "checkpoint" ? file.kind : format,
    tensors > 0 && formatCount(tensors, "tensor"),
    assets > 0 && formatCount(assets, "asset"),
    file.kind === "records" && formatCount(records, "record"),
    warningCount > 0 && formatCount(warningCount, "warning"),
  ];
  return escapeLineFeeds(`${name}: ok (${properties.filter(Boolean).join(", ")})`);
}
