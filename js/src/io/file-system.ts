// Locates the files related to a source: on disk, or in the list of files that the caller passed.
import type { StoredFile } from "./stored-file.js";

export type FileSystemEntry =
  | { readonly kind: "file"; readonly file: StoredFile }
  | { readonly kind: "pipe"; readonly openStream: () => Promise<AsyncIterable<Uint8Array>> }
  /** `id` is equal for all paths to one directory, so it detects cycles of symbolic links. */
  | { readonly kind: "directory"; readonly id: string };

export interface FileSystem {
  /** False for HTTP, where `find` finds only files and `list` returns no names. */
  readonly isListable?: false;
  readonly find: (path: string) => Promise<FileSystemEntry | undefined>;
  /** Returns the entry names of a directory. */
  readonly list: (path: string) => Promise<string[]>;
  /** Returns the path of an existing entry with every symbolic link resolved. */
  readonly resolveRealPath: (path: string) => Promise<string>;
}

export async function findFile(system: FileSystem, path: string): Promise<StoredFile | undefined> {
  const entry = await system.find(path);
  return entry?.kind === "file" ? entry.file : undefined;
}

export function splitPath(path: string): string[] {
  return path.split(/[/\\]/).filter((segment) => segment !== "" && segment !== ".");
}

export function getBaseName(path: string | undefined): string | undefined {
  return splitPath(path ?? "").at(-1);
}

export function joinPath(directory: string, name: string): string {
  return directory === "" || /[/\\]$/.test(directory) ? directory + name : `${directory}/${name}`;
}

/** Creates a file system of only `files`, whose keys are path segments joined by slashes. */
export function createListFileSystem(files: ReadonlyMap<string, StoredFile>): FileSystem {
  const directories = new Map<string, Set<string>>();
  for (const path of files.keys()) {
    let directory = "";
    for (const name of path.split("/")) {
      directories.set(directory, (directories.get(directory) ?? new Set<string>()).add(name));
      directory = joinPath(directory, name);
    }
  }
  const normalizePath = (path: string): string => splitPath(path).join("/");
  const findEntry = (id: string): FileSystemEntry | undefined => {
    const file = files.get(id);
    if (file) return { kind: "file", file };
    return directories.has(id) ? { kind: "directory", id } : undefined;
  };
  return {
    find: (path) => Promise.resolve(findEntry(normalizePath(path))),
    list: (path) => Promise.resolve([...(directories.get(normalizePath(path)) ?? [])]),
    resolveRealPath: (path) => Promise.resolve(path),
  };
}
