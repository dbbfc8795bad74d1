// Resolves the source of a dataset to its shards. Nothing but metadata is read.
import { createDiskFileSystem } from "#files";
import { throwOptionError } from "../base/arguments.js";
import { hasErrorCode } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { type Content, createFileContent } from "../io/content.js";
import { getBaseName } from "../io/file-system.js";
import { getDirectoryPath } from "../io/list-files.js";
import { getListItemPath, resolveSource } from "../io/source.js";
import type { FileSource, FolderFile } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { DatasetDirectory, isSidecarFile, type SelectionOptions } from "./directory-shards.js";
import { expandPattern, isPattern, listDirectory, listSourceItems } from "./patterns.js";
import { checkDistinctShards, checkShardNumbering, parseShardName } from "./shard-names.js";
import { chooseSplit, groupBySplit } from "./splits.js";
import type { DeclaredFeature } from "./tfds.js";

export type { DeclaredFeature };

/** A directory, a glob, `name@N`, anything that `open` takes, or a list of those. */
export type DatasetSource = FileSource | Iterable<FileSource | FolderFile>;

export interface ShardOptions extends SelectionOptions {
  /** With `shardCount`, selects the files whose index modulo `shardCount` is this. */
  shardIndex?: number | undefined;
  /** The number of processes that divide the files among them. */
  shardCount?: number | undefined;
}

export interface Shard {
  readonly path: string | undefined;
  /** The stored size in bytes. It is unknown for a stream. */
  readonly size: number | undefined;
  /** Whether `path` is a regular file on disk, which another thread can open. */
  readonly isOnDisk: boolean;
  readonly content: Content;
}

export interface ResolvedShards {
  readonly shards: Shard[];
  /** The selected split, if the source has named splits. */
  readonly split: string | undefined;
  readonly declaredFeatures?: ReadonlyMap<string, DeclaredFeature> | undefined;
}

/** A file or a directory of a source. */
export interface SourceEntry {
  /** Whether it is the complete source, an item of a list, or a match of a pattern. */
  readonly origin: "source" | "list" | "pattern";
  readonly isPath: boolean;
  readonly target: Content | DatasetDirectory;
}

