import { type FileSystem, type FileSystemEntry, joinPath } from "./file-system.js";

export interface ListedFile {
  /** Relative to the listed directory. */
  readonly path: string;
  /** Undefined for a dangling symbolic link. */
  readonly entry: Exclude<FileSystemEntry, { kind: "directory" }> | undefined;
}

/**
 * Finds all files below `root`. Symbolic links are followed, and each directory is visited once.
 * `isExcluded` omits a file or a directory by its base name.
 */
export async function findFiles(
  system: FileSystem,
  root: string,
  signal?: AbortSignal,
  isExcluded?: (name: string) => boolean,
): Promise<ListedFile[]> {
  const getFullPath = (path: string) => (path === "" ? root : joinPath(root, path));
  const files: ListedFile[] = [];
  const visitedIds = new Set<string>();
  // Breadth first, so that a directory is listed under its shortest path.
  const pending = [[""]];
  for (const paths of pending) {
    signal?.throwIfAborted();
    const entries = await Promise.all(paths.map((path) => system.find(getFullPath(path))));
    for (const [index, path] of paths.entries()) {
      const entry = entries[index];
      if (entry?.kind !== "directory") {
        if (path !== "") files.push({ path, entry });
      } else if (!visitedIds.has(entry.id)) {
        visitedIds.add(entry.id);
        const names = (await system.list(getFullPath(path))).filter((name) => !isExcluded?.(name));
        pending.push(names.sort().map((name) => joinPath(path, name)));
      }
    }
  }
  return files;
}

/** Returns the paths of `findFiles`. A dangling link is listed, so that reading it reports it. */
export async function listFiles(
  system: FileSystem,
  root: string,
  signal?: AbortSignal,
): Promise<string[]> {
  return (await findFiles(system, root, signal)).map(({ path }) => path);
}

/** Whether the base name starts with a dot, as that of `.DS_Store` and `._name` does. */
export function isHiddenFile(path: string): boolean {
  return /(^|\/)\.[^/]*$/.test(path);
}

/** Returns `path` without its last segment, which is "" for a bare name. */
export function getDirectoryPath(path: string): string {
  return path.replace(/(?<=.)[/\\][^/\\]*$|[^/\\]*$/, "");
}
