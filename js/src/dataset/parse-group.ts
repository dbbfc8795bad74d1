// Parses a group of records into the buffers of its columns.
import type { Limits } from "../base/options.js";
import {
  COLUMN_INNER_ROW_SPLITS,
  COLUMN_MISSING,
  COLUMN_ROW_SPLITS,
  COLUMN_STRING_OFFSETS,
  COLUMN_WORDS,
} from "../constants.js";
import { getFullCore } from "../wasm/full.js";
import { U32, viewHeap } from "../wasm/heap.js";
import { copyBytes, takeOutput } from "../wasm/host.js";
import { checkResult } from "../wasm/transfer.js";
import { runOnRecords } from "./record-chunks.js";
import type { RecordGroup } from "./record-groups.js";
import { copySpecToWasm, type EncodedSpec } from "./spec.js";

export interface ParseParameters {
  readonly spec: EncodedSpec;
  readonly columnCount: number;
  readonly marksMissing: boolean;
  readonly limits: Limits;
}

/** A `ColumnData` of src/dataset/columns.h. A tuple crosses threads faster than an object. */
export type ColumnBuffers = readonly [
  values: ArrayBuffer,
  stringOffsets: ArrayBuffer | undefined,
  rowSplits: ArrayBuffer | undefined,
  innerRowSplits: ArrayBuffer | undefined,
  missing: ArrayBuffer | undefined,
];

export interface ParsedGroup {
  /** It has no chunks if a worker parsed it. */
  readonly group: RecordGroup;
  readonly columns: ColumnBuffers[];
}

export function parseGroup(group: RecordGroup, parameters: ParseParameters): ParsedGroup {
  const parseInput = () => parseColumns(group.recordCount, parameters);
  return { group, columns: runOnRecords(group, parameters.limits, parseInput) };
}

function parseColumns(rowCount: number, parameters: ParseParameters): ColumnBuffers[] {
  const core = getFullCore();
  const spec = copySpecToWasm(parameters.spec);
  const address = checkResult(core.parseRecordColumns(...spec, rowCount, parameters.marksMissing));
  const columns: ColumnBuffers[] = [];
  for (let word = address >>> 2; columns.length < parameters.columnCount; word += COLUMN_WORDS) {
    core.writeColumnValues(4 * word);
    columns.push([
      takeOutput().buffer as ArrayBuffer,
      copyBuffer(word + COLUMN_STRING_OFFSETS),
      copyBuffer(word + COLUMN_ROW_SPLITS),
      copyBuffer(word + COLUMN_INNER_ROW_SPLITS),
      copyBuffer(word + COLUMN_MISSING),
    ]);
  }
  return columns;
}

/** A `ColumnBuffer` starts with its begin and end pointers. */
function copyBuffer(word: number): ArrayBuffer | undefined {
  const size = U32[word + 1] - U32[word];
  return size === 0 ? undefined : copyBytes(viewHeap(U32[word], size)).buffer;
}
