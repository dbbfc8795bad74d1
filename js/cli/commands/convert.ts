import {
  convertMessage,
  formatBytes,
  type JsonOptions,
  type Limits,
  TensorProtoError,
} from "tensorproto";
import { defineCommand } from "../command.js";
import { runWithFileContext, CommandError, UsageError } from "../errors.js";
import { inputFlags, outputFlag, parseCount } from "../flags.js";
import { getExtension, type Format, getFormatFromPath, parseFormat } from "../formats.js";
import { type MessageInput, printDetectionNotes, InputReader, requireMessage } from "../input.js";
import { isStdout, checkBinaryOutput, writeOutput } from "../io/output.js";
import { printNote } from "../io/stderr.js";
import type { Chunk } from "../io/write.js";
import { describeFileExtras, OverwriteGuard } from "../overwrite.js";
import { findType } from "../schema.js";
import { describeUnknownFields } from "../unknown-fields.js";
import { formatAlternatives, escapeControlCharacters } from "../view/text.js";

export const convert = defineCommand({
  name: "convert",
  summary: "Convert a message to binary, text, JSON or source code",
  operands: ["[FILE]"],
  description: `Reads one message, from FILE or standard input, and writes it in another format:
    binary, text, json, hex, base64, c, go, rust, java, csharp, javascript or python. Without --to,
    the extension of the output decides, and standard output gets text. A .npy file is read as a
    TensorProto.`,
  flags: {
    to: { value: "FORMAT", parse: parseFormat, help: "The format to write" },
    output: outputFlag,
    from: { value: "FORMAT", parse: parseFormat, help: "The format that the input must be in" },
    json: { help: "The same as --to json" },
    indent: {
      value: "N",
      parse: parseCount,
      help: "JSON: spaces for each level (2); 0 is one line",
    },
    "proto-names": { help: "JSON: allow_growth, not allowGrowth" },
    defaults: { help: "JSON: also write fields that hold their default" },
    ...inputFlags,
  },
  examples: [
    ["Text to binary", "tensorproto convert config.pbtxt -o config.pb"],
    ["Bytes for Go", "echo 'gpu_options { allow_growth: true }' | tensorproto convert --to go"],
    ["Decode hex bytes", "echo 32022001 | tensorproto convert --type ConfigProto"],
  ],
  async run(operands, flags) {
    if (operands.length === 0 && process.stdin.isTTY) {
      throw new UsageError("convert needs FILE, or input from a pipe; - reads what you type");
    }
    if (flags.json && (flags.to ?? "json") !== "json") {
      throw new UsageError("--json and --to name different formats");
    }
    const format = flags.json ? "json" : (flags.to ?? getOutputFormat(flags.output));
    if (format === "binary") checkBinaryOutput(flags.output, "binary", ", or use --to hex");
    const reader = new InputReader(flags);
    const input = requireMessage(await reader.open(operands.at(0) ?? "-"));
    printDetectionNotes(input);
    const json = {
      indent: flags.indent ?? 2,
      protoNames: flags["proto-names"],
      emitDefaults: flags.defaults,
    };
    const chunks = await runWithFileContext(input.name, () =>
      renderMessage(input, format, reader, json),
    );
    const describeLoss = async () =>
      (await describeFileExtras(input, reader.limits)) ??
      describeRoundTripLoss(input, format, chunks[0], reader.limits);
    await new OverwriteGuard(input, flags.schema, describeLoss).checkOutput(flags.output);
    await writeOutput(flags.output, chunks);
  },
});

function getOutputFormat(path: string | undefined): Format {
  const format = getFormatFromPath(path ?? "") ?? (isStdout(path) ? "text" : undefined);
  if (format) return format;
  const isExport = ["npy", "npz", "safetensors", "csv", "jsonl"].includes(getExtension(path ?? ""));
  const advice = isExport ? "use `tensorproto export` for it" : "add --to FORMAT";
  throw new UsageError(
    `the name ${JSON.stringify(path)} does not identify a message format; ${advice}`,
  );
}

function renderMessage(
  input: MessageInput,
  format: Format,
  reader: InputReader,
  json: JsonOptions,
): Chunk[] {
  const { type, file } = input;
  const { limits, ignoreUnknown } = reader;
  // A .npy file may exceed the maximum message size, which the conversion checks.
  const bytes =
    ignoreUnknown || file.encoding === "npy"
      ? convertMessage(type, input.bytes, { ...limits, ignoreUnknown, to: "binary" })
      : input.bytes;
  if (format === "text" || format === "json") {
    const unknown = ignoreUnknown ? undefined : describeUnknownFields(file, limits);
    if (unknown !== undefined) {
      const advice = "--ignore-unknown drops them, and --schema gives a newer schema";
      throw new CommandError(`${format} would lose ${unknown}; ${advice}`, input.name);
    }
    // Text format has only printable ASCII and line feeds.
    if (format === "text") return [convertMessage(type, bytes, { ...limits, to: "text" })];
    return [
      escapeControlCharacters(renderJson({ ...input, bytes }, reader, { ...limits, ...json })),
      "\n",
    ];
  }
  if (file.encoding !== "binary") checkUnambiguousType(input, reader);
  return format === "binary" ? [bytes] : [formatBytes(bytes, format, limits), "\n"];
}

/** Text and JSON cannot represent every message: they omit the payload of a NaN, for example. */
function describeRoundTripLoss(
  { type, bytes }: MessageInput,
  format: Format,
  output: Chunk,
  limits: Limits,
): string | undefined {
  if (format !== "text" && format !== "json") return undefined;
  const parsed = convertMessage(type, output, { ...limits, from: format, to: "binary" });
  const isEqual =
    Buffer.compare(parsed, convertMessage(type, bytes, { ...limits, to: "binary" })) === 0;
  return isEqual ? undefined : `data that ${format} cannot represent`;
}

/** Unknown types and fields inside an `Any` are found only during printing. */
function renderJson(
  { name, type, bytes }: MessageInput,
  reader: InputReader,
  options: JsonOptions,
): string {
  try {
    return convertMessage(type, bytes, { ...options, to: "json" });
  } catch (error) {
    const isUnknown = error instanceof TensorProtoError && error.code.startsWith("UNKNOWN_");
    if (!isUnknown || !reader.ignoreUnknown) throw error;
    printNote(
      name,
      `ignored the unknown content of each Any, first at ${error.path ?? "the root"}`,
    );
    return convertMessage(type, bytes, { ...options, ignoreUnknown: true, to: "json" });
  }
}

/** Text identifies fields by name, and two matching types may number them differently. */
function checkUnambiguousType(
  { name, type, bytes, file }: MessageInput,
  reader: InputReader,
): void {
  const { limits, schema } = reader;
  const conflictingTypes = file.alternatives.filter((alternative) => {
    const otherType = findType(alternative, schema);
    try {
      const text = convertMessage(type, bytes, { ...limits, to: "text" });
      const otherBytes = convertMessage(otherType, text, { ...limits, from: "text", to: "binary" });
      return Buffer.compare(otherBytes, bytes) !== 0;
    } catch (error) {
      if (error instanceof TensorProtoError) return true;
      throw error;
    }
  });
  if (conflictingTypes.length === 0) return;
  const names = formatAlternatives([type.typeName, ...conflictingTypes.slice(0, 4)]);
  throw new CommandError(
    `the type may be ${names}, whose encodings differ; choose with --type`,
    name,
  );
}
