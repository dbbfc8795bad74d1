// Reads a TensorFlow.js model.json or weights manifest. src/weights implements the format.
import type { Limits } from "../base/options.js";
import { UniqueNames } from "../base/unique-names.js";
import { type FileSystem, findFile, joinPath, splitPath } from "../io/file-system.js";
import { getDirectoryPath } from "../io/list-files.js";
import type { StoredFile } from "../io/stored-file.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { createWeightEntry, type WeightSet } from "./entry.js";
import { createNumberReader } from "./numbers.js";
import { readWeightIndex, type WeightIndex } from "./read-index.js";
import { type Shard, WeightGroup } from "./tfjs-group.js";
import { createStringReader } from "./tfjs-strings.js";

/** Browsers open 6 connections to a host. */
const MAX_CONCURRENT_LOOKUPS = 6;

/** Returns `undefined` if `bytes` are not a model.json or a manifest. */
export function parseTfjsManifest(bytes: Uint8Array, limits?: Limits): WeightIndex | undefined {
  return runFullCall(limits, () => {
    const text = copyBytesToWasm(bytes);
    if (!getFullCore().isTfjsManifest(text, bytes.length)) return undefined;
    return readWeightIndex(getFullCore().parseTfjsManifest(text, bytes.length));
  });
}

/** Returns the path of a shard in the file system of the manifest at `manifestPath`. */
export function resolveShardPath(manifestPath: string | undefined, name: string): string {
  return joinPath(getDirectoryPath(manifestPath ?? ""), splitPath(name).join("/"));
}

export async function openTfjsWeights(
  index: WeightIndex,
  manifest: StoredFile,
  system: FileSystem,
  limits: Limits,
): Promise<WeightSet> {
  const shards: (Shard & { groupIndex: number })[] = [];
  while (shards.length < index.shards.length) {
    const batch = index.shards.slice(shards.length, shards.length + MAX_CONCURRENT_LOOKUPS);
    const lookups = batch.map(async ({ path: name, groupIndex }) => {
      const file = await findFile(system, resolveShardPath(manifest.path, name));
      return { name, groupIndex, file };
    });
    shards.push(...(await Promise.all(lookups)));
  }
  const shardsByGroup = Map.groupBy(shards, ({ groupIndex }) => groupIndex);
  const groups = Array.from(
    Map.groupBy(index.weights, ({ groupIndex }) => groupIndex),
    ([groupIndex, weights]) =>
      new WeightGroup(weights, shardsByGroup.get(groupIndex) ?? [], manifest),
  );

  function listEntries() {
    const names = new UniqueNames();
    return groups.flatMap((group) =>
      group.weights.map((weight, weightIndex) => {
        const createReader = weight.dtype === "string" ? createStringReader : createNumberReader;
        const reader = createReader(weight, (signal) => group.locateWeight(weightIndex, signal));
        const named = { ...weight, name: names.assign(weight.name) };
        return createWeightEntry(named, group.shardNames, reader, limits);
      }),
    );
  }
  return {
    encoding: "tfjs",
    size: shards.reduce((sum, { file }) => sum + (file?.size ?? 0), manifest.size),
    metadata: index.metadata,
    missingFiles: shards.filter(({ file }) => !file).map(({ name }) => name),
    shardErrors: groups.flatMap((group) => group.findSizeError() ?? []),
    listEntries,
  };
}
