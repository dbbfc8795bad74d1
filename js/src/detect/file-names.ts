// Naming conventions of TensorFlow's files. Each function takes a base name.

/** The profiler writes a `.profile-empty` event file with no data, so that TensorBoard lists its run. */
export function isEventLogName(name: string): boolean {
  return name.includes("tfevents") && !name.endsWith(".profile-empty");
}

/** Matches `train-00003-of-00010` and `part-r-00000`, with or without a compression suffix. */
function isShardName(name: string): boolean {
  return /-\d+-of-\d+$|^part-([mr]-)?\d+(-[^.]*)?$/.test(removeCompressionSuffix(name));
}

/** Whether a file that is too short to hold a record header is taken for a file of records. */
export function isRecordFileName(name: string): boolean {
  const pattern = /tfrec|tfevents|\.(records?|tfr)$/i;
  return isShardName(name) || pattern.test(removeCompressionSuffix(name));
}

/** Whether a file is a dataset's shard whatever it holds, so that corruption is reported. */
export function isDatasetShardName(name: string): boolean {
  const pattern = /\.(tfrec(ords?)?|records?|tfr)$/i;
  return isShardName(name) || pattern.test(removeCompressionSuffix(name));
}

/** Matches what Spark, Beam, TensorFlow and people save beside the shards of a dataset. */
export function isDatasetSidecarName(name: string): boolean {
  const pattern =
    /^[._]|^(README|LICENSE|checkpoint)$|\.(crc|idx|index|tfindex|jsonl?|txt|md|csv|tsv|pbtxt|pb|config|ya?ml|py|log|jpe?g|png|parquet|arrow|zip|tar|tmp)$/i;
  return pattern.test(name) || name.includes("tfevents") || !!getCheckpointIndexPath(name);
}

/** Returns `x.index` for `x.data-00000-of-00002`, and `undefined` for any other name or path. */
export function getCheckpointIndexPath(shardPath: string): string | undefined {
  const suffix = /\.data-\d+-of-\d+$/;
  return suffix.test(shardPath) ? shardPath.replace(suffix, ".index") : undefined;
}

export function removeCompressionSuffix(name: string): string {
  return name.replace(/\.(gz|gzip|z|zz|zlib|deflate|snappy)$/i, "");
}
