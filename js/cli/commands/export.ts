import type { Limits } from "tensorproto";
import { defineCommand } from "../command.js";
import { runWithFileContext, UsageError } from "../errors.js";
import { isLogDirectory, mayBeEventLog } from "../event-logs.js";
import {
  datasetExportFlags,
  exportRecords,
  isDatasetExport,
  isEmptyShard,
} from "../export-dataset.js";
import { isSingleFormat, TensorExport } from "../export-tensors.js";
import { corruptionFlags, createChoiceParser, inputFlags } from "../flags.js";
import { getExtension } from "../formats.js";
import {
  createKindError,
  type Input,
  InputReader,
  openCompleteModel,
  printDetectionNotes,
} from "../input.js";
import { checkBinaryOutput, isDirectoryPath } from "../io/output.js";
import { exportLogs } from "../logs/export.js";
import { logFlags } from "../logs/log-set.js";
import { describeFileExtras, OverwriteGuard } from "../overwrite.js";
import { selectTensors } from "../select.js";
import { describeUnknownFields } from "../unknown-fields.js";
import { formatAlternatives } from "../view/text.js";

const formats = ["npy", "npz", "safetensors", "csv", "pb", "jsonl", "parquet", "arrow"] as const;
type ExportFormat = (typeof formats)[number];

const formatAliases = new Map<string, ExportFormat>([
  ["binpb", "pb"],
  ["tensorproto", "pb"],
  ["ndjson", "jsonl"],
  ["arrows", "arrow"],
  ["feather", "arrow"],
]);

const parseFormat = createChoiceParser(formats, (name) => formatAliases.get(name));

export const exportCommand = defineCommand({
  name: "export",
  summary: "Write tensors, scalars or records for NumPy and other tools",
  operands: ["FILE", "[NAME...]"],
  description: `Writes one tensor as npy, csv or pb (a TensorProto), many as npz or safetensors, a
    log's scalars as csv or parquet, a dataset of Examples as parquet, arrow, csv or jsonl, or any
    records as jsonl. The output's extension sets the format. An output that ends in / is a
    directory, and gets a file for each tensor, or a log's images, audio, text and graph. Names
    select tensors or tags, with * as a wildcard. After a shard, they are further shards.`,
  flags: {
    output: { short: "o", value: "PATH", help: "The file or directory/ to write" },
    to: {
      value: "FORMAT",
      parse: parseFormat,
      help: formatAlternatives(formats),
    },
    ...datasetExportFlags,
    ...logFlags,
    ...corruptionFlags,
    ...inputFlags,
  },
  examples: [
    ["All variables", "tensorproto export ckpt.index -o weights.npz"],
    ["One of them", "tensorproto export ckpt.index embedding -o embedding.npy"],
    ["A .npy file for each", "tensorproto export ckpt.index -o weights/"],
    ["From NumPy to a TensorProto", "tensorproto export scores.npy -o scores.pb"],
    ["Everything in a training log", "tensorproto export logs -o logged/"],
    ["A dataset as a table", "tensorproto export train.tfrecord -o train.parquet"],
    ["As JSON Lines", "tensorproto export train.tfrecord --features -o train.jsonl"],
  ],
  async run([path, ...names], flags) {
    const { output } = flags;
    const directory = output !== undefined && isDirectoryPath(output) ? output : undefined;
    const format = flags.to ?? (directory ? "npy" : getOutputFormat(output));
    if (format !== "csv" && format !== "jsonl") checkBinaryOutput(output, format);
    const reader = new InputReader(flags);
    const { limits } = reader;
    const operands = [path, ...names];
    // A training directory also has checkpoints, which do not fit in one table.
    const isTable = format === "parquet" || (format === "csv" && !directory && names.length === 0);
    const ignoresWeights = flags.run !== undefined || isTable;
    if (format !== "jsonl" && (await isLogDirectory(path, { ignoresWeights }))) {
      return exportLogs(operands, format, flags, reader);
    }
    const exportDataset = (first?: Input) => exportRecords(operands, format, flags, reader, first);
    if (await isDatasetExport(path, flags)) return exportDataset();
    const isNotLog = format === "arrow" || flags.spec !== undefined;
    if ((names.length > 0 || isNotLog) && (await isEmptyShard(path))) return exportDataset();
    const input = await openCompleteModel(await reader.open(path));
    const { name, file } = input;
    printDetectionNotes(input);
    const guard = new OverwriteGuard(input, flags.schema, () =>
      describeLoss(input, format, limits),
    );
    await guard.checkOutput(output);
    if (file.kind === "records") {
      const isLog = format !== "jsonl" && format !== "arrow" && mayBeEventLog(input);
      return isLog ? exportLogs(operands, format, flags, reader, input) : exportDataset(input);
    }
    if (format === "jsonl" || format === "parquet" || format === "arrow") {
      throw createKindError(input, "a file of records");
    }
    const entries = await runWithFileContext(name, () => selectTensors(input, names));
    const tensors = new TensorExport(entries, names.length > 0, name, limits);
    if (!directory) return tensors.writeFile(output, format);
    if (isSingleFormat(format)) return tensors.writeDirectory(directory, format, guard);
    throw new UsageError(`${format} is one file, but ${directory} is a directory`);
  },
});

/** Only a file that is one tensor can be replaced by its export, in a format that keeps its dtype. */
async function describeLoss(
  input: Input,
  format: ExportFormat,
  limits: Limits,
): Promise<string | undefined> {
  const { file } = input;
  if (file.kind !== "message" || file.type !== "tensorflow.TensorProto") {
    return "everything that is not exported";
  }
  const isSameNpy =
    format === "npy" && file.encoding === "npy" && file.message.dtype !== "DT_STRING";
  if (format !== "pb" && !isSameNpy) return "its dtype or shape";
  return describeUnknownFields(file, limits) ?? (await describeFileExtras(input, limits));
}

function getOutputFormat(path: string | undefined): ExportFormat {
  const extension = getExtension(path ?? "");
  const format = formats.find((name) => name === extension) ?? formatAliases.get(extension);
  if (format) return format;
  const endings = formatAlternatives([...formats.map((name) => `.${name}`), "/"]);
  throw new UsageError(`export needs -o with a name that ends in ${endings}, or else --to FORMAT`);
}
