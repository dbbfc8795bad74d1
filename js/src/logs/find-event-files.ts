// Finds the runs of a log source: every directory that has an event file.
import { createDiskFileSystem } from "#files";
import { TensorProtoError } from "../base/errors.js";
import { isEventLogName } from "../detect/file-names.js";
import { type Content, createFileContent } from "../io/content.js";
import { type FileSystem, joinPath } from "../io/file-system.js";
import { isHiddenFile } from "../io/list-files.js";
import { resolveSource } from "../io/source.js";
import { createBlobFile, createReadError } from "../io/stored-file.js";
import type { LogCorruption, LogSource } from "./types.js";

/** A directory is a run under each of its names. This bounds the paths in a mesh of links. */
const MAX_PATHS_PER_DIRECTORY = 8;

export interface LogListing {
  /** The event files of each run, in TensorBoard's order: by name. */
  readonly filesByRun: Map<string, Content[]>;
  readonly corruptions: LogCorruption[];
}

export function isDirectoryHandle(source: unknown): source is FileSystemDirectoryHandle {
  return (source as Partial<FileSystemHandle> | null)?.kind === "directory";
}

export async function findEventFiles(source: LogSource, signal?: AbortSignal): Promise<LogListing> {
  const listing: LogListing = { filesByRun: new Map(), corruptions: [] };
  if (isDirectoryHandle(source)) {
    await walkDirectory(createHandleFileSystem(source), "", listing, signal);
    return listing;
  }
  const resolved = await resolveSource(source, undefined);
  const { system } = resolved;
  const isList = Array.isArray(source);
  if ("content" in resolved && !(isList && isEventFile(resolved.content.path ?? ""))) {
    listing.filesByRun.set(".", [resolved.content]);
  } else if (isList) {
    await walkDirectory(system, findListRoot(source as Iterable<Partial<File>>), listing, signal);
  } else if ("directory" in resolved) {
    const { directory } = resolved;
    const isOnDisk =
      typeof source === "string" || (source instanceof URL && source.protocol === "file:");
    const walkedSystem = isOnDisk ? createDiskFileSystem(directory, { isBlocking: true }) : system;
    await walkDirectory(walkedSystem, directory, listing, signal);
  }
  return listing;
}

/**
 * Returns the directory that an `<input webkitdirectory>` selected, or else "". The common directory
 * of the files may be deeper, and would change the name of a run when a second one appears.
 */
function findListRoot(files: Iterable<Partial<File>>): string {
  const roots = new Set(Array.from(files, (file) => file.webkitRelativePath?.split("/")[0]));
  return (roots.size === 1 ? [...roots][0] : undefined) ?? "";
}

/** Unlike `findFiles`, it follows every link that is not a cycle, and continues after an error. */
async function walkDirectory(
  system: Pick<FileSystem, "find" | "list">,
  root: string,
  { filesByRun, corruptions }: LogListing,
  signal?: AbortSignal,
): Promise<void> {
  const pathCounts = new Map<string, number>();
  const ancestorIds: string[] = [];

  async function visitEntry(path: string, relativePath: string, run: string): Promise<void> {
    const entry = await system.find(path);
    if (entry?.kind === "file") {
      if (!isEventFile(relativePath)) return;
      const files = filesByRun.get(run) ?? [];
      files.push(createFileContent(entry.file));
      filesByRun.set(run, files);
    } else if (entry?.kind === "directory" && !ancestorIds.includes(entry.id)) {
      const pathCount = (pathCounts.get(entry.id) ?? 0) + 1;
      pathCounts.set(entry.id, pathCount);
      if (pathCount > MAX_PATHS_PER_DIRECTORY) return;
      const names = await system.list(path);
      ancestorIds.push(entry.id);
      for (const name of names.sort()) await visitChild(path, relativePath, name);
      ancestorIds.pop();
    }
  }

  async function visitChild(parent: string, relativeParent: string, name: string): Promise<void> {
    signal?.throwIfAborted();
    const file = joinPath(parent, name);
    try {
      await visitEntry(file, joinPath(relativeParent, name), relativeParent || ".");
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      corruptions.push({ file, offset: 0, size: 0, error });
    }
  }

  await visitEntry(root, "", ".");
}

function isEventFile(path: string): boolean {
  return isEventLogName(path.slice(path.lastIndexOf("/") + 1)) && !isHiddenFile(path);
}

/** Each path must be listed before it is found. Only event files are opened. */
function createHandleFileSystem(
  root: FileSystemDirectoryHandle,
): Pick<FileSystem, "find" | "list"> {
  const handles = new Map<string, FileSystemHandle>([["", root]]);
  async function runRead<T>(path: string, operation: () => Promise<T>): Promise<T> {
    try {
      return await operation();
    } catch (cause) {
      throw createReadError(path || root.name, undefined, cause);
    }
  }
  return {
    async find(path) {
      const handle = handles.get(path);
      if (handle?.kind === "directory") return { kind: "directory", id: path };
      if (!isEventFile(path)) return undefined;
      const blob = await runRead(path, () => (handle as FileSystemFileHandle).getFile());
      return { kind: "file", file: createBlobFile(blob, path) };
    },
    async list(path) {
      const directory = handles.get(path) as FileSystemDirectoryHandle;
      const children = await runRead(path, () => Array.fromAsync(directory.values()));
      for (const child of children) handles.set(joinPath(path, child.name), child);
      return children.map(({ name }) => name);
    },
  };
}
