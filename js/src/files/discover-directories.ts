// Finds the sources that span a directory tree, and decides which source the tree stands for.
import { hasErrorCode } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { filterShardFiles } from "../dataset/directory-shards.js";
import { isDatasetShardName, isDatasetSidecarName } from "../detect/file-names.js";
import { createFileContent } from "../io/content.js";
import { type FileSystem, findFile, getBaseName, joinPath } from "../io/file-system.js";
import { getDirectoryPath } from "../io/list-files.js";
import type { PathGroup } from "./group-paths.js";
import { openArchive } from "./open-archive.js";
import { findLatestIndex } from "./open-directory.js";
import { openFile } from "./open-file.js";

export interface DirectoryGroup extends Omit<PathGroup, "kind"> {
  readonly kind: PathGroup["kind"] | "logDirectory" | "dataset";
}

/** These bound the reads in a tree where no file is named like a shard. A pattern ignores digits. */
const MAX_PROBED_PATTERNS = 100;
const PROBED_FILES_PER_PATTERN = 2;
/** These bound the search for a file that opens. A larger file is selected without a test. */
const MAX_OPENED_FILES = 32;
const MAX_OPENED_BYTES = 1_000_000;
const DATASET_METADATA = /^(dataset_info|features)\.json$|\.labels\.txt$|label_?map.*\.pbtxt$/;
/** In descending order of likelihood. */
const LIKELY_FILE_NAMES = [
  /\.config$/,
  /\.(pb|pbtxt|binpb|textproto|txtpb|meta|npy)(\.gz)?$/,
  /^(?!.*(\.(json|md|txt|py|ipynb|sh|ya?ml|log|[ct]sv|html|jpe?g|png)|README|LICENSE)$)/i,
  /\.json$/,
];

/**
 * Adds a log directory and a dataset to the `groups` below `root`, and moves the default source to
 * the front. `system` resolves the paths of `groups` relative to `base`.
 */
export async function addDirectoryGroups(
  groups: readonly DirectoryGroup[],
  { system, base, root }: { system: FileSystem; base: string; root: string },
): Promise<DirectoryGroup[]> {
  const groupsByKind = Map.groupBy(groups, ({ kind }) => kind);
  const listPaths = (kind: PathGroup["kind"]) =>
    (groupsByKind.get(kind) ?? []).flatMap(({ paths }) => paths);
  const logPaths = listPaths("eventLog");
  const datasetPaths = await findDatasetPaths(listPaths("file"), system, base);
  const logs: DirectoryGroup[] =
    logPaths.length > 0 ? [{ name: root, kind: "logDirectory", paths: logPaths }] : [];
  const datasets: DirectoryGroup[] =
    datasetPaths.length > 0 ? [{ name: root, kind: "dataset", paths: datasetPaths }] : [];

  const rootModels = groups.filter(({ kind, name }) => kind === "savedModel" && name === root);
  const models = groupsByKind.get("savedModel") ?? [];
  const checkpoints = groupsByKind.get("checkpoint") ?? [];
  const rootCheckpoints = checkpoints.filter(({ name }) => getDirectoryPath(name) === root);
  // As in `open` and `isDataset`: the directory's own checkpoint precedes an export below it, and
  // both precede the records beside them.
  const finders = [
    () => [...rootModels, ...logs],
    () => findLatestCheckpoint(rootCheckpoints, system, base),
    () => [...models, ...datasets],
    () => findLatestCheckpoint(checkpoints, system, base),
    () => groupsByKind.get("weights") ?? [],
    () => findLikeliestFile(groupsByKind.get("file") ?? [], system, base),
  ];
  const allGroups = [...logs, ...datasets, ...groups];
  for (const findCandidates of finders) {
    const first = (await findCandidates()).at(0);
    if (first) return [first, ...allGroups.filter((group) => group !== first)];
  }
  return allGroups;
}

