// The columns of an exported table.
import type { FeatureType } from "../dataset/examples.js";
import type { ColumnBatch } from "../dataset/feature-columns.js";
import type { Chunk } from "../interchange/chunks.js";

export interface TableField {
  readonly name: string;
  readonly dtype: FeatureType;
  /** Whether every string is known to be UTF-8. */
  readonly isText: boolean;
  /** 0 for at most one value in a row, 1 for a list, and 2 for a feature list. */
  readonly listDepth: number;
}

/** The columns of each batch are in the order of `fields`. */
export type TableWriter = (
  fields: readonly TableField[],
  batches: AsyncIterable<ColumnBatch>,
) => AsyncGenerator<Chunk>;
