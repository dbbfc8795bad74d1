// Finds the shards in a directory tree.
import { formatName, TensorProtoError } from "../base/errors.js";
import {
  isDatasetShardName,
  isDatasetSidecarName,
  removeCompressionSuffix,
} from "../detect/file-names.js";
import { createFileContent } from "../io/content.js";
import { type FileSystem, getBaseName, joinPath } from "../io/file-system.js";
import { findFiles, getDirectoryPath } from "../io/list-files.js";
import { createReadError, type StoredFile } from "../io/stored-file.js";
import { startsWithHeader } from "../records/batch.js";
import { readHead } from "../records/read-head.js";
import { createMissingShardsError } from "./shard-names.js";
import { chooseSplit, groupBySplit } from "./splits.js";
import { type DeclaredFeature, readDeclaredFeatures, readSplitPaths } from "./tfds.js";

export interface DirectoryFile {
  readonly relativePath: string;
  readonly file: StoredFile;
}

export interface ShardSelection {
  readonly files: StoredFile[];
  readonly split?: string | undefined;
  readonly declaredFeatures?: ReadonlyMap<string, DeclaredFeature> | undefined;
}

export interface SelectionOptions {
  /** The split to read, such as `"train"`. It is required where a directory has several. */
  split?: string | undefined;
  /** Reads a numbered set of shards even though some of them do not exist. */
  allowMissingShards?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/** How many files with similar names are probed before all of them are taken for other files. */
const MAX_PROBED_FILES = 8;

/** Lists the files below `root`, except hidden ones and Spark's `_temporary` directory. */
export async function listVisibleFiles(
  system: FileSystem,
  root: string,
  signal?: AbortSignal,
): Promise<DirectoryFile[]> {
  const files = [];
  for (const { path, entry } of await findFiles(system, root, signal, (name) =>
    /^[._]/.test(name),
  )) {
    if (entry?.kind === "file") files.push({ relativePath: path, file: entry.file });
    else if (isDatasetShardName(getBaseName(path) ?? "")) {
      throw createReadError(joinPath(root, path), "it is a pipe or a dangling symbolic link");
    }
  }
  return files;
}

/** A directory tree, which is walked and probed at most once. */
export class DatasetDirectory {
  readonly #system: FileSystem;
  #files: Promise<DirectoryFile[]> | undefined;
  #splits: Promise<Map<string, DirectoryFile[]>> | undefined;

  constructor(
    system: FileSystem,
    readonly root: string,
  ) {
    this.#system = system;
  }