/** In the directory of the first checkpoint, selects the one that its state file names, or else the last. */
async function findLatestCheckpoint(
  checkpoints: readonly DirectoryGroup[],
  system: FileSystem,
  base: string,
): Promise<DirectoryGroup[]> {
  if (checkpoints.length === 0) return [];
  const directory = getDirectoryPath(checkpoints[0].name);
  const siblings = checkpoints.filter(({ name }) => getDirectoryPath(name) === directory);
  const findInDirectory = (name: string) =>
    findFile(system, joinPath(base, joinPath(directory, name)));
  const state = await findInDirectory("checkpoint");
  // Opening the state file reports why it names no checkpoint.
  const latest =
    state && (await findLatestIndex(state, findInDirectory, {}).catch(ignoreFileError));
  const named = siblings.filter(({ name }) => getBaseName(name) === getBaseName(latest?.path));
  return [...siblings, ...named].slice(-1);
}

/** Selects the first file of a supported format, among those whose names most suggest one. */
async function findLikeliestFile(
  groups: readonly DirectoryGroup[],
  system: FileSystem,
  base: string,
): Promise<DirectoryGroup[]> {
  const ranked = LIKELY_FILE_NAMES.flatMap((pattern) =>
    groups.filter(({ name }) => pattern.test(name)),
  );
  for (const group of [...new Set(ranked)].slice(0, MAX_OPENED_FILES)) {
    const file = await findFile(system, joinPath(base, group.name));
    if (!file || file.size === 0) continue;
    if (file.size > MAX_OPENED_BYTES) return [group];
    try {
      await openFile(createFileContent(file), system, {}, openArchive);
    } catch (error) {
      ignoreFileError(error);
      // A config with a syntax error is still the file of interest.
      if (hasErrorCode(error, "UNSUPPORTED_FILE")) continue;
    }
    return [group];
  }
  return ranked.slice(0, 1);
}

function ignoreFileError(error: unknown): undefined {
  if (!(error instanceof TensorProtoError)) throw error;
}

/** Returns the files that may belong to a dataset, or none if no file is a shard. */
async function findDatasetPaths(
  paths: readonly string[],
  system: FileSystem,
  base: string,
): Promise<string[]> {
  const getName = (path: string) => getBaseName(path) ?? "";
  // As in `openDataset`, which omits Spark's _temporary directory, and probes .pb files.
  const candidates = paths.filter(
    (path) =>
      !/(^|\/)_temporary\//.test(path) &&
      (!isDatasetSidecarName(getName(path)) || path.endsWith(".pb")),
  );
  // The shards of a V1 checkpoint have such names too, beside the graph of the same prefix.
  const graphPaths = new Set(paths.filter((path) => path.endsWith(".meta")));
  const isNamedShard = (path: string) =>
    isDatasetShardName(getName(path)) && !graphPaths.has(path.replace(/-\d+-of-\d+$/, ".meta"));
  const hasShards =
    candidates.some(isNamedShard) ||
    (await hasRecordFile(
      candidates.filter((path) => !isDatasetShardName(getName(path))),
      system,
      base,
    ));
  if (!hasShards) return [];
  return [...candidates, ...paths.filter((path) => DATASET_METADATA.test(getName(path)))];
}

async function hasRecordFile(paths: readonly string[], system: FileSystem, base: string) {
  const pathsByPattern = Map.groupBy(paths, (path) => path.replace(/\d+/g, "0"));
  for (const similarPaths of [...pathsByPattern.values()].slice(0, MAX_PROBED_PATTERNS)) {
    const files = [];
    for (const relativePath of similarPaths.slice(0, PROBED_FILES_PER_PATTERN)) {
      const file = await findFile(system, joinPath(base, relativePath));
      if (file) files.push({ relativePath, file });
    }
    if ((await filterShardFiles(files).catch(ignoreFileError))?.length) return true;
  }
  return false;
}
