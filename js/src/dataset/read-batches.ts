import { type Limits, pickLimits } from "../base/options.js";
import { setEntry } from "../marshal/read.js";
import { addGcPressure, raiseMmapThreshold } from "../platform/gc-pressure.js";
import { readParsedGroups } from "./batch-groups.js";
import { type AnyColumn, concatenateColumns, createColumn } from "./column.js";
import { inferSpec } from "./infer-spec.js";
import {
  checkPositiveInteger,
  type DatasetReader,
  resolvePassOptions,
  selectThreads,
  UNREPORTED_PASS,
} from "./reader.js";
import { type ColumnPlan, planColumns } from "./spec.js";
import { decodeTensorColumn } from "./tensor-column.js";
import type { Batch, ReadBatchesOptions } from "./types.js";

const DEFAULT_BATCH_SIZE = 1024;
const DEFAULT_MAX_BATCH_BYTES = 0x40_0000;

export async function* readBatches(
  reader: DatasetReader,
  userOptions: ReadBatchesOptions<object> | undefined,
): AsyncGenerator<Batch<AnyColumn>, undefined> {
  const options = resolvePassOptions(reader, userOptions);
  const {
    batchSize = DEFAULT_BATCH_SIZE,
    maxBatchBytes = options.batchSize === undefined ? DEFAULT_MAX_BATCH_BYTES : Infinity,
    markMissing: marksMissing = false,
  } = options;
  checkPositiveInteger("batchSize", batchSize);
  checkPositiveInteger("maxBatchBytes", maxBatchBytes);
  const inferOptions = { ...options, ...UNREPORTED_PASS };
  const { plans, encoded } = planColumns(options.spec ?? (await inferSpec(reader, inferOptions)));

  const limits = pickLimits(options);
  const parameters = { spec: encoded, columnCount: plans.length, marksMissing, limits };
  // An error in a tensor needs the location of its record, which a worker does not return.
  const threads = plans.some(({ tensor }) => tensor) ? undefined : selectThreads(reader, options);
  options.signal?.throwIfAborted();
  const groups = readParsedGroups(
    reader,
    parameters,
    { ...options, batchSize, maxBatchBytes },
    threads,
  );

  let parts: AnyColumn[][] = [];
  let rowCount = 0;
  for await (const { group, columns } of groups) {
    options.signal?.throwIfAborted();
    parts.push(
      plans.map(({ stored, tensor }, index) => {
        const column = createColumn(stored, group.recordCount, columns[index]);
        return tensor ? decodeTensorColumn(column, tensor, stored.key, group, limits) : column;
      }),
    );
    const bufferBytes = columns.reduce((sum, [values]) => sum + values.byteLength, 0);
    // Workers add their own memory, and leave this thread time to collect.
    if (threads) addGcPressure(bufferBytes);
    raiseMmapThreshold(bufferBytes);
    rowCount += group.recordCount;
    if (!group.endsBatch) continue;
    const batch = createBatch(plans, parts, rowCount, limits);
    [parts, rowCount] = [[], 0];
    yield batch;
  }
  if (rowCount > 0) yield createBatch(plans, parts, rowCount, limits);
}

/** `parts` has the columns of each group. */
function createBatch(
  plans: ColumnPlan[],
  parts: AnyColumn[][],
  rowCount: number,
  limits: Limits,
): Batch<AnyColumn> {
  const columns: Record<string, AnyColumn> = {};
  plans.forEach(({ name, stored }, index) => {
    const column = concatenateColumns(
      parts.map((part) => part[index]),
      limits,
    );
    if (stored.featureList) column.featureList = true;
    if (stored.key !== name) column.key = stored.key;
    setEntry(columns, name, column);
  });
  return { rowCount, columns };
}
