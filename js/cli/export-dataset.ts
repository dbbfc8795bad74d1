// The part of `export` that writes records: Examples as a table, or any records as ProtoJSON.
import { createWriteStream, existsSync, openSync } from "node:fs";
import {
  type DatasetSource,
  type DatasetSpec,
  exportDataset,
  isDataset,
  openDataset,
  type TableFormat,
  toJsonLines,
  writeRecords,
} from "tensorproto";
import type { Flags, FlagValues } from "./command.js";
import { threadsFlag } from "./dataset-input.js";
import { datasetFlags, expandDatasets, getShardOptions, printDamageNote } from "./datasets.js";
import { CommandError, iterateWithFileContext, runWithFileContext, UsageError } from "./errors.js";
import { columnsFlag, type CorruptionFlags, type InputFlags } from "./flags.js";
import { getExtension } from "./formats.js";
import { type Input, type InputReader, printDetectionNotes } from "./input.js";
import { isStdout, writeOutput } from "./io/output.js";
import { createSource, isEmptySource } from "./io/source.js";
import { showProgress } from "./io/stderr.js";
import { runWithTemporaryPath } from "./io/temporary-path.js";
import { checkOutputIsNotInput } from "./overwrite.js";

export const datasetExportFlags = {
  features: { help: "jsonl: write Examples as { feature: values }" },
  columns: columnsFlag,
  spec: { value: "FILE", help: "The columns and their types, as `stats --json` prints them" },
  threads: threadsFlag,
  ...datasetFlags,
} as const satisfies Flags;

type ExportFlags = FlagValues<typeof datasetExportFlags> &
  InputFlags &
  CorruptionFlags & { readonly output?: string };

/** Whether the operands are known to be a dataset without opening the first as one file. */
export async function isDatasetExport(path: string, flags: ExportFlags): Promise<boolean> {
  if (flags.split !== undefined || getShardOptions(flags).shardCount !== undefined) return true;
  return runWithFileContext(path, () => isDataset(path));
}

/** An empty shard has nothing by which to detect its kind. */
export function isEmptyShard(path: string): Promise<boolean> {
  return runWithFileContext(path, () => path !== "-" && isEmptySource(createSource(path))).catch(
    () => false,
  );
}

/** `first` is the first operand, if it has been opened. */
export async function exportRecords(
  operands: string[],
  format: string,
  flags: ExportFlags,
  reader: InputReader,
  first?: Input,
): Promise<void> {
  const { output, features, columns, spec } = flags;
  const hasExamples = /^tensorflow\.(Sequence)?Example$/.test(
    first?.file.type ?? "tensorflow.Example",
  );
  if (format !== "parquet" && format !== "arrow" && format !== "csv" && format !== "jsonl") {
    const choices = hasExamples
      ? "parquet, arrow, csv or jsonl"
      : first?.file.type === "tensorflow.Event"
        ? "jsonl, csv or parquet"
        : "jsonl";
    throw new UsageError(
      `the records of ${first?.name ?? operands[0]} can be exported as ${choices}, not as ${format}`,
    );
  }
  const name = operands.find((operand) => !existsSync(operand) && !/^-$|[*?[{@/]/.test(operand));
  if (first && name !== undefined) {
    throw new UsageError(
      `${name} is not a shard; names select tensors or tags, and --columns selects features`,
    );
  }
  const isOneFile = first !== undefined && operands.length === 1;
  // The lines of one file need no pass that infers types, and allow a feature's type to vary.
  const isTable = (columns ?? spec) !== undefined || (features && hasExamples && !isOneFile);
  if (format === "jsonl" && !isTable) return exportRecordLines(operands, flags, reader, first);
  if (first && !hasExamples) {
    const reason = `${format} holds the features of Examples, but the records are ${first.file.type ?? ""}; export them as jsonl`;
    throw new CommandError(reason, first.name, { code: "WRONG_TYPE" });
  }

  const isStream = isStdout(output) || getExtension(output ?? "") === "arrows";
  const tableFormat = format === "arrow" && isStream ? "arrow-stream" : format;
  if (!first?.source.isStream) return exportTable(operands, operands[0], tableFormat, flags);
  if (!isOneFile) throw new UsageError(`${first.name} is a stream, and must be the only input`);
  const frames = writeRecords(first.file.records({ ...reader.getRecordOptions(first), raw: true }));
  if (spec !== undefined) return exportTable(frames, first.name, tableFormat, flags);
  const { tmpdir } = process.getBuiltinModule("node:os");
  const { pipeline } = process.getBuiltinModule("node:stream/promises");
  // Inferring the columns takes a pass of its own.
  return runWithTemporaryPath(tmpdir(), async (path) => {
    const file = createWriteStream("", { fd: openSync(path, "wx", 0o600) });
    await runWithFileContext(first.name, () => pipeline(frames, file));
    await exportTable(path, first.name, tableFormat, flags);
  });
}

async function exportTable(
  source: DatasetSource,
  name: string,
  format: TableFormat,
  flags: ExportFlags,
): Promise<void> {
  const { output, threads } = flags;
  const spec = flags.spec === undefined ? undefined : await readSpec(flags.spec);
  const dataset = await runWithFileContext(name, () => openDataset(source, getShardOptions(flags)));
  const shardPaths = dataset.shards.flatMap(({ path }) => path ?? []);
  checkOutputIsNotInput(output, [...shardPaths, flags.spec ?? ""]);
  const chunks = exportDataset(dataset, format, {
    spec,
    threads,
    columns: flags.columns?.flat(),
    maxMessageBytes: flags["max-message-bytes"],
    skipDamaged: flags["skip-damaged"],
    onDamage: printDamageNote,
    onProgress: showProgress,
  });
  return writeOutput(output, iterateWithFileContext(name, chunks));
}

/** Reads a spec, or the statistics that contain one. */
async function readSpec(path: string): Promise<DatasetSpec> {
  const bytes = await runWithFileContext(path, () => createSource(path).readBytes({}));
  let json: { recordCount?: unknown; features: DatasetSpec };
  try {
    json = Object(JSON.parse(new TextDecoder().decode(bytes))) as typeof json;
  } catch {
    throw new CommandError("expected a spec as JSON", path, { code: "INVALID_JSON" });
  }
  if (typeof json.recordCount !== "number") return json as unknown as DatasetSpec;
  return Object.fromEntries(
    Object.entries({ ...json.features }).map(([name, { dtype, shape, featureList, key }]) => [
      name,
      { dtype, shape, featureList, key },
    ]),
  );
}

async function exportRecordLines(
  operands: string[],
  flags: ExportFlags,
  reader: InputReader,
  first: Input | undefined,
): Promise<void> {
  const paths = first && operands.length === 1 ? operands : await expandDatasets(operands, flags);
  checkOutputIsNotInput(flags.output, [...paths, flags.schema ?? ""]);
  const options = {
    ...reader.limits,
    ignoreUnknown: reader.ignoreUnknown,
    features: flags.features,
  };
  async function* readRecords(input: Input) {
    for await (const batch of reader.readDecodedBatches(input)) yield* batch;
  }
  async function* generateLines(): AsyncGenerator<Uint8Array> {
    for (const path of paths) {
      const input = first && path === operands[0] ? first : await reader.openRecords(path);
      if (!input) continue;
      if (input !== first) printDetectionNotes(input);
      const lines = toJsonLines(readRecords(input), input.file.messageType, options);
      yield* iterateWithFileContext(input.name, lines);
    }
  }
  return writeOutput(flags.output, generateLines());
}
