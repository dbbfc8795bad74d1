// Turns the batches of a reader into records.
import { formatName, TensorProtoError } from "../base/errors.js";
import { encodeBatches } from "../dataset/write-examples.js";
import type { TaskOptions } from "../io/types.js";
import type { ImportSession, SourceBatch, SourceColumn } from "./import-session.js";
import type { TableFile } from "./table-files.js";

/** The directory value that stands for null. */
const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

/** Reads all files as the last of `passCount` passes, and yields chunks of frames. */
export function encodeTable(
  session: ImportSession,
  passCount: number,
  readBatches: (file: TableFile, task: TaskOptions) => AsyncIterable<SourceBatch>,
): AsyncGenerator<Uint8Array> {
  const textPartitions = new Set(
    session.files
      .flatMap((file) => file.partitions)
      .filter(([, value]) => value !== NULL_PARTITION && !/^(0|-?[1-9]\d{0,17})$/.test(value))
      .map(([name]) => name),
  );
  function createPartitionColumn(name: string, value: string, rowCount: number): SourceColumn {
    const isText = textPartitions.has(name) || session.getDeclaredDtype(name) === "string";
    const values = new Array<unknown>(rowCount).fill(isText ? value : BigInt(value));
    return { name, dtype: isText ? "string" : "int64", values };
  }

  const batches = session.readFiles(passCount - 1, passCount, async function* (file, task) {
    const partitions = file.partitions.filter(
      ([name, value]) => session.selectColumn(name) && value !== NULL_PARTITION,
    );
    for await (const { rowCount, columns: stored, getRowNumber } of readBatches(file, task)) {
      checkDistinctNames(stored);
      const partitionColumns = partitions
        .filter(([name]) => !stored.some((column) => column.name === name))
        .map(([name, value]) => createPartitionColumn(name, value, rowCount));
      const columns = [...stored, ...partitionColumns].map((column) =>
        session.convertColumn(column, getRowNumber),
      );
      yield { rowCount, columns };
    }
  });
  return encodeBatches(batches, session.options);
}

function checkDistinctNames(columns: readonly SourceColumn[]): void {
  const names = new Set<string>();
  for (const { name } of columns) {
    if (names.size < names.add(name).size) continue;
    throw new TensorProtoError("INVALID_VALUE", `two columns have the name ${formatName(name)}`);
  }
}
