// A browser's FileSystemDirectoryHandle as a WritableDirectory.
import { createBlobFile } from "./stored-file.js";
import { createWriteError, type OutputFile, type WritableDirectory } from "./writable-directory.js";

/** Chrome, Firefox and Safari have `move`, but TypeScript's DOM library does not declare it. */
interface MovableFileHandle extends FileSystemFileHandle {
  move(directory: FileSystemDirectoryHandle, name: string): Promise<void>;
}

export function wrapDirectoryHandle(root: FileSystemDirectoryHandle): WritableDirectory {
  async function runWrite<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation();
    } catch (cause) {
      throw createWriteError(root.name, (cause as Error).message, cause);
    }
  }

  async function getParent(path: string, create: boolean) {
    const segments = path.split("/");
    const name = segments.pop() ?? "";
    let directory = root;
    for (const segment of segments) {
      directory = await directory.getDirectoryHandle(segment, { create });
    }
    return { directory, name };
  }

  async function getFileHandle(path: string, create = false): Promise<MovableFileHandle> {
    const { directory, name } = await getParent(path, create);
    return (await directory.getFileHandle(name, { create })) as MovableFileHandle;
  }

  async function createFile(path: string): Promise<OutputFile> {
    const stream = await (await getFileHandle(path, true)).createWritable();
    let closed: Promise<void> | undefined;
    return {
      write: (bytes) => runWrite(() => stream.write(bytes as Uint8Array<ArrayBuffer>)),
      close: () => (closed ??= runWrite(() => stream.close())),
    };
  }

  async function hasFile(path: string): Promise<boolean> {
    try {
      await getFileHandle(path);
      return true;
    } catch (error) {
      if ((error as Error).name === "NotFoundError") return false;
      throw error;
    }
  }

  return {
    name: root.name,
    createFile: (path) => runWrite(() => createFile(path)),
    openFile: (path) =>
      runWrite(async () => createBlobFile(await (await getFileHandle(path)).getFile(), path)),
    list: () => runWrite(() => Array.fromAsync(root.keys())),
    prepareToReplace: (path) => runWrite(() => hasFile(path)),
    moveFile: (path, newPath) =>
      runWrite(async () => {
        const { directory, name } = await getParent(newPath, true);
        await (await getFileHandle(path)).move(directory, name);
      }),
    async createTemporaryDirectory(path) {
      await runWrite(() => root.getDirectoryHandle(path, { create: true }));
      return () => runWrite(() => root.removeEntry(path, { recursive: true }));
    },
  };
}