  async isDataset(): Promise<boolean> {
    // A model's assets may be records, such as Serving's warm-up requests.
    const modelPath = /(^|\/)saved_model\.pb(txt)?$|^[^/]*\.data-\d+-of-\d+$/;
    const isModel = (await this.#listFiles()).some((file) => modelPath.test(file.relativePath));
    return !isModel && (await this.#groupShards()).size > 0;
  }

  async listSplits(): Promise<string[]> {
    const tfds = await readTfdsLayout(await this.#listFiles());
    return tfds?.storedSplits ?? [...(await this.#groupShards()).keys()];
  }

  async selectShards(options: SelectionOptions): Promise<ShardSelection> {
    const { root } = this;
    const files = await this.#listFiles(options.signal);
    const tfds = await readTfdsLayout(files);
    if (tfds) return selectTfdsShards(tfds, root, options);
    const splits = await this.#groupShards();
    if (splits.size === 0) {
      const subject = root === "" ? "this list of files" : `directory ${formatName(root)}`;
      const hasLogs = files.some(({ relativePath }) => relativePath.includes("tfevents"));
      const details = hasLogs ? ({ hint: "openLogDirectory" } as const) : {};
      throw new TensorProtoError("UNSUPPORTED_FILE", `${subject} has no dataset shards`, details);
    }
    const split = chooseSplit([...splits.keys()], options.split);
    return {
      files: (splits.get(split) ?? []).map(({ file }) => file),
      split: splits.size > 1 ? split : options.split,
    };
  }

  #listFiles(signal?: AbortSignal): Promise<DirectoryFile[]> {
    return (this.#files ??= listVisibleFiles(this.#system, this.root, signal));
  }

  #groupShards(): Promise<Map<string, DirectoryFile[]>> {
    return (this.#splits ??= this.#listFiles()
      .then(filterShardFiles)
      .then((shards) => groupBySplit(shards, ({ relativePath }) => relativePath)));
  }
}

interface TfdsLayout {
  /** The directory of dataset_info.json, to which the other paths are relative. */
  readonly directory: string;
  readonly pathsBySplit: ReadonlyMap<string, string[]>;
  /** People often download only one of the splits. */
  readonly storedSplits: string[];
  readonly findFile: (path: string) => StoredFile | undefined;
}

/** Returns undefined unless `files` has one dataset_info.json, and a shard that it names. */
async function readTfdsLayout(files: readonly DirectoryFile[]): Promise<TfdsLayout | undefined> {
  const infos = files.filter(({ relativePath }) => /(^|\/)dataset_info\.json$/.test(relativePath));
  if (infos.length !== 1) return undefined;
  const directory = getDirectoryPath(infos[0].relativePath);
  const filesByPath = new Map(
    files.map(({ relativePath, file }) => [removeCompressionSuffix(relativePath), file]),
  );
  const findFile = (path: string) => filesByPath.get(joinPath(directory, path));
  const pathsBySplit = await readSplitPaths(infos[0].file);
  const storedSplits = [...pathsBySplit].flatMap(([name, paths]) =>
    paths.some(findFile) ? name : [],
  );
  return storedSplits.length > 0 ? { directory, pathsBySplit, storedSplits, findFile } : undefined;
}

async function selectTfdsShards(
  { directory, pathsBySplit, storedSplits, findFile }: TfdsLayout,
  root: string,
  options: SelectionOptions,
): Promise<ShardSelection> {
  const names = options.split === undefined ? storedSplits : [...pathsBySplit.keys()];
  const split = chooseSplit(names, options.split);
  const paths = pathsBySplit.get(split) ?? [];
  const missing = paths.filter((path) => !findFile(path));
  if (missing.length > 0 && !options.allowMissingShards) {
    throw createMissingShardsError(
      missing.map((path) => joinPath(root, joinPath(directory, path))),
    );
  }
  const featuresFile = findFile("features.json");
  const declaredFeatures = featuresFile && (await readDeclaredFeatures(featuresFile));
  return { files: paths.flatMap((path) => findFile(path) ?? []), split, declaredFeatures };
}

/** Keeps the files that are named like shards, and those with other names that hold records. */
export async function filterShardFiles(files: readonly DirectoryFile[]): Promise<DirectoryFile[]> {
  const shards = [];
  const metaPaths = new Set(
    files.map((file) => file.relativePath).filter((path) => path.endsWith(".meta")),
  );
  // Files whose names differ only in digits are classified together. This bounds the number of
  // reads, and a shard with a corrupt first record is reported instead of being omitted.
  const getPattern = ({ relativePath }: DirectoryFile) => relativePath.replace(/\d+/g, "0");
  for (const group of Map.groupBy(files, getPattern).values()) {
    const name = getBaseName(group[0].relativePath) ?? "";
    // Some pipelines name their shards `.pb`. Probing every image or text file would be too slow.
    if (isDatasetSidecarName(name) && !name.endsWith(".pb")) continue;
    const samples = group.filter(({ file }) => file.size > 0).slice(0, MAX_PROBED_FILES);
    // The shards of a V1 checkpoint are numbered too.
    const metaPath = group[0].relativePath.replace(/-\d+-of-\d+$/, ".meta");
    let isShard = isDatasetShardName(name) && !metaPaths.has(metaPath);
    for (const { file } of samples) isShard ||= await startsWithRecord(file);
    if (isShard) shards.push(group);
  }
  return shards.flat();
}

/** Whether a list or a glob omits `path`. A file of records is a shard despite a sidecar name. */
export async function isSidecarFile(path: string, file?: StoredFile): Promise<boolean> {
  const name = getBaseName(path) ?? "";
  if (!isDatasetSidecarName(name)) return false;
  // Event logs and incomplete outputs hold records too.
  if (/tfevents|\.tmp$/i.test(name)) return true;
  return !file || !(await startsWithRecord(file));
}

async function startsWithRecord(file: StoredFile): Promise<boolean> {
  const { compression, head } = await readHead(createFileContent(file), {});
  return compression === "snappy" || startsWithHeader(head);
}
