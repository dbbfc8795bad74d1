import type { NumberDtype } from "../tensor/dtypes.js";
import type { Tensor } from "../tensor/types.js";
import type { FeatureInit, FeatureType } from "./examples.js";
import type { DatasetDamage, PassOptions } from "./options.js";
import type { ShardOptions } from "./shards.js";
import type { DatasetStatistics } from "./statistics/types.js";

/** How to read one feature. */
export interface FeatureSpec {
  dtype: FeatureType;
  /**
   * The shape in one record: `[]` for one value, `[n]` or `[m, n]` for a fixed count. A first
   * dimension of -1 varies, and allows the feature to be missing. For a feature list, the first
   * dimension is the steps, and is always -1; the second may be -1 too.
   */
  shape: number[];
  /** Whether this is a feature list of a SequenceExample. */
  featureList?: boolean;
  /** The feature's name in the records, if that differs from the name of the column. */
  key?: string;
  /** Replaces a missing feature. A single value is repeated to fill a fixed shape. */
  defaultValue?: FeatureInit;
  encoding?: undefined;
}

/** How to read a feature whose one value is a serialized TensorProto. */
export interface TensorFeatureSpec {
  encoding: "tensor";
  /** The dtype of the tensors. */
  dtype: NumberDtype | "string";
  /** The shape of each tensor. Any dimension may be -1. */
  shape: number[];
  key?: string;
}

/** The features to read, by column name. */
export type DatasetSpec = Record<string, FeatureSpec>;
export type TensorDatasetSpec = Record<string, FeatureSpec | TensorFeatureSpec>;

/**
 * A feature's values in all rows of a batch. A fixed shape gets a first dimension of `rowCount`.
 * Otherwise the rows are concatenated along their first dimension.
 */
export type Column<D extends NumberDtype | "string" = FeatureType> = Tensor<D> & {
  /** For a variable shape, `rowCount + 1` offsets into the first dimension, or into the steps. */
  rowSplits?: Uint32Array;
  /** For a feature list whose steps vary in size, the offset of each step, and then the end. */
  innerRowSplits?: Uint32Array;
  /** For serialized tensors that vary beyond the first dimension, the shape of each. */
  rowShapes?: number[][];
  /** With `markMissing`, 1 for each row that lacks the feature, and otherwise 0. */
  missing?: Uint8Array;
  /** Set for a feature list. */
  featureList?: boolean;
  /** The feature's name in the records, if that differs from the name of the column. */
  key?: string;
};

export interface Batch<C = Column> {
  rowCount: number;
  columns: Record<string, C>;
}

export type { DatasetDamage, PassOptions };

/** The options of a pass are defaults for every pass. `signal` applies only to opening. */
export interface OpenDatasetOptions extends ShardOptions, PassOptions {}

export interface InferSpecOptions extends PassOptions {
  /** Reads only the first records, up to this many. */
  sampleSize?: number | undefined;
  /** The features that hold serialized TensorProtos. Their dtypes and shapes take a second pass. */
  tensorFeatures?: readonly string[] | undefined;
}

export interface ReadBatchesOptions<Spec = DatasetSpec> extends PassOptions {
  /** The features to read. By default, the result of `inferSpec`. */
  spec?: Spec | undefined;
  /** The number of rows in every batch but the last. The default is 1024. */
  batchSize?: number | undefined;
  /**
   * Ends a batch early, once its records have this many bytes. The default is 4 MiB without
   * `batchSize`, and no limit with it.
   */
  maxBatchBytes?: number | undefined;
  /** Adds `missing` to each column, which distinguishes a missing feature from an empty list. */
  markMissing?: boolean | undefined;
}

export interface Dataset {
  /** The files, in the order in which they are read. A stream has no size. */
  readonly shards: readonly { readonly path?: string; readonly size?: number }[];
  /** The selected split, if the source has named splits. */
  readonly split: string | undefined;
  /** Returns the type and shape of each feature, in name order. */
  inferSpec(options?: InferSpecOptions & { tensorFeatures?: undefined }): Promise<DatasetSpec>;
  inferSpec(options: InferSpecOptions): Promise<TensorDatasetSpec>;
  /** Reads the features as columns. Batches span shards. */
  readBatches(options?: ReadBatchesOptions): AsyncIterableIterator<Batch>;
  readBatches(
    options: ReadBatchesOptions<TensorDatasetSpec>,
  ): AsyncIterableIterator<Batch<Column<NumberDtype | "string">>>;
  /** Summarizes every feature, in one pass and bounded memory. */
  computeStatistics(options?: PassOptions): Promise<DatasetStatistics>;
  /** Yields the serialized records, with their checksums verified, in non-empty arrays. */
  readRecords(options?: PassOptions): AsyncIterableIterator<Uint8Array[]>;
}
