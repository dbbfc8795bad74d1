// Writes to the disk.
import { createDiskFileSystem } from "./disk.node.js";
import { findFile, joinPath } from "./file-system.js";
import type { ByteSink } from "./sink.js";
import { createReadError } from "./stored-file.js";
import { createWriteError, type OutputFile, type WritableDirectory } from "./writable-directory.js";

/** One call of fs.write accepts less than 2 GiB. */
const MAX_SYSTEM_WRITE_BYTES = 0x4000_0000;

function toWriteError(path: string, cause: unknown): unknown {
  const { errno } = cause as NodeJS.ErrnoException;
  const { getSystemErrorMessage } = process.getBuiltinModule("node:util");
  return errno ? createWriteError(path, getSystemErrorMessage(errno), cause) : cause;
}

async function runWrite<T>(path: string, operation: () => T | Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (cause) {
    throw toWriteError(path, cause);
  }
}

/** Creates a file whose every write reaches the operating system before it returns. */
export function createAppendFile(directory: string, name: string): ByteSink {
  const fs = process.getBuiltinModule("node:fs");
  const path = joinPath(directory, name);
  let descriptor: number;
  let writeError: Error | undefined;
  try {
    fs.mkdirSync(directory || ".", { recursive: true });
    descriptor = fs.openSync(path, "wx");
  } catch (cause) {
    throw toWriteError(directory, cause);
  }
  const flush = () => (writeError ? Promise.reject(writeError) : Promise.resolve());
  return {
    path,
    write(bytes) {
      if (writeError) throw writeError;
      try {
        for (let offset = 0; offset < bytes.length;)
          offset += fs.writeSync(descriptor, bytes, offset);
      } catch (cause) {
        throw (writeError = toWriteError(path, cause) as Error);
      }
    },
    flush,
    close: () =>
      runWrite(path, () => {
        fs.closeSync(descriptor);
      }).then(flush),
  };
}

/** Only `write` yields to the event loop, so no signal handler runs between a commit's renames. */
export function openDiskDirectory(name: string): WritableDirectory {
  const fs = process.getBuiltinModule("node:fs");
  const { dirname, join, resolve } = process.getBuiltinModule("node:path");
  const { promisify } = process.getBuiltinModule("node:util");
  const root = resolve(name);
  const writeBytes = promisify(fs.write);

  function createParents(path: string): string {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  }

  function createFile(path: string): OutputFile {
    let descriptor = fs.openSync(createParents(path), "wx");
    async function writeAll(bytes: Uint8Array): Promise<void> {
      for (let offset = 0; offset < bytes.length;) {
        const chunk = bytes.subarray(offset, offset + MAX_SYSTEM_WRITE_BYTES);
        offset += (await writeBytes(descriptor, chunk)).bytesWritten;
      }
    }
    function close(): void {
      const openDescriptor = descriptor;
      descriptor = -1;
      if (openDescriptor >= 0) fs.closeSync(openDescriptor);
    }
    return {
      write: (bytes) => runWrite(name, () => writeAll(bytes)),
      close: () => runWrite(name, close),
    };
  }

  function prepareToReplace(path: string, replacement: string | undefined): boolean {
    const stats = fs.lstatSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw createWriteError(joinPath(name, path), "it is a directory");
    if (!stats?.isFile()) return stats !== undefined;
    // A rename would bypass the write protection of the file.
    fs.accessSync(join(root, path), fs.constants.W_OK);
    if (replacement === undefined) return true;
    const descriptor = fs.openSync(join(root, replacement), "r+");
    try {
      if (process.getuid?.() === 0) fs.fchownSync(descriptor, stats.uid, stats.gid);
      fs.fchmodSync(descriptor, stats.mode);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    return true;
  }

  function createTemporaryDirectory(path: string): () => Promise<void> {
    const firstCreated = fs.mkdirSync(root, { recursive: true });
    fs.mkdirSync(join(root, path), 0o700);
    function remove(): void {
      process.off("exit", remove);
      // A pending write may still hold a file open, which Windows reports as busy.
      fs.rmSync(join(root, path), { recursive: true, force: true, maxRetries: 3 });
      for (let directory = root; firstCreated && directory.startsWith(firstCreated);) {
        if (!fs.existsSync(directory) || fs.readdirSync(directory).length > 0) break;
        fs.rmdirSync(directory);
        directory = dirname(directory);
      }
    }
    process.on("exit", remove);
    return () => runWrite(name, remove);
  }

  return {
    name,
    createFile: (path) => runWrite(name, () => createFile(path)),
    async openFile(path) {
      const file = await findFile(createDiskFileSystem(root), join(root, path));
      if (!file) throw createReadError(join(root, path), "the file was deleted");
      return file;
    },
    list: () => runWrite(name, () => (fs.existsSync(root) ? fs.readdirSync(root) : [])),
    prepareToReplace: (path, replacement) =>
      runWrite(joinPath(name, path), () => prepareToReplace(path, replacement)),
    moveFile: (path, newPath) =>
      runWrite(name, () => {
        fs.renameSync(join(root, path), createParents(newPath));
      }),
    createTemporaryDirectory: (path) => runWrite(name, () => createTemporaryDirectory(path)),
  };
}
