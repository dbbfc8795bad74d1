import type { ShardOutputOptions } from "../dataset/shard-output.js";
import type { ShardOptions } from "../dataset/shards.js";
import type { PassOptions } from "../dataset/options.js";

/** `ShardOptions` select the input, unless that is an open dataset. */
export interface ReshardOptions extends ShardOutputOptions, PassOptions, ShardOptions {}

export interface SplitOptions extends ReshardOptions {
  /** The same seed and records give the same result. The default is 0. */
  seed?: number | undefined;
}

/** Exactly one of `count` and `fraction` is required. */
export interface SampleOptions extends SplitOptions {
  /** The number of records to keep. A smaller dataset is kept whole. */
  count?: number | undefined;
  /** The fraction of the records to keep, from 0 to 1. */
  fraction?: number | undefined;
}

export interface ShuffleOptions extends SplitOptions {
  /** The size of the records that are held in memory: 32 MiB by default. It affects the order. */
  maxBufferBytes?: number | undefined;
}
