import { discoverSources, showUnknown, tryOpenDataset, type UnknownMessage } from "tensorproto";
import { defineCommand } from "../command.js";
import { datasetFlags, getShardOptions } from "../datasets.js";
import { CommandError, ExitCode, runWithFileContext, toCommandError } from "../errors.js";
import { listShowTargets } from "../event-logs.js";
import { allFlag, corruptionFlags, inputFlags, jsonFlag } from "../flags.js";
import { type Input, InputReader, openCompleteModel, printVersionNote } from "../input.js";
import { isDirectory } from "../io/file-identity.js";
import { createSource, type Source } from "../io/source.js";
import { printError, printNote } from "../io/stderr.js";
import { printJson, printLines } from "../io/stdout.js";
import { createContentsReport } from "../show/contents.js";
import { showDataset } from "../show/dataset.js";
import { showLogDirectory } from "../show/logs.js";
import { createRecordsReport } from "../show/records.js";
import type { ReportStyle } from "../show/report.js";
import { truncateMessageText } from "../view/message.js";
import { escapeLineFeeds, formatByteSize } from "../view/text.js";

const MAX_SCHEMALESS_LINES = 500;

export const show = defineCommand({
  name: "show",
  summary: "Identify a file and summarize its content",
  operands: ["FILE..."],
  description: `Names a file's type and encoding, and then shows a message as text, a tensor's
    values, a model's signatures, ops and variables, a data set's first records, or a log's tags.
    FILE may also be a directory or glob of shards, a SavedModel directory, a checkpoint's prefix, a file of weights (safetensors,
    .npz, .npy, TensorFlow.js), a .zip or .tar.gz of a model, an http(s) URL, or pasted bytes.`,
  flags: {
    all: allFlag,
    json: jsonFlag,
    raw: { help: "Use no schema: show binary and records by field number, and text as a tree" },
    ...datasetFlags,
    ...corruptionFlags,
    ...inputFlags,
  },
  examples: [
    ["A file of unknown type", "tensorproto show model.pb"],
    ["A pasted byte literal", "echo '{0x32, 0x02, 0x20, 0x01}' | tensorproto show -"],
    ["A config, by its field numbers", "tensorproto show config.pb --raw"],
  ],
  async run(operands, flags) {
    const reader = new InputReader(flags);
    const targets = await listShowTargets(operands, flags);
    for (const [index, { path, isLogs }] of targets.entries()) {
      if (index > 0 && !flags.json) await printLines([""]);
      try {
        if (isLogs) {
          await showLogDirectory(path, reader, flags);
          continue;
        }
        const dataset = await runWithFileContext(path, () =>
          tryOpenDataset(path, getShardOptions(flags)),
        );
        if (dataset) {
          await runWithFileContext(path, () => showDataset(dataset, path, reader, flags));
          continue;
        }
        await showPath(path, reader, flags).catch(async (error: unknown) =>
          showPath(await findDefaultSource(path, toCommandError(error)), reader, flags),
        );
      } catch (error) {
        printError(removeShowHint(toCommandError(error)).toString());
        process.exitCode = ExitCode.error;
      }
    }
  },
});

async function showPath(path: string, reader: InputReader, style: ReportStyle): Promise<void> {
  const source = await runWithFileContext(path, () => createSource(path));
  await runWithFileContext(source.name, () => showSource(source, reader, style));
}

/** If `open` rejected a directory of several sources, returns the one that the page opens too. */
async function findDefaultSource(path: string, openError: CommandError): Promise<string> {
  if (openError.details.code !== "UNSUPPORTED_FILE" || !isDirectory(path)) throw openError;
  const sources = await discoverSources(path, { includeDirectories: true });
  const first = sources.at(0);
  if (!first || first.source === path || openError.file !== path) throw openError;
  const count = sources.length > 1 ? `, the first of ${sources.length} sources` : "";
  printNote(path, `read ${first.source}${count}`);
  return first.source;
}

async function showSource(source: Source, reader: InputReader, style: ReportStyle): Promise<void> {
  let input;
  try {
    input = await reader.openSource(source);
  } catch (thrown) {
    const error = toCommandError(thrown);
    if (!style.raw && error.details.readWith !== "showUnknown") throw error;
    return showUnrecognized(source, reader, style, error);
  }
  const { file } = input;
  if (style.raw && (file.kind === "message" || file.kind === "savedModel")) {
    const isStoredMessage = file.kind === "message" && file.encoding !== "npy" && !file.archive;
    const hasOwnSyntax = isStoredMessage && (file.encoding === "text" || file.literal);
    const bytes = hasOwnSyntax ? await source.readBytes(reader.limits) : file.bytes;
    return printSchemaless(source, showUnknown(bytes, reader.limits), style);
  }
  input = await openCompleteModel(input);
  printVersionNote(input);
  if (!style.json) await printLines(formatHeading(input));
  const createReport = file.kind === "records" ? createRecordsReport : createContentsReport;
  const report = await createReport(input, reader, style);
  if (style.json) await printJson({ ...getFileJson(input), ...(await report.getJson()) });
  else await printLines(report.formatLines());
  if (report.error) throw report.error;
}

/** Shows a file that `open` rejected without a schema, or else throws `openError`. */
async function showUnrecognized(
  source: Source,
  { limits }: InputReader,
  style: ReportStyle,
  openError: CommandError,
): Promise<void> {
  if (source.identity === undefined && !source.isStream) throw openError;
  const bytes = await source.readBytes(limits);
  let message;
  try {
    message = showUnknown(bytes, limits);
  } catch (thrown) {
    // A syntax error has a line number, which is more precise than the detection error.
    const error = toCommandError(thrown, source.name);
    throw error.details.line === undefined || openError.details.line ? openError : error;
  }
  if (!style.raw) printNote(source.name, removeShowHint(openError).message);
  return printSchemaless(source, message, style);
}

function removeShowHint(error: CommandError): CommandError {
  const { reason, file, details } = error;
  if (details.hint !== "showUnknown") return error;
  return new CommandError(reason, file, { ...details, hint: "loadSchema" });
}

/** The heading consists of comments, so that the output for a config is valid text format. */
function formatHeading({ name, file, format, ambiguityWarning }: Input): string[] {
  const encoding = file.kind === "records" ? "TFRecord" : format + (file.literal ? " literal" : "");
  const properties = [
    ...(file.kind === "checkpoint"
      ? [file.kind]
      : [file.kind === "weights" ? file.kind : (file.type ?? "records of unknown type"), encoding]),
    file.archive?.format,
    file.compression !== "none" && file.compression,
    file.size !== undefined && formatByteSize(file.size),
  ];
  return [
    escapeLineFeeds(`# ${name}: ${properties.filter(Boolean).join(", ")}`),
    ...(ambiguityWarning === undefined ? [] : [`# ${ambiguityWarning}`]),
  ];
}

function getFileJson({ name, file }: Input): object {
  const {
    kind,
    type = null,
    encoding,
    literal,
    compression,
    archive,
    size,
    isCertain,
    alternatives,
  } = file;
  return {
    file: name,
    kind,
    type,
    encoding,
    literal,
    compression,
    archive,
    size,
    isCertain,
    alternatives,
  };
}

function printSchemaless(
  { name }: Source,
  { encoding, literal, fields, text }: UnknownMessage,
  style: ReportStyle,
): Promise<void> {
  if (style.json) return printJson({ file: name, type: null, encoding, literal, fields });
  return printLines([
    escapeLineFeeds(`# ${name}: no schema, ${literal ?? encoding}`),
    ...truncateMessageText(text, style.all ? Infinity : MAX_SCHEMALESS_LINES),
  ]);
}
