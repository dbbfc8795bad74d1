// Converts tables to shards of Examples.
import { addFileName, type ImportedRecords, ImportSession } from "./import-session.js";
import { resolveOutputPath } from "../dataset/shard-output.js";
import { writeFramesToShards } from "../dataset/shard-writer.js";
import type { DatasetSource } from "../dataset/shards.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { createFileContent } from "../io/content.js";
import { type FileSet, writeFileSet } from "../io/output.js";
import { releaseSource } from "../io/source.js";
import { ProgressTracker } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { detectTableFormat, getFormatByName, requireTableFormat } from "./formats.js";
import { readArrow } from "./read-arrow.js";
import { readCsv } from "./read-csv.js";
import { readJsonLines } from "./read-json-lines.js";
import { readParquet } from "./read-parquet.js";
import { readHead, resolveTableFiles, type TableFile } from "./table-files.js";
import type { ImportDatasetOptions, ImportedDataset, TableFormat } from "./types.js";

const READERS: Record<TableFormat, (session: ImportSession) => Promise<ImportedRecords>> = {
  parquet: readParquet,
  arrow: readArrow,
  "arrow-stream": readArrow,
  csv: readCsv,
  jsonl: readJsonLines,
};

/**
 * Writes a record for each row of `source` to the shards that `output` names. The source is a table
 * file, a stream, a directory, a glob or a list.
 */
export async function importDataset(
  source: DatasetSource,
  output: string | URL,
  userOptions?: ImportDatasetOptions,
): Promise<ImportedDataset> {
  let files: TableFile[] = [];
  try {
    const entries = Object.entries<unknown>({ ...checkOptions(userOptions) });
    const options: ImportDatasetOptions = Object.fromEntries(
      entries.filter(([, value]) => value !== null),
    );
    const session = new ImportSession(options);
    const { directory } = await resolveOutputPath(output, options);
    session.files = files = await resolveTableFiles(source, options);
    const format = requireTableFormat(options.format ?? (await detectFormat(files, options)));
    const inputPaths = files.flatMap(({ content, isOnDisk }) => (isOnDisk && content.path) || []);

    async function* generateFrames(frames: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      yield* frames;
      session.checkNames();
    }
    async function writeRecords(): Promise<ImportedDataset> {
      const { frames, recordCount } = await READERS[format](session);
      const frameOptions = { ...options, onProgress: undefined, inputPaths, recordCount };
      const shards = await writeFramesToShards(output, generateFrames(frames), frameOptions);
      return { ...shards, features: session.listFeatures() };
    }
    // Only Arrow is read sequentially, and once.
    if (format.startsWith("arrow") || files.every(({ content }) => content.file)) {
      return await writeRecords();
    }
    async function spoolAndWrite(scratchFiles: FileSet): Promise<ImportedDataset> {
      session.files = await Array.fromAsync(files, (file) =>
        spoolStream(file, scratchFiles, options),
      );
      return writeRecords();
    }
    return await writeFileSet(directory, spoolAndWrite, options);
  } finally {
    for (const { content } of files) await content.release?.();
    await releaseSource(source);
  }
}

async function detectFormat(files: readonly TableFile[], task: TaskOptions): Promise<TableFormat> {
  const [first] = files;
  const named = files.filter(({ content }) => getFormatByName(content.path));
  const [expected, actual] = new Set(named.map(({ content }) => getFormatByName(content.path)));
  if (actual) {
    const other = named.find(({ content }) => getFormatByName(content.path) === actual);
    const reason = `expected only ${expected ?? ""} files, but ${formatName(other?.content.path ?? "")} is ${actual}`;
    throw new TensorProtoError("UNSUPPORTED_FILE", reason, { expected, actual });
  }
  try {
    return detectTableFormat(await readHead(first.content, task), first.content.path);
  } catch (error) {
    throw addFileName(error, first);
  }
}

async function spoolStream(
  file: TableFile,
  scratchFiles: FileSet,
  { signal }: TaskOptions,
): Promise<TableFile> {
  const { content } = file;
  if (content.file) return file;
  const scratch = await scratchFiles.createScratch();
  for await (const chunk of content.readChunks(
    "consume",
    new ProgressTracker({ signal }, undefined),
  )) {
    await scratch.write(chunk);
  }
  return { ...file, content: { ...createFileContent(await scratch.open()), path: content.path } };
}
