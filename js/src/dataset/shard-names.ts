// The numbering of shards: `train-00003-of-00016`, with any suffix.
import { requireString } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import {
  isDatasetShardName,
  isDatasetSidecarName,
  removeCompressionSuffix,
} from "../detect/file-names.js";
import { getBaseName } from "../io/file-system.js";

export interface ShardName {
  /** Everything before `-00003-of-00016`, with the directory. */
  readonly prefix: string;
  readonly index: number;
  readonly count: number;
  /** Everything after the numbering, such as `.tfrecord.gz`. */
  readonly suffix: string;
  /** Returns the path of another shard of the same set. */
  readonly formatPath: (index: number) => string;
}

const MAX_LISTED_SHARDS = 3;

export function parseShardName(path: string): ShardName | undefined {
  const match = /^(.*)-(\d+)-of-(\d+)([^/\\]*)$/s.exec(path);
  if (!match) return undefined;
  const [, prefix, index, count, suffix] = match;
  const formatPath = (other: number) =>
    `${prefix}-${String(other).padStart(index.length, "0")}-of-${count}${suffix}`;
  return { prefix, index: Number(index), count: Number(count), suffix, formatPath };
}

/** Whether `path` is named like a numbered shard of records, and not like one of weights. */
export function isShardName(path: string): boolean {
  const name = getBaseName(requireString(path, "a path")) ?? "";
  return !!parseShardName(name) && isDatasetShardName(name) && !isDatasetSidecarName(name);
}

/** Groups the numbered `paths` into sets. Compression may differ within a set. */
function groupShardNames(paths: readonly string[]): ShardName[][] {
  const names = paths.flatMap((path) => parseShardName(path) ?? []);
  const getSetId = ({ prefix, suffix }: ShardName) =>
    `${prefix}\0${removeCompressionSuffix(suffix)}`;
  return [...Map.groupBy(names, getSetId).values()];
}

/** Throws if `paths` has two versions of a shard or of a set, whose records would be read twice. */
export function checkDistinctShards(paths: readonly string[]): void {
  for (const names of groupShardNames(paths)) {
    const namesByIndex = new Map<number, ShardName>();
    for (const name of names) {
      const other = name.count === names[0].count ? namesByIndex.get(name.index) : names[0];
      namesByIndex.set(name.index, name);
      if (!other) continue;
      const [first, second] = [other, name].map(({ formatPath, index }) => formatPath(index));
      if (first === second) continue;
      const relation = other.count === name.count ? "are the same shard" : "differ in shard count";
      const reason = `${formatName(first)} and ${formatName(second)} ${relation}; select one version`;
      throw new TensorProtoError("INVALID_ARGUMENT", reason);
    }
  }
}

/** Throws if a set in `paths` has a gap. `otherPaths` exist too, but were not selected. */
export function checkShardNumbering(paths: readonly string[], otherPaths: readonly string[]): void {
  const existing = new Set([...paths, ...otherPaths].map(removeCompressionSuffix));
  for (const [{ count, formatPath }] of groupShardNames(paths)) {
    const exists = (index: number) => existing.has(removeCompressionSuffix(formatPath(index)));
    // Some writers number their shards from 1.
    const firstIndex = !exists(0) && exists(count) ? 1 : 0;
    const missing = [];
    for (let index = 0; index < count && missing.length <= MAX_LISTED_SHARDS; index++) {
      if (!exists(firstIndex + index)) missing.push(formatPath(firstIndex + index));
    }
    if (missing.length > 0) throw createMissingShardsError(missing);
  }
}

export function createMissingShardsError(paths: readonly string[]): TensorProtoError {
  const listed = paths.slice(0, MAX_LISTED_SHARDS).map(formatName).join(", ");
  const rest = paths.length > MAX_LISTED_SHARDS ? " and more" : "";
  const reason = `missing ${paths.length > 1 ? "shards" : "shard"} ${listed}${rest}`;
  return new TensorProtoError("UNREADABLE_FILE", reason, { hint: "allowMissingShards" });
}
