// Groups the files of a directory or a list into the sources that `open` takes.
import { findFile, getBaseName, joinPath, splitPath } from "../io/file-system.js";
import { isHttpUrl } from "../io/http-source.js";
import { getListItemPath, resolveSource, type Source as ResolvedSource } from "../io/source.js";
import type { FolderFile, TaskOptions } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { isIterable, throwArgumentError } from "../base/arguments.js";
import { getDirectoryPath, listFiles } from "../io/list-files.js";
import { addDirectoryGroups, type DirectoryGroup } from "./discover-directories.js";
import { groupPaths } from "./group-paths.js";

export interface DiscoveredSource<Source> {
  /** The path of the file, or of a model's directory. On disk it includes the searched path. */
  readonly name: string;
  /** It follows from file names and TensorFlow.js manifests; `open` detects the content. */
  readonly kind: DirectoryGroup["kind"];
  /** For an event log, its directory relative to the searched one, or `"."` for that one itself. */
  readonly run: string | undefined;
  /** The argument for `open`: a path, or the items of the list that belong to this source. */
  readonly source: Source;
}

interface DiscoverOptions extends Pick<TaskOptions, "signal"> {
  /**
   * Also lists the tree's event logs as one `"logDirectory"` for `openLogDirectory`, and its shards
   * as one `"dataset"` for `openDataset`. The first source is then the one that the tree stands for.
   */
  includeDirectories?: boolean | undefined;
}

/**
 * Finds everything that can be opened in a directory tree or a list of files. Models come first,
 * with the highest version of each first; then checkpoints, weights, event logs and other files.
 */
export function discoverSources(
  path: string | URL,
  options?: DiscoverOptions,
): Promise<DiscoveredSource<string>[]>;
export function discoverSources<Item extends File | FolderFile>(
  files: Iterable<Item>,
  options?: DiscoverOptions,
): Promise<DiscoveredSource<Item[]>[]>;
export async function discoverSources(
  input: string | URL | Iterable<unknown>,
  options?: DiscoverOptions,
): Promise<DiscoveredSource<unknown>[]> {
  const checkedOptions = checkOptions(options) ?? {};
  if (isHttpUrl(input))
    throwArgumentError("a path or a list of files, since HTTP cannot list a directory", input);
  if (typeof input === "string" || input instanceof URL)
    return discoverOnDisk(input, checkedOptions);
  if (!isIterable(input) || !(Symbol.iterator in input)) {
    throwArgumentError("a path or a list of files", input);
  }
  return discoverInList([...input], checkedOptions);
}

async function discoverOnDisk(
  input: string | URL,
  { signal, includeDirectories }: DiscoverOptions,
) {
  const resolved = await resolveSource(input, undefined);
  if ("content" in resolved) await resolved.content.release?.();
  const root = getRootDirectory(resolved);
  const paths =
    "content" in resolved
      ? [getBaseName(resolved.content.path) ?? ""]
      : await listFiles(resolved.system, root, signal);
  const findInRoot = (path: string) => findFile(resolved.system, joinPath(root, path));
  const isDirectory = !("content" in resolved);
  let groups: DirectoryGroup[] = await groupPaths(paths, isDirectory, findInRoot);
  if (includeDirectories && isDirectory)
    groups = await addDirectoryGroups(groups, { system: resolved.system, base: root, root: "" });
  return groups.map((group) => {
    const name = group.name === "" ? root || "." : joinPath(root, group.name);
    return { name, kind: group.kind, run: getRunName(group, ""), source: name };
  });
}

async function discoverInList(items: unknown[], { includeDirectories }: DiscoverOptions) {
  // This validates the list, and finds its common directory.
  const resolved = await resolveSource(items, undefined);
  const root = getRootDirectory(resolved);
  const itemsByPath = new Map(
    items.map((item) => [splitPath(getListItemPath(item) ?? "").join("/"), item]),
  );
  const paths = [...itemsByPath.keys()];
  const hasDirectories = paths.some((path) => path.includes("/"));
  const { system } = resolved;
  let groups: DirectoryGroup[] = await groupPaths(paths, hasDirectories, (path) =>
    findFile(system, path),
  );
  if (includeDirectories && (hasDirectories || paths.length > 1))
    groups = await addDirectoryGroups(groups, { system, base: "", root });
  return groups.map((group) => ({
    name: group.name || group.paths[0],
    kind: group.kind,
    run: getRunName(group, root),
    source: group.paths.map((path) => itemsByPath.get(path)),
  }));
}

function getRootDirectory(source: ResolvedSource): string {
  return "content" in source ? getDirectoryPath(source.content.path ?? "") : source.directory;
}

function getRunName({ kind, name }: DirectoryGroup, root: string): string | undefined {
  if (kind !== "eventLog") return undefined;
  return getDirectoryPath(name).slice(joinPath(root, "").length) || ".";
}
