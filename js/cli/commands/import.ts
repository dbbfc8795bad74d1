import { escapeText, type FeatureType, importDataset, type ImportedFeature } from "tensorproto";
import { defineCommand } from "../command.js";
import { getDatasetName, openStandardInput } from "../dataset-input.js";
import { runWithFileContext, UsageError } from "../errors.js";
import { columnsFlag, createChoiceParser, inputFlags } from "../flags.js";
import { showProgress } from "../io/stderr.js";
import { printLines } from "../io/stdout.js";
import { runInterruptibly } from "../io/temporary-path.js";
import {
  getShardOutputOptions,
  printWrittenShards,
  requireOutputPath,
  shardOutputFlags,
} from "../shard-output.js";
import { formatColumns, formatOmission, indentLines } from "../view/text.js";

const MAX_LISTED_FEATURES = 100;

const parseFormat = createChoiceParser(
  ["parquet", "arrow", "csv", "jsonl"] as const,
  findFormatAlias,
);
const parseDecimalSeparator = createChoiceParser([".", ","] as const, () => undefined);

export const importCommand = defineCommand({
  name: "import",
  summary: "Write Parquet, Arrow, CSV or JSON Lines as Examples",
  operands: ["TABLE..."],
  description: `Writes an Example for each row, and lists the features with their types. A table is a
    file, a directory of files, a glob, or - for standard input. A null is a missing feature, and a
    list of lists makes SequenceExamples. A value that no feature can hold is an error.`,
  flags: {
    ...shardOutputFlags,
    from: {
      value: "FORMAT",
      parse: parseFormat,
      help: "parquet, arrow, csv or jsonl (from the content)",
    },
    columns: columnsFlag,
    dtype: {
      value: "NAME=DTYPE",
      parse: parseDtypeEntry,
      repeats: true,
      help: "Read a column as float32, int64 or string",
    },
    delimiter: {
      value: "CHAR",
      parse: (text: string) => (/^(tab|\\t)$/.test(text) ? "\t" : text),
      help: "csv: the cell separator, or tab",
    },
    "decimal-separator": {
      value: "CHAR",
      parse: parseDecimalSeparator,
      help: "csv: a point or a comma",
    },
    encoding: { value: "NAME", help: "The encoding of text, such as windows-1252 (UTF-8)" },
    "max-message-bytes": inputFlags["max-message-bytes"],
  },
  examples: [
    ["A table to start from", "tensorproto export train.tfrecord -o table.parquet"],
    ["As one file", "tensorproto import table.parquet -o table.tfrecord"],
    ["As 4 compressed shards", "tensorproto import table.parquet -o out/train@4.tfrecord.gz"],
  ],
  async run(operands, flags) {
    const output = requireOutputPath(flags);
    const sources = operands.map((operand) => (operand === "-" ? openStandardInput() : operand));
    const result = await runWithFileContext(getDatasetName(operands), () =>
      runInterruptibly((signal) =>
        importDataset(sources, output, {
          ...getShardOutputOptions(flags),
          format: flags.from,
          columns: flags.columns?.flat(),
          dtypes:
            flags.dtype && Object.fromEntries(flags.dtype.map(({ name, dtype }) => [name, dtype])),
          delimiter: flags.delimiter,
          decimalSeparator: flags["decimal-separator"],
          encoding: flags.encoding,
          maxMessageBytes: flags["max-message-bytes"],
          onProgress: showProgress,
          signal,
        }),
      ),
    );
    await printWrittenShards(result);
    await printLines(formatFeatures(result.features));
  },
});

function findFormatAlias(name: string) {
  if (name === "tsv") return "csv";
  if (name === "ndjson") return "jsonl";
  return name === "feather" ? "arrow" : undefined;
}

function parseDtypeEntry(text: string): { name: string; dtype: FeatureType } {
  const match = /^(.*)=(float32|int64|string)$/s.exec(text);
  if (match) return { name: match[1], dtype: match[2] as FeatureType };
  throw new UsageError(
    `takes NAME=float32, NAME=int64 or NAME=string, not ${JSON.stringify(text)}`,
  );
}

/** The list is truncated, but never omits a feature that was rounded. */
function formatFeatures(features: readonly ImportedFeature[]): string[] {
  const listed = features.filter(({ isRounded }, i) => isRounded || i < MAX_LISTED_FEATURES);
  const rows = listed.map(({ name, dtype = "no values", featureList, isRounded }) => [
    escapeText(name),
    featureList ? `${dtype}, feature list` : dtype,
    isRounded ? "rounded to about 7 digits" : "",
  ]);
  const omission = formatOmission(features.length - listed.length, "feature", "`stats` lists them");
  return indentLines([...formatColumns(rows), ...omission]);
}