/** Expands the patterns of `source`, and omits the files that only accompany shards. */
export async function resolveEntries(source: DatasetSource): Promise<SourceEntry[]> {
  const items = listSourceItems(source);
  if (items.length === 0) {
    const reason = "expected at least one shard, but got an empty list";
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  if (isDirectoryListing(items)) return [await resolveEntry(items, "source")];
  async function resolveItem(item: unknown): Promise<SourceEntry[]> {
    if (!(await isPattern(item))) {
      return [await resolveEntry(item, items.length > 1 ? "list" : "source")];
    }
    const paths = await expandPattern(item as string);
    return Promise.all(paths.map((path) => resolveEntry(path, "pattern")));
  }
  const entries = [];
  for (const entry of (await Promise.all(items.map(resolveItem))).flat()) {
    if (!(await isSidecarEntry(entry))) entries.push(entry);
  }
  if (entries.length > 0) return entries;
  throw new TensorProtoError("UNSUPPORTED_FILE", "none of the files is a dataset shard");
}

/** Whether `items` are the Files of a directory that was dropped or picked. */
function isDirectoryListing(items: readonly unknown[]): boolean {
  const paths = items.map(getListItemPath);
  return (
    paths.length > 1 &&
    paths.every((path) => path !== undefined) &&
    paths.some((path) => /\/|^dataset_info\.json$/.test(path))
  );
}

async function resolveEntry(item: unknown, origin: SourceEntry["origin"]): Promise<SourceEntry> {
  const isPath = typeof item === "string" || (item instanceof URL && item.protocol === "file:");
  const isListItem = (item as Partial<FolderFile> | null | undefined)?.file !== undefined;
  const source = await resolveSource(isListItem ? [item] : item, undefined);
  const target =
    "content" in source ? source.content : new DatasetDirectory(source.system, source.directory);
  return { origin, isPath, target };
}

/** A list is filtered too, since a shell expands `data/*` to the files beside the shards. */
async function isSidecarEntry({ origin, target }: SourceEntry): Promise<boolean> {
  if (target instanceof DatasetDirectory) return origin === "pattern" && isSidecarFile(target.root);
  return origin !== "source" && isSidecarFile(target.path ?? "", target.file);
}

export async function selectShards(
  entries: readonly SourceEntry[],
  userOptions: ShardOptions = {},
): Promise<ResolvedShards> {
  // A null option means the default too.
  const options = { ...userOptions, split: (userOptions.split as string | null) ?? undefined };
  const { shardIndex, shardCount } = resolvePartition(options);
  options.signal?.throwIfAborted();
  const selections = await Promise.all(entries.map((entry) => selectEntryShards(entry, options)));
  const directoryIndex = entries.findIndex(({ target }) => target instanceof DatasetDirectory);
  const isList = entries.some(({ origin }) => origin === "list");
  const { split = options.split, declaredFeatures } =
    selections[isList ? -1 : directoryIndex] ?? {};
  let shards = selections.flatMap((selection) => selection.shards);
  if (directoryIndex < 0 && split !== undefined) {
    const splits = groupShardsBySplit(shards);
    shards = splits.get(chooseSplit([...splits.keys()], split)) ?? [];
  }
  // One file that was named explicitly needs no other shard of its set.
  if (directoryIndex >= 0 || entries[0].origin !== "source") await checkShards(shards, options);
  if (shards.every(({ path }) => path !== undefined)) shards.sort(comparePaths);
  shards = shards.filter((_, index) => index % shardCount === shardIndex);
  return { shards, split, declaredFeatures };
}

async function selectEntryShards(
  { target, isPath }: SourceEntry,
  options: ShardOptions,
): Promise<ResolvedShards> {
  if (!(target instanceof DatasetDirectory)) {
    return { shards: [createShard(target, isPath)], split: undefined };
  }
  const { files, split, declaredFeatures } = await target.selectShards(options);
  const shards = files.map((file) => createShard(createFileContent(file), isPath));
  return { shards, split, declaredFeatures };
}

function createShard(content: Content, isPath: boolean): Shard {
  return {
    path: content.path,
    size: content.file?.size,
    isOnDisk: isPath && !!content.file,
    content,
  };
}

function groupShardsBySplit<T extends Pick<Shard, "path">>(shards: readonly T[]): Map<string, T[]> {
  return groupBySplit(shards, ({ path }) => getBaseName(path) ?? "");
}

function resolvePartition({ shardIndex, shardCount }: ShardOptions) {
  if (shardIndex === undefined && shardCount === undefined) return { shardIndex: 0, shardCount: 1 };
  if (shardCount === undefined || !Number.isInteger(shardCount) || shardCount < 1) {
    throwOptionError("shardCount must be a positive integer", shardCount);
  }
  if (
    shardIndex === undefined ||
    !Number.isInteger(shardIndex) ||
    shardIndex < 0 ||
    shardIndex >= shardCount
  ) {
    throwOptionError(`shardIndex must be an integer from 0 to ${shardCount - 1}`, shardIndex);
  }
  return { shardIndex, shardCount };
}

function comparePaths({ path: a = "" }: Shard, { path: b = "" }: Shard): number {
  return a < b ? -1 : Number(a > b);
}

/** A shard that exists on disk but was not selected is no gap, so a glob can select a subset. */
async function checkShards(shards: readonly Shard[], options: ShardOptions): Promise<void> {
  const paths = shards.flatMap(({ path }) => path ?? []);
  checkDistinctShards(paths);
  if (options.allowMissingShards) return;
  const numbered = shards.filter(({ path = "", isOnDisk }) => isOnDisk && parseShardName(path));
  const directories = new Set(numbered.map(({ path = "" }) => getDirectoryPath(path)));
  checkShardNumbering(paths, (await Promise.all([...directories].map(listDirectory))).flat());
}

/** Lists the files that `openDataset` reads for a path, a pattern or a list of them, in order. */
export async function listShards(
  source: string | URL | Iterable<string | URL>,
  userOptions?: ShardOptions,
): Promise<{ path: string; size: number | undefined }[]> {
  const options = checkOptions(userOptions) ?? {};
  const { shards } = await selectShards(await resolveEntries(source), options);
  for (const { content } of shards) await content.release?.();
  return shards.map(({ path = "", size }) => ({ path, size }));
}

/** Lists the values of the `split` option that select a stored shard of `source`. */
export async function listSplits(source: DatasetSource): Promise<string[]> {
  const targets = (await resolveEntries(source)).map(({ target }) => target);
  const directories = targets.filter((target) => target instanceof DatasetDirectory);
  if (directories.length === 0) return [...groupShardsBySplit(targets as Content[]).keys()];
  const names = await Promise.all(directories.map((directory) => directory.listSplits()));
  return names[0].filter((name) => names.every((others) => others.includes(name)));
}

/** Returns the entries of a source for which `isDataset` is true. */
export async function findDatasetEntries(
  source: string | Iterable<File | FolderFile>,
): Promise<SourceEntry[] | undefined> {
  if (await isPattern(source)) return resolveEntries(source);
  if (typeof source === "string") {
    if (/^https?:\/\/|\n|^$/.test(source)) return undefined;
    if ((await createDiskFileSystem(source).find(source))?.kind !== "directory") return undefined;
  }
  const entry = await resolveEntry(source, "source");
  const { target } = entry;
  return target instanceof DatasetDirectory && (await target.isDataset()) ? [entry] : undefined;
}

/**
 * Returns whether `source` is a glob, `name@N`, or a directory with shards that is not itself a
 * model or a checkpoint. `open` reads none of those.
 */
export async function isDataset(source: string | Iterable<File | FolderFile>): Promise<boolean> {
  try {
    return (await isPattern(source)) || (await findDatasetEntries(source)) !== undefined;
  } catch (error) {
    // Reading it as a dataset reports the unreadable shard.
    if (hasErrorCode(error, "UNREADABLE_FILE")) return true;
    throw error;
  }
}
