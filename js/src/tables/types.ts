import type { Limits } from "../base/options.js";
import type { FeatureType, FeatureTypes } from "../dataset/examples.js";
import type { ShardOutputOptions } from "../dataset/shard-output.js";
import type { WrittenShards } from "../dataset/shard-writer.js";
import type { DatasetSpec, PassOptions } from "../dataset/types.js";

/** `"arrow"` is the IPC file format, which is also called Feather. */
export type TableFormat = "parquet" | "arrow" | "arrow-stream" | "csv" | "jsonl";

export interface ExportDatasetOptions extends PassOptions {
  /** The names of the columns to write, in order. By default, all in name order. */
  columns?: readonly string[] | undefined;
  /** Fixes the columns and their types, which saves the pass that infers them. */
  spec?: DatasetSpec | undefined;
  /** Omits a column that CSV cannot hold, and receives it. Without it, such a column is an error. */
  onSkipped?: ((name: string, reason: string) => void) | undefined;
}

export interface ImportDatasetOptions extends ShardOutputOptions, Limits {
  /** By default, it follows from the first bytes and the name of the first file. */
  format?: TableFormat | undefined;
  /** The names of the columns to read. By default, all. */
  columns?: readonly string[] | undefined;
  /** The dtypes of some features, by name. `"float32"` permits any rounding. */
  dtypes?: FeatureTypes | undefined;
  /** For CSV. By default, it follows from the first rows. */
  delimiter?: string | undefined;
  /** For CSV. By default, it follows from the numbers. */
  decimalSeparator?: "." | "," | undefined;
  /** For text without a byte order mark, a label that `TextDecoder` takes. The default is UTF-8. */
  encoding?: string | undefined;
}

export interface ImportedFeature {
  readonly name: string;
  /** Absent if the source has neither a value nor a type for the feature. */
  readonly dtype: FeatureType | undefined;
  readonly featureList: boolean;
  /** Whether a number had more digits than float32 holds. */
  readonly isRounded: boolean;
}

export interface ImportedDataset extends WrittenShards {
  readonly features: ImportedFeature[];
}
