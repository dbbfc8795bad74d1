// Writes a file or a directory completely, or leaves it unchanged.
import type { Stats } from "node:fs";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { type NamedChunks, writeFiles } from "tensorproto";
import { CommandError, runWithFileContext, UsageError } from "../errors.js";
import { escapeControlCharacters } from "../view/text.js";
import { isDirectory, isTerminal, STDOUT } from "./file-identity.js";
import { toWriteError, writeStdout } from "./stdout.js";
import { runInterruptibly, runWithTemporaryPath } from "./temporary-path.js";
import { type AnyIterable, type Chunk, writeFully } from "./write.js";

/** Replacing the file behind such a path would detach it from the process that opened it. */
const DESCRIPTOR_PATH = /^\/(dev\/(stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/;

// A namespace import would copy every property of the module.
const fs = process.getBuiltinModule("node:fs");
const syncFile = promisify(fs.fsync);
const openFile = promisify(fs.open);

export function isDirectoryPath(path: string): boolean {
  return /[\\/]$/.test(path) || isDirectory(path);
}

/** True for no path, `-`, or any name of standard output, such as /dev/stdout. */
export function isStdout(path: string | undefined): boolean {
  if (path === undefined || path === "-" || path === "/dev/stdout") return true;
  if (!fs.existsSync(path)) return false;
  const [file, stdout] = [fs.statSync(path), fs.fstatSync(STDOUT)];
  return file.ino !== 0 && file.ino === stdout.ino && file.dev === stdout.dev;
}

export function checkBinaryOutput(path: string | undefined, format: string, advice = ""): void {
  if (path !== "/dev/tty" && !(isStdout(path) && isTerminal(STDOUT))) return;
  throw new UsageError(`cannot write ${format} to a terminal; use -o FILE${advice}`);
}

export async function writeOutput(
  path: string | undefined,
  chunks: AnyIterable<Chunk>,
): Promise<void> {
  if (path === undefined || isStdout(path)) {
    for await (const chunk of escapeForTerminal(STDOUT, chunks)) await writeStdout(chunk);
    return;
  }
  try {
    if (isDirectoryPath(path)) throw new CommandError("expected a file, got a directory", path);
    const oldStats = fs.statSync(path, { throwIfNoEntry: false });
    if (oldStats && (!oldStats.isFile() || DESCRIPTOR_PATH.test(path))) {
      await appendToFile(path, chunks);
    } else {
      await replaceFile(followLinks(path), oldStats, chunks);
    }
  } catch (error) {
    throw toWriteError(error, path);
  }
}

/** Adds `files` to `directory` after all are written. */
export function writeDirectory(directory: string, files: AnyIterable<NamedChunks>): Promise<void> {
  return runWithFileContext(directory, () =>
    runInterruptibly((signal) => writeFiles(directory, files, { signal })),
  );
}

/** Text formats such as CSV keep their control characters, which a terminal would interpret. */
function escapeForTerminal(descriptor: number, chunks: AnyIterable<Chunk>): AnyIterable<Chunk> {
  async function* escapeChunks() {
    for await (const chunk of chunks) yield escapeControlCharacters(Buffer.from(chunk).toString());
  }
  return isTerminal(descriptor) ? escapeChunks() : chunks;
}

async function appendToFile(path: string, chunks: AnyIterable<Chunk>): Promise<void> {
  const descriptor = await openFile(path, "a");
  try {
    for await (const chunk of escapeForTerminal(descriptor, chunks)) {
      await writeFully(descriptor, chunk);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function replaceFile(
  path: string,
  oldStats: Stats | undefined,
  chunks: AnyIterable<Chunk>,
): Promise<void> {
  // A rename would bypass the write protection of the file.
  if (oldStats) fs.accessSync(path, fs.constants.W_OK);
  return runWithTemporaryPath(dirname(path), async (temporaryPath) => {
    await createFile(temporaryPath, oldStats, chunks);
    fs.renameSync(temporaryPath, path);
  });
}

/** The new file gets the permissions in `oldStats`, and also the owner if the user is root. */
async function createFile(
  path: string,
  oldStats: Stats | undefined,
  chunks: AnyIterable<Chunk>,
): Promise<void> {
  const descriptor = fs.openSync(path, "wx", oldStats?.mode);
  try {
    if (oldStats && process.getuid?.() === 0) fs.fchownSync(descriptor, oldStats.uid, oldStats.gid);
    if (oldStats) fs.fchmodSync(descriptor, oldStats.mode);
    for await (const chunk of chunks) await writeFully(descriptor, chunk);
    if (oldStats) await syncFile(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Unlike `realpath`, this follows a link to a file that does not exist yet. */
function followLinks(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(fs.realpathSync.native(dirname(path)), fs.readlinkSync(path)));
}
