// Groups the paths of a directory, a list or an archive into sources.
import { hasErrorCode } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { getCheckpointIndexPath, isEventLogName } from "../detect/file-names.js";
import { joinPath } from "../io/file-system.js";
import { getDirectoryPath, isHiddenFile } from "../io/list-files.js";
import { readRange, type StoredFile } from "../io/stored-file.js";
import { parseTfjsManifest, resolveShardPath } from "../weights/tfjs.js";
import { ASSET_DIRECTORIES, GRAPH_FILE_NAMES, KERAS_METADATA_NAME } from "./saved-model.js";

const SOURCE_KINDS = ["savedModel", "checkpoint", "weights", "eventLog", "file"] as const;
const MAX_MANIFEST_BYTES = 0x400_0000;

export interface PathGroup {
  readonly name: string;
  readonly kind: (typeof SOURCE_KINDS)[number];
  readonly paths: string[];
}

type FindFile = (path: string) => Promise<StoredFile | undefined> | StoredFile | undefined;

/** `findFile` is called only for files that may be TensorFlow.js manifests. */
export async function groupPaths(
  paths: readonly string[],
  omitsHidden: boolean,
  findFile: FindFile,
): Promise<PathGroup[]> {
  const allPaths = new Set(paths);
  const groups = new Map<string, PathGroup>();
  for (const path of paths) {
    const { name, kind } = classifyPath(path, allPaths);
    // Logs and models may lie below a hidden directory, but the files of .git are of no interest.
    const isHidden = kind === "file" ? /(^|\/)\./.test(path) : isHiddenFile(name);
    if (omitsHidden && isHidden && kind !== "savedModel") continue;
    const group = groups.get(name) ?? { name, kind, paths: [] };
    groups.set(name, group);
    group.paths.push(path);
  }
  await groupManifests(groups, allPaths, findFile);
  return [...groups.values()].sort(compareGroups);
}

/** Moves the shards that each manifest lists into its group. */
async function groupManifests(
  groups: Map<string, PathGroup>,
  allPaths: ReadonlySet<string>,
  findFile: FindFile,
): Promise<void> {
  const shardDirectories = new Set(
    [...allPaths].filter((path) => /\.bin$|shard\d+(of\d+)?$/.test(path)).map(getDirectoryPath),
  );
  const isCandidate = (path: string) =>
    path.endsWith(".json") &&
    (/(model|manifest|weights)[^/]*$/i.test(path) || shardDirectories.has(getDirectoryPath(path)));
  for (const name of [...groups.keys()].filter(isCandidate)) {
    const shardPaths = await listShardPaths(name, findFile);
    if (!shardPaths) continue;
    const paths = [...new Set([name, ...shardPaths])].filter((path) => allPaths.has(path));
    for (const path of paths) if (groups.get(path)?.kind === "file") groups.delete(path);
    groups.set(name, { name, kind: "weights", paths });
  }
}

/** Returns `undefined` unless the file is a manifest. `open` reports what is wrong with one. */
async function listShardPaths(path: string, findFile: FindFile): Promise<string[] | undefined> {
  let bytes;
  try {
    const file = await findFile(path);
    if (!file || file.size > MAX_MANIFEST_BYTES) return undefined;
    bytes = await readRange(file, 0, file.size);
    return parseTfjsManifest(bytes)?.shards.map((shard) => resolveShardPath(path, shard.path));
  } catch (error) {
    if (bytes && error instanceof TensorProtoError) return [];
    if (hasErrorCode(error, "UNREADABLE_FILE")) return undefined;
    throw error;
  }
}

function classifyPath(path: string, allPaths: ReadonlySet<string>): Omit<PathGroup, "paths"> {
  const segments = path.split("/");
  for (const [index, segment] of segments.entries()) {
    if (!isModelEntryName(segment)) continue;
    const directory = segments.slice(0, index).join("/");
    const graphName = GRAPH_FILE_NAMES.find((name) => allPaths.has(joinPath(directory, name)));
    const isOtherGraph = GRAPH_FILE_NAMES.includes(segment) && segment !== graphName;
    if (graphName !== undefined && !isOtherGraph) return { name: directory, kind: "savedModel" };
  }
  const indexPath = path.endsWith(".index") ? path : getCheckpointIndexPath(path);
  if (indexPath !== undefined && allPaths.has(indexPath)) {
    return { name: indexPath, kind: "checkpoint" };
  }
  if (/\.(safetensors|npz)$/.test(path)) return { name: path, kind: "weights" };
  return { name: path, kind: isEventLogName(segments.at(-1) ?? "") ? "eventLog" : "file" };
}

function isModelEntryName(name: string): boolean {
  const names = [...GRAPH_FILE_NAMES, ...ASSET_DIRECTORIES, KERAS_METADATA_NAME, "fingerprint.pb"];
  return names.includes(name) || /^variables(\.index|\.data-\d+-of-\d+)?$/.test(name);
}

let collator: Intl.Collator | undefined;

function compareGroups(a: PathGroup, b: PathGroup): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  const isVersion = ({ kind, name }: PathGroup) => kind === "savedModel" && /(^|\/)\d+$/.test(name);
  return (
    SOURCE_KINDS.indexOf(a.kind) - SOURCE_KINDS.indexOf(b.kind) ||
    collator.compare(getDirectoryPath(a.name), getDirectoryPath(b.name)) ||
    Number(isVersion(b)) - Number(isVersion(a)) ||
    collator.compare(a.name, b.name) * (isVersion(a) ? -1 : 1)
  );
}
