// Converts a dataset to a table, one batch at a time.
import { throwArgumentError } from "../base/arguments.js";
import { TensorProtoError } from "../base/errors.js";
import { resolveBatch } from "../dataset/batch-init.js";
import type { ColumnBatch } from "../dataset/feature-columns.js";
import { surveyDataset } from "../dataset/infer-spec.js";
import { getDatasetReader } from "../dataset/reader.js";
import type { Dataset, FeatureSpec } from "../dataset/types.js";
import type { Chunk } from "../interchange/chunks.js";
import { checkOptions } from "../wasm/check-options.js";
import { checkColumnsExist, FEATURE_LIST_PREFIX, requireColumnNames } from "./column-names.js";
import type { TableField, TableWriter } from "./fields.js";
import { requireTableFormat } from "./formats.js";
import { scaleProgress } from "./progress.js";
import type { ExportDatasetOptions, TableFormat } from "./types.js";
import { writeArrowFile, writeArrowStream } from "./write-arrow.js";
import { findCellProblem, writeCsv } from "./write-csv.js";
import { writeFeatureLines } from "./write-json-lines.js";
import { writeParquetTable } from "./write-parquet.js";

const WRITERS: Record<TableFormat, TableWriter> = {
  parquet: writeParquetTable,
  arrow: writeArrowFile,
  "arrow-stream": writeArrowStream,
  csv: writeCsv,
  jsonl: writeFeatureLines,
};

/** A batch is a row group or a record batch, and bounds the memory of an export. */
const BATCH_LIMITS = { batchSize: 0x1_0000, maxBatchBytes: 0x40_0000 };
/** Parquet keeps the metadata of every row group in memory, and scalars do not grow as columns. */
const SCALAR_ROW_GROUP_BYTES = 0xc0_0000;

interface ExportedColumn extends TableField {
  readonly spec: FeatureSpec;
}

/** Yields the bytes of a table with a row for each record, and a column for each feature. */
export function exportDataset(
  dataset: Dataset,
  format: TableFormat,
  userOptions?: ExportDatasetOptions,
): AsyncGenerator<Chunk> {
  const options = checkOptions(userOptions) ?? {};
  const writeTable = WRITERS[requireTableFormat(format)];
  const reader = getDatasetReader(dataset);
  const names = requireColumnNames(options.columns);
  const { spec, onProgress, onSkipped } = options;

  // Except in Arrow, writing takes nearly all of the time, and workers would add only memory.
  const threads =
    options.threads ?? reader.defaults.threads ?? (format.startsWith("arrow") ? undefined : 1);

  async function surveyColumns(): Promise<ExportedColumn[]> {
    const { features } = await surveyDataset(reader, {
      ...options,
      threads,
      checksText: format !== "jsonl",
      onProgress: scaleProgress(onProgress, 0, 2),
    });
    return features.map(({ name, spec, minCount, maxCount, missingCount, isText }) => {
      const listDepth = spec.featureList ? 2 : Number(minCount !== 1 || maxCount !== 1);
      const shape = spec.featureList ? [-1, -1] : listDepth > 0 || missingCount > 0 ? [-1] : [];
      return { name, dtype: spec.dtype, isText, listDepth, spec: { ...spec, shape } };
    });
  }

  async function* readColumnBatches(columns: ExportedColumn[]): AsyncGenerator<ColumnBatch> {
    const isScalarTable = columns.every(({ listDepth }) => listDepth === 0);
    const batches = dataset.readBatches({
      ...options,
      ...BATCH_LIMITS,
      ...(format === "parquet" && isScalarTable && { maxBatchBytes: SCALAR_ROW_GROUP_BYTES }),
      threads,
      spec: Object.fromEntries(columns.map((column) => [column.name, column.spec])),
      markMissing: true,
      onProgress: spec ? onProgress : scaleProgress(onProgress, 1, 2),
    });
    for await (const batch of batches) {
      const resolveColumn = ({ name, spec }: ExportedColumn) => {
        const column = batch.columns[name];
        const missing = spec.defaultValue === undefined ? column.missing : undefined;
        const init = {
          ...column,
          missing,
          featureList: spec.featureList,
          key: spec.featureList ? spec.key : undefined,
        };
        return resolveBatch({ rowCount: batch.rowCount, columns: { [name]: init } }).columns[0];
      };
      yield { rowCount: batch.rowCount, columns: columns.map(resolveColumn) };
    }
  }

  async function* generateChunks(): AsyncGenerator<Chunk> {
    const available = spec ? Object.entries(spec).map(describeColumn) : await surveyColumns();
    const byName = new Map(available.map((column) => [column.name, column]));
    checkColumnsExist(names ?? [], byName);
    const selected = names?.flatMap((name) => byName.get(name) ?? []) ?? available;
    const columns =
      format === "csv" && onSkipped ? skipCsvColumns(selected, !spec, onSkipped) : selected;
    if (columns.length === 0 && format !== "jsonl") {
      const reason = "the dataset has no features; a table needs at least one column";
      throw new TensorProtoError("INVALID_VALUE", reason);
    }
    yield* writeTable(columns.map(createField), readColumnBatches(columns));
  }
  return generateChunks();
}

/** If no column would remain, all are kept, so that the writer throws the error for the first. */
function skipCsvColumns(
  columns: ExportedColumn[],
  isSurveyed: boolean,
  onSkipped: (name: string, reason: string) => void,
): ExportedColumn[] {
  const problems = columns.map((column) => {
    const isBinary = isSurveyed && column.dtype === "string" && !column.isText;
    return findCellProblem(column) ?? (isBinary ? "it has values that are not UTF-8" : undefined);
  });
  if (problems.every(Boolean)) return columns;
  problems.forEach((problem, index) => {
    if (problem) onSkipped(columns[index].name, problem);
  });
  return columns.filter((_, index) => !problems[index]);
}

/** A feature list can have the name of a context feature, and then gets a prefix in the table. */
function createField({ spec, ...field }: ExportedColumn): TableField {
  const { featureList, key } = spec;
  return featureList && key !== undefined ? { ...field, name: FEATURE_LIST_PREFIX + key } : field;
}

function describeColumn([name, spec]: [string, FeatureSpec]): ExportedColumn {
  const { dtype, shape, featureList, encoding } =
    (spec as Partial<Record<keyof FeatureSpec, unknown>> | null) ?? {};
  if (
    !["float32", "int64", "string"].includes(dtype as string) ||
    !Array.isArray(shape) ||
    encoding
  ) {
    throwArgumentError(`{ dtype, shape } of a feature as the spec of ${name}`, spec);
  }
  const listDepth = featureList ? 2 : Math.min(shape.length, 1);
  return { name, dtype: spec.dtype, isText: false, listDepth, spec };
}
