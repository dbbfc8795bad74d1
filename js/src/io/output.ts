// Writes a set of files completely, or leaves the directory unchanged.
import { toFilePath } from "#files";
import { openDiskDirectory } from "#output";
import { throwArgumentError } from "../base/arguments.js";
import { ignoreError } from "./content.js";
import { wrapDirectoryHandle } from "./directory-handle.js";
import type { StoredFile } from "./stored-file.js";
import type { OutputDirectory, TaskOptions } from "./types.js";
import type { OutputFile, WritableDirectory } from "./writable-directory.js";

export type { OutputDirectory, OutputFile };

export interface ScratchFile extends OutputFile {
  /** Closes the file, and opens it for reading. */
  readonly open: () => Promise<StoredFile>;
}

/** Names are relative paths with slashes. */
export interface FileSet {
  readonly create: (name: string) => Promise<OutputFile>;
  /** Creates a file that is deleted at the end. */
  readonly createScratch: () => Promise<ScratchFile>;
  /** Changes the final name of a file of this set. */
  readonly rename: (name: string, newName: string) => void;
  /** Deletes an existing file, if there is one, when the set gets its final names. */
  readonly remove: (name: string) => void;
  /** Returns the names that the directory has before the set is written. */
  readonly list: () => Promise<string[]>;
}

export function openOutputDirectory(directory: OutputDirectory): WritableDirectory {
  if (directory instanceof URL) return openDiskDirectory(toFilePath(directory));
  if (typeof directory === "string") return openDiskDirectory(directory || ".");
  if ((directory as Partial<FileSystemHandle> | null)?.kind === "directory") {
    return wrapDirectoryHandle(directory);
  }
  throwArgumentError("a path or a FileSystemDirectoryHandle", directory);
}

/**
 * Stages the files that `write` creates, and gives them their final names, in creation order, once
 * it resolves. On disk, `signal` removes the staged files synchronously, as a signal handler needs.
 */
export async function writeFileSet<T>(
  output: OutputDirectory,
  write: (files: FileSet) => Promise<T>,
  { signal }: Pick<TaskOptions, "signal"> = {},
): Promise<T> {
  signal?.throwIfAborted();
  const directory = openOutputDirectory(output);
  const stagingName = `.tensorproto-${Math.random().toString(36).slice(2)}.tmp`;
  const removeStaging = await directory.createTemporaryDirectory(stagingName);
  const handleAbort = () => void removeStaging().catch(ignoreError);
  signal?.addEventListener("abort", handleAbort);

  const stagedPaths = new Map<string, string>();
  const removedNames = new Set<string>();
  const openFiles = new Set<OutputFile>();
  let pathCount = 0;
  const createStagedPath = () => `${stagingName}/${pathCount++}`;

  async function createStagedFile(path: string): Promise<OutputFile> {
    signal?.throwIfAborted();
    const file = await directory.createFile(path);
    openFiles.add(file);
    const close = () => (openFiles.delete(file), file.close());
    return { write: file.write, close };
  }

  function checkNewName(name: string): string {
    if (stagedPaths.has(name)) throwArgumentError("distinct file names", name);
    return checkRelativePath(name);
  }

  const files: FileSet = {
    create(name) {
      const path = createStagedPath();
      stagedPaths.set(checkNewName(name), path);
      return createStagedFile(path);
    },
    async createScratch() {
      const path = createStagedPath();
      const file = await createStagedFile(path);
      return { ...file, open: () => file.close().then(() => directory.openFile(path)) };
    },
    rename(name, newName) {
      const path = stagedPaths.get(name) ?? throwArgumentError("a file of this set", name);
      stagedPaths.delete(name);
      stagedPaths.set(checkNewName(newName), path);
    },
    remove: (name) => void removedNames.add(checkRelativePath(name)),
    list: async () => (await directory.list()).filter((name) => name !== stagingName),
  };

  /** False while the staging directory has the only copy of a replaced file. */
  let canRemoveStaging = true;
  try {
    const result = await write(files);
    for (const file of openFiles) await file.close();
    signal?.throwIfAborted();
    signal?.removeEventListener("abort", handleAbort);
    const moves = await planMoves(directory, stagedPaths, removedNames, createStagedPath);
    for (const [index, [path, newPath]] of moves.entries()) {
      await directory.moveFile(path, newPath).catch(async (error: unknown) => {
        canRemoveStaging = false;
        for (const [from, to] of moves.slice(0, index).reverse())
          await directory.moveFile(to, from);
        canRemoveStaging = true;
        throw error;
      });
    }
    return result;
  } catch (error) {
    for (const file of openFiles) await file.close().catch(ignoreError);
    // After an abort, the missing staging directory causes errors of its own.
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener("abort", handleAbort);
    // eslint-disable-next-line @typescript-eslint/no-unnecessary-condition -- a callback assigns it
    if (canRemoveStaging) await removeStaging().catch(ignoreError);
  }
}

/** All old files move away before a new one arrives, so that a crash cannot mix the two sets. */
async function planMoves(
  directory: WritableDirectory,
  stagedPaths: ReadonlyMap<string, string>,
  removedNames: ReadonlySet<string>,
  createBackupPath: () => string,
): Promise<[path: string, newPath: string][]> {
  const moves: [string, string][] = [];
  const names = [...new Set([...removedNames, ...stagedPaths.keys()])];
  for (const name of names.reverse()) {
    const exists = await directory.prepareToReplace(name, stagedPaths.get(name));
    // One rename replaces a single file atomically.
    if (exists && (names.length > 1 || !stagedPaths.has(name))) {
      moves.push([name, createBackupPath()]);
    }
  }
  for (const [name, path] of stagedPaths) moves.push([path, name]);
  return moves;
}

function checkRelativePath(name: string): string {
  const isValid = name.split("/").every((segment) => !/^\.{0,2}$|[\\\0]/.test(segment));
  return isValid ? name : throwArgumentError("a relative path inside the output directory", name);
}
