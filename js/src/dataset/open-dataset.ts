import { getWorkerPool } from "#threads";
import { pickLimits } from "../base/options.js";
import type { FolderFile } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { inferSpec } from "./infer-spec.js";
import { readBatches } from "./read-batches.js";
import { type DatasetReader, resolvePassOptions, setDatasetReader } from "./reader.js";
import { readDatasetChunks, viewPayloads } from "./record-chunks.js";
import {
  type DatasetSource,
  findDatasetEntries,
  resolveEntries,
  selectShards,
  type SourceEntry,
} from "./shards.js";
import { computeStatistics } from "./statistics/compute.js";
import type { Dataset, InferSpecOptions, OpenDatasetOptions, ReadBatchesOptions } from "./types.js";

/** Opens TFRecord files of Examples or SequenceExamples as one dataset. It reads no records yet. */
export async function openDataset(
  source: DatasetSource,
  userOptions?: OpenDatasetOptions,
): Promise<Dataset> {
  const options = resolvePassOptions({ defaults: {} }, checkOptions(userOptions));
  return createDataset(await resolveEntries(source), options);
}

/** Opens `source` if `isDataset` is true for it, and lists a directory only once. */
export async function tryOpenDataset(
  source: string | Iterable<File | FolderFile>,
  userOptions?: OpenDatasetOptions,
): Promise<Dataset | undefined> {
  const options = resolvePassOptions({ defaults: {} }, checkOptions(userOptions));
  const entries = await findDatasetEntries(source);
  return entries && createDataset(entries, options);
}

async function createDataset(
  entries: SourceEntry[],
  options: OpenDatasetOptions,
): Promise<Dataset> {
  const { shards, split, declaredFeatures = new Map() } = await selectShards(entries, options);
  const { threads, skipDamaged, onDamage, onProgress } = options;
  const pool = getWorkerPool();
  const reader: DatasetReader = {
    shards: shards.map((shard) => ({
      ...shard,
      absolutePath: shard.isOnDisk ? pool?.toAbsolutePath(shard.path ?? "") : undefined,
    })),
    declaredFeatures,
    defaults: { ...pickLimits(options), threads, skipDamaged, onDamage, onProgress },
  };
  const dataset: Dataset = {
    shards: shards.map(({ path, size }) => ({ path, size })),
    split,
    inferSpec: (async (passOptions?: InferSpecOptions) =>
      inferSpec(reader, checkOptions(passOptions))) as Dataset["inferSpec"],
    readBatches: async function* (passOptions?: ReadBatchesOptions<object>) {
      yield* readBatches(reader, checkOptions(passOptions));
    } as Dataset["readBatches"],
    computeStatistics: async (passOptions) => computeStatistics(reader, checkOptions(passOptions)),
    async *readRecords(passOptions) {
      for await (const chunk of readDatasetChunks(reader, checkOptions(passOptions))) {
        yield viewPayloads(chunk);
      }
    },
  };
  setDatasetReader(dataset, reader);
  return dataset;
}
