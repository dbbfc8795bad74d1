import type { PassOptions } from "tensorproto";
import type { ProgressTracker } from "../progress.ts";
import { sumShardSizes } from "../records/shard.ts";
import { collectErrors, type Verification } from "../verify.ts";
import type { DatasetShard, Split } from "./split.ts";

/** Yields the sizes of the batches of valid records. Examples are validated without being decoded. */
async function* countRecords(shard: DatasetShard, { hasFeatures }: Split, options: PassOptions) {
  const dataset = await shard.openDataset();
  if (hasFeatures) {
    const batchOptions = { spec: {}, batchSize: 0x1_0000, maxBatchBytes: 0x40_0000 };
    for await (const batch of dataset.readBatches({ ...options, ...batchOptions }))
      yield batch.rowCount;
  } else {
    for await (const records of dataset.readRecords(options)) yield records.length;
  }
}

/** Verifies every shard, and sets its `recordCount`, which lets a jump skip it. */
export function verifySplits(
  splits: readonly Split[],
  tracker: ProgressTracker,
): Promise<Verification> {
  const totalBytes = sumShardSizes(splits.flatMap(({ shards }) => shards));
  let [recordCount, previousBytes] = [0, 0];
  return collectErrors(async (onDamage) => {
    for (const split of splits) {
      for (const shard of split.shards) {
        let indexCount = 0;
        const options: PassOptions = {
          skipDamaged: true,
          onDamage(damage) {
            indexCount++;
            onDamage(damage);
          },
          onProgress({ bytesRead }) {
            tracker.taskOptions.onProgress({ bytesRead: previousBytes + bytesRead, totalBytes });
          },
        };
        for await (const count of countRecords(shard, split, options)) {
          indexCount += count;
          recordCount += count;
          await tracker.checkCanceled();
        }
        shard.recordCount = indexCount;
        previousBytes += shard.size;
      }
    }
    // The total of several splits would contradict the count of the one that is displayed.
    return splits.length === 1 ? recordCount : undefined;
  });
}
