// The flags and the report of every command that writes shards.
import type { ShardOutputOptions, WrittenShards } from "tensorproto";
import type { Flags, FlagValues } from "./command.js";
import { UsageError } from "./errors.js";
import { createChoiceParser, parseCount, parseSize } from "./flags.js";
import { printLines } from "./io/stdout.js";
import { escapeLineFeeds, formatCount } from "./view/text.js";

export const overwriteFlag = { help: "Replace an earlier output of the same name" } as const;

export const shardOutputFlags = {
  output: {
    short: "o",
    value: "NAME",
    help: "The shards, such as out/train@16, or one .tfrecord file",
  },
  shards: { value: "N", parse: parseCount, help: "Write N shards, as NAME@N does" },
  "max-shard-bytes": {
    value: "SIZE",
    parse: parseSize,
    help: "Write shards of this size before compression (256M)",
  },
  compression: {
    value: "NAME",
    parse: createChoiceParser(["none", "gzip", "zlib"] as const, (text) =>
      text === "gz" ? "gzip" : undefined,
    ),
    help: "none, gzip or zlib (from the extension)",
  },
  overwrite: overwriteFlag,
} as const satisfies Flags;

export type ShardOutputFlags = FlagValues<typeof shardOutputFlags>;

export function getShardOutputOptions(flags: ShardOutputFlags): ShardOutputOptions {
  const { shards, compression, overwrite } = flags;
  return {
    outputShardCount: shards,
    maxShardBytes: flags["max-shard-bytes"],
    compression,
    overwrite,
  };
}

/** Several files cannot go to standard output. */
export function requireOutputPath({ output }: { readonly output?: string }): string {
  if (output !== undefined && output !== "-") return output;
  throw new UsageError("-o with a path is required");
}

export function printWrittenShards({ recordCount, shards }: WrittenShards): Promise<void> {
  const [{ path }] = shards;
  const target = shards.length > 1 ? `${formatCount(shards.length, "shard")}, from ${path}` : path;
  return printLines([escapeLineFeeds(`Wrote ${formatCount(recordCount, "record")} to ${target}`)]);
}
