import type { FileMetaData } from "hyparquet";
import { TensorProtoError } from "../base/errors.js";
import { ProgressTracker, readRange, type StoredFile } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import { copyBytes } from "../wasm/host.js";
import { encodeTable } from "./encode-table.js";
import {
  type ImportedRecords,
  type ImportSession,
  type SourceBatch,
  toCorruptionError,
} from "./import-session.js";
import { listLeaves, type Parquet, ParquetColumnReader } from "./parquet-column.js";
import type { TableFile } from "./table-files.js";

/** The approximate size of the values that are converted together. */
const BATCH_BYTES = 0x10_0000;

export async function readParquet(session: ImportSession): Promise<ImportedRecords> {
  const [library, codecs] = await Promise.all([
    import("../vendor/parquet-reader.js"),
    import("../vendor/decompressors.js"),
  ]);
  const compressors = {
    GZIP: codecs.decompressGzip,
    BROTLI: codecs.decompressBrotli,
    ZSTD: (input: Uint8Array) => codecs.decompressZstd(input),
    LZ4: codecs.decompressLz4,
    LZ4_RAW: codecs.decompressLz4Raw,
  };
  const parquet = { ...library, compressors };
  let recordCount = 0;
  const counts = session.readFiles(0, 1, async function* (file) {
    yield Number((await readMetadata(parquet, getStoredFile(file))).num_rows);
  });
  for await (const count of counts) recordCount += count;
  const frames = encodeTable(session, 1, (file, task) =>
    readBatches(parquet, session, getStoredFile(file), task),
  );
  return { frames, recordCount };
}

/** A stream has been copied to a scratch file. */
const getStoredFile = ({ content }: TableFile) => content.file as StoredFile;

async function readMetadata(parquet: Parquet, file: StoredFile): Promise<FileMetaData> {
  const slice = async (start: number, end = file.size) =>
    copyBytes(await readRange(file, start, end - start)).buffer;
  try {
    const metadata = await parquet.parquetMetadataAsync({ byteLength: file.size, slice });
    const rowCount = metadata.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
    return { ...metadata, num_rows: rowCount };
  } catch (error) {
    throw toCorruptionError("Parquet", error);
  }
}

async function* readBatches(
  parquet: Parquet,
  session: ImportSession,
  file: StoredFile,
  task: TaskOptions,
): AsyncGenerator<SourceBatch> {
  const metadata = await readMetadata(parquet, file);
  const progress = new ProgressTracker(task, file.size);
  let rowIndex = 0;
  try {
    const leaves = [...listLeaves([parquet.parquetSchema(metadata)]).entries()].filter(
      ([, { name }]) => session.selectColumn(name),
    );
    for (const group of metadata.row_groups) {
      let size = 0;
      const readers = leaves.map(([index, leaf]) => {
        const { meta_data: chunk, file_path: otherFile } = group.columns[index];
        if (!chunk || otherFile) {
          const reason = "the file's columns are encrypted, or are stored in other files";
          throw new TensorProtoError("UNSUPPORTED_FILE", reason);
        }
        size += Math.max(Number(chunk.total_uncompressed_size), 8 * Number(chunk.num_values));
        return new ParquetColumnReader(parquet, file, leaf, chunk, progress);
      });
      const groupRowCount = Number(group.num_rows);
      const batchSize = Math.min(Math.ceil((groupRowCount * BATCH_BYTES) / (size + 1)), 0x1_0000);
      for (const end = rowIndex + groupRowCount; rowIndex < end;) {
        const [firstRow, rowCount] = [rowIndex, Math.min(batchSize, end - rowIndex)];
        const columns = [];
        for (const reader of readers) columns.push(await reader.readRows(firstRow, rowCount));
        yield { rowCount, columns, getRowNumber: (row) => firstRow + row };
        rowIndex += rowCount;
      }
    }
  } catch (error) {
    task.signal?.throwIfAborted();
    throw toCorruptionError("Parquet", error);
  }
}
