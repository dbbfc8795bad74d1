import { writeStagedShards, type WrittenShards } from "../dataset/shard-writer.js";
import {
  type DatasetInput,
  readCountedFrames,
  readFrames,
  resolveOptions,
  rewriteDataset,
} from "./input.js";
import type { ReshardOptions } from "./types.js";

/** Copies the records, in order, to the shards that `output` names, such as `train@16`. */
export async function reshardDataset(
  input: DatasetInput,
  output: string | URL,
  userOptions?: ReshardOptions,
): Promise<WrittenShards> {
  const options = resolveOptions(userOptions);
  return rewriteDataset(input, output, options, async (dataset, target) => {
    const { chunks, recordCount } =
      (target.layout.shardCount ?? 1) > 1
        ? await readCountedFrames(dataset, target.files, options)
        : { chunks: readFrames(dataset, options), recordCount: undefined };
    return writeStagedShards(target, chunks, recordCount);
  });
}
