// Expands directories of shards, globs and `name@N`, for every command that reads records.
import { existsSync } from "node:fs";
import {
  type DatasetDamage,
  isShardName,
  listShards,
  type ShardOptions,
  tryOpenDataset,
} from "tensorproto";
import type { Flags, FlagValues } from "./command.js";
import { type CommandError, toCommandError, UsageError } from "./errors.js";
import { parseCount } from "./flags.js";
import { printNote } from "./io/stderr.js";
import { formatCount } from "./view/text.js";

export const datasetFlags = {
  split: { value: "NAME", help: "The split of a dataset directory, such as train" },
  "shard-index": { value: "I", parse: parseCount, help: "Read only every Nth file, from file I" },
  "shard-count": { value: "N", parse: parseCount, help: "The N of --shard-index" },
  "allow-missing-shards": { help: "Read a numbered set of shards that has gaps" },
} as const satisfies Flags;

export type DatasetFlags = FlagValues<typeof datasetFlags>;

export function getShardOptions(flags: DatasetFlags): ShardOptions {
  const { split, "shard-index": shardIndex, "shard-count": shardCount } = flags;
  if ((shardIndex === undefined) !== (shardCount === undefined)) {
    throw new UsageError("--shard-index and --shard-count must be given together");
  }
  if (shardIndex !== undefined && shardCount !== undefined && shardIndex >= shardCount) {
    throw new UsageError(
      `--shard-index must be below --shard-count (${shardCount}), but is ${shardIndex}`,
    );
  }
  return { split, shardIndex, shardCount, allowMissingShards: flags["allow-missing-shards"] };
}

/**
 * Replaces each dataset in `operands` by its shards. Other operands keep their order. With `onError`,
 * an invalid dataset is reported, and a set with a gap still gives the shards that it has.
 */
export async function expandDatasets(
  operands: string[],
  flags: DatasetFlags,
  onError?: (error: CommandError) => void,
): Promise<string[]> {
  const options = getShardOptions(flags);
  async function listPaths(
    source: string[],
    findShards: (options: ShardOptions) => Promise<readonly { path?: string }[] | undefined>,
    findOptions = options,
  ): Promise<string[]> {
    try {
      return (await findShards(findOptions))?.map(({ path = "" }) => path) ?? source;
    } catch (thrown) {
      const error = toCommandError(thrown, source.length === 1 ? source[0] : undefined);
      if (!onError) throw error;
      onError(error);
      if (error.details.hint !== "allowMissingShards") return [];
      return listPaths(source, findShards, { ...options, allowMissingShards: true });
    }
  }
  if (options.split !== undefined || options.shardCount !== undefined) {
    return listPaths(operands, (options) => listShards(operands, options));
  }
  // A shell expands a glob before this program sees it, so those files are checked for gaps too.
  const numbered = operands.filter((path) => isShardName(path) && existsSync(path));
  if (numbered.length > 1) await listPaths(numbered, (options) => listShards(numbered, options));
  const paths = [];
  for (const operand of operands) {
    paths.push(
      await listPaths(
        [operand],
        async (options) => (await tryOpenDataset(operand, options))?.shards,
      ),
    );
  }
  return paths.flat();
}

export function printDamageNote({ file = "", offset, size, error }: DatasetDamage): void {
  printNote(file, `skipped ${formatCount(size, "byte")} from byte ${offset}: ${error.reason}`);
}
