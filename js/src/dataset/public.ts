export {
  type FeatureInit,
  type FeaturesInit,
  type FeatureType,
  type FeatureTypes,
  type FeatureValues,
  fromExample,
  fromSequenceExample,
  type PlainFeatures,
  type PlainSequence,
  type SequenceInit,
  toExample,
  toSequenceExample,
} from "./examples.js";
export { openDataset, tryOpenDataset } from "./open-dataset.js";
export {
  type DatasetSource,
  isDataset,
  listShards,
  listSplits,
  type ShardOptions,
} from "./shards.js";
export { isShardName } from "./shard-names.js";
export type * from "./types.js";
export type { BatchInit, ColumnInit, ColumnValues } from "./batch-init.js";
export { encodeExamples, writeExamples } from "./write-examples.js";
export { formatPythonSpec } from "./python-spec.js";
export type { OutputOptions, ShardOutputOptions } from "./shard-output.js";
export { writeShards, type WrittenShards } from "./shard-writer.js";
