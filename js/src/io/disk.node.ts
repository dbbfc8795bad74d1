// The disk as a FileSystem.
import type { BigIntStats } from "node:fs";
import { allocateOrThrow } from "../base/errors.js";
import { createBlockingCalls, type DiskCalls } from "./disk-calls.node.js";
import type { FileSystem } from "./file-system.js";
import { createReadError, type StoredFile } from "./stored-file.js";

// An import of "node:fs" would also load its streams and promises, which slows every start.
const getFs = () => process.getBuiltinModule("node:fs");

/** Twice the size of libuv's thread pool. More descriptors would only wait for a thread. */
const MAX_OPEN_DESCRIPTORS = 8;
/** One call of fs.read accepts less than 2 GiB. */
const MAX_SYSTEM_READ_BYTES = 0x4000_0000;
/** How many bytes at each end of a file are compared to distinguish an append from a rewrite. */
const FINGERPRINT_BYTES = 4096;
/** A write updates the modification time before the size. This is how long the size may lag. */
const APPEND_DELAY_MS = 100;

interface DiskPath {
  /** The caller's spelling, for error messages. */
  readonly path: string;
  readonly absolutePath: string;
  readonly calls: DiskCalls;
}

/** Runs a callback-style function of "node:fs", and reports its error as one of reading `path`. */
async function callFs<T>(
  path: string,
  start: (callback: (error: Error | null, result: T) => void) => void,
): Promise<T> {
  try {
    return await new Promise<T>((resolve, reject) => {
      start((error, result) => {
        if (error) reject(error);
        else resolve(result);
      });
    });
  } catch (cause) {
    const { errno } = cause as NodeJS.ErrnoException;
    const util = process.getBuiltinModule("node:util");
    throw createReadError(path, errno ? util.getSystemErrorMessage(errno) : undefined, cause);
  }
}

function findStats({ path, absolutePath, calls }: DiskPath): Promise<BigIntStats | undefined> {
  return callFs(path, (callback) => {
    calls.stat(absolutePath, { bigint: true }, (error, stats) => {
      if (error?.code === "ENOENT" || error?.code === "ENOTDIR") callback(null, undefined);
      else callback(error, stats);
    });
  });
}

function getStats(descriptor: number): BigIntStats {
  return getFs().fstatSync(descriptor, { bigint: true });
}

function openDescriptor({ path, absolutePath, calls }: DiskPath): Promise<number> {
  return callFs(path, (callback) => {
    calls.open(absolutePath, "r", callback);
  });
}

/** Each lane is a queue of reads that holds one descriptor at a time. */
const lanes: Promise<unknown>[] = [];
let nextLane = 0;

/** Every read opens and closes its file, so an abandoned iterator leaks no descriptor. */
function runWithDescriptor<T>(
  location: DiskPath,
  operation: (descriptor: number) => Promise<T>,
): Promise<T> {
  const lane = (nextLane = (nextLane + 1) % MAX_OPEN_DESCRIPTORS);
  const result = Promise.resolve(lanes[lane]).then(async () => {
    const descriptor = await openDescriptor(location);
    try {
      return await operation(descriptor);
    } finally {
      getFs().closeSync(descriptor);
    }
  });
  const discardResult = (): undefined => undefined;
  lanes[lane] = result.then(discardResult, discardResult);
  return result;
}

function createDiskFile(location: DiskPath, initialStats: BigIntStats): StoredFile {
  const { path } = location;
  /** The most recent version that is known to extend the initial one. */
  let verified: { stats: BigIntStats; fingerprint?: Buffer } = { stats: initialStats };

  async function readBytes(
    descriptor: number,
    position: number,
    size: number,
    target: Uint8Array = allocateOrThrow(() => new Uint8Array(size)),
  ): Promise<Uint8Array> {
    let filled = 0;
    for (let count = -1; count !== 0 && filled < size; filled += count) {
      count = await callFs<number>(path, (callback) => {
        const length = Math.min(size - filled, MAX_SYSTEM_READ_BYTES);
        location.calls.read(descriptor, target, filled, length, position + filled, callback);
      });
    }
    return target.subarray(0, filled);
  }

  /** Throws if `stats` describes another file than `expected` does, or a shorter one. */
  function checkIdentity(stats: BigIntStats, expected: BigIntStats): BigIntStats {
    if (stats.dev !== expected.dev || stats.ino !== expected.ino) throwChangeError("was replaced");
    if (stats.size < expected.size) {
      throwChangeError(`shrank from ${expected.size} to ${stats.size} bytes`);
    }
    return stats;
  }

  function checkInitialVersion(stats: BigIntStats): void {
    checkIdentity(stats, initialStats);
    // The change time is ignored, since chmod, link and setxattr update it too.
    const isModified = stats.size !== initialStats.size || stats.mtimeNs !== initialStats.mtimeNs;
    if (isModified) throwChangeError("was modified");
  }

  function throwChangeError(change: string): never {
    throw createReadError(path, `the file changed after it was opened: it ${change}`);
  }

  /** `prefix` is the start of the file, if the caller has just read it. */
  async function readFingerprint(
    descriptor: number,
    stats: BigIntStats,
    prefix?: Uint8Array,
  ): Promise<Buffer> {
    const size = Math.min(Number(stats.size), FINGERPRINT_BYTES);
    const readAt = async (position: number): Promise<Uint8Array> =>
      prefix && position + size <= prefix.length
        ? prefix.subarray(position, position + size)
        : readBytes(descriptor, position, size);
    return Buffer.concat([await readAt(0), await readAt(Number(stats.size) - size)]);
  }

  /** Throws unless the file is unchanged or was appended to. `prefix` is as for `readFingerprint`. */
  async function checkAppendOnly(descriptor: number, prefix?: Uint8Array): Promise<void> {
    const { stats: previous, fingerprint: expected } = verified;
    let stats = checkIdentity(getStats(descriptor), previous);
    if (stats.size === previous.size && stats.mtimeNs !== previous.mtimeNs) {
      await new Promise((resolve) => setTimeout(resolve, APPEND_DELAY_MS));
      stats = checkIdentity(getStats(descriptor), previous);
      if (stats.size === previous.size) throwChangeError("was rewritten");
    }
    const hasGrown = stats.size > previous.size;
    // Timestamps are coarse, so the first read of each pass compares the content regardless.
    if (prefix || hasGrown || stats.ctimeNs !== previous.ctimeNs) {
      const fingerprint = await readFingerprint(descriptor, stats, prefix);
      const actual = hasGrown ? await readFingerprint(descriptor, previous) : fingerprint;
      if (expected && !expected.equals(actual)) throwChangeError("was rewritten");
      verified = { stats, fingerprint };
    }
  }

  // Each check follows its read, so that it also detects a write during the read.
  return {
    path,
    size: Number(initialStats.size),
    read: (position, size, target) =>
      runWithDescriptor(location, async (descriptor) => {
        const bytes = await readBytes(descriptor, position, size, target);
        checkInitialVersion(getStats(descriptor));
        return bytes;
      }),
    async checkUnchanged() {
      // This runs for each variable, and a round trip to the thread pool costs more than the call.
      const stats = await callFs<BigIntStats | undefined>(path, (callback) => {
        callback(
          null,
          getFs().statSync(location.absolutePath, { bigint: true, throwIfNoEntry: false }),
        );
      });
      checkInitialVersion(stats ?? throwChangeError("was deleted"));
    },
    appendOnly: {
      async getSize() {
        const expected = verified.stats;
        const stats = await callFs<BigIntStats>(path, (callback) => {
          getFs().stat(location.absolutePath, { bigint: true }, callback);
        });
        return Number(checkIdentity(stats, expected).size);
      },
      read: (position, size, target) =>
        runWithDescriptor(location, async (descriptor) => {
          const bytes = await readBytes(descriptor, position, size, target);
          await checkAppendOnly(descriptor, position === 0 ? bytes : undefined);
          return bytes;
        }),
    },
  };
}

/**
 * Reads a FIFO through a socket, because a blocked file read cannot be canceled. The socket keeps
 * the process alive only while a chunk is awaited.
 */
async function openFifo(location: DiskPath): Promise<AsyncIterable<Uint8Array>> {
  const { Socket } = process.getBuiltinModule("node:net");
  const socket = new Socket({ fd: await openDescriptor(location), writable: false }).unref();
  const chunks = socket[Symbol.asyncIterator]() as AsyncIterator<Uint8Array>;
  const iterator: AsyncIterator<Uint8Array> = {
    next() {
      socket.ref();
      return chunks.next().finally(() => socket.unref());
    },
    return() {
      socket.destroy();
      return Promise.resolve({ done: true, value: undefined });
    },
  };
  return { [Symbol.asyncIterator]: () => iterator };
}

/**
 * Relative paths resolve against the working directory at the time of this call. `isBlocking` is
 * for many small files that are read one after another.
 */
export function createDiskFileSystem(sourcePath: string, { isBlocking = false } = {}): FileSystem {
  const calls = isBlocking ? createBlockingCalls() : getFs();
  const { isAbsolute, resolve } = process.getBuiltinModule("node:path");
  const base = isAbsolute(sourcePath) ? "" : getWorkingDirectory(sourcePath);
  const toAbsolutePath = (path: string): string => {
    if (process.platform === "win32") return resolve(base, path);
    // resolve() would collapse "link/..", which POSIX resolves through the link.
    return isAbsolute(path) ? path : `${base}/${path}`;
  };
  return {
    async find(path) {
      const location = { path, absolutePath: toAbsolutePath(path), calls };
      const stats = await findStats(location);
      if (!stats) return undefined;
      if (stats.isDirectory()) return { kind: "directory", id: `${stats.dev}:${stats.ino}` };
      if (stats.isFile()) return { kind: "file", file: createDiskFile(location, stats) };
      const openStream = async (): Promise<AsyncIterable<Uint8Array>> =>
        stats.isFIFO() ? openFifo(location) : getFs().createReadStream(location.absolutePath);
      return { kind: "pipe", openStream };
    },
    list: (path) =>
      callFs(path, (callback) => {
        calls.readdir(toAbsolutePath(path), callback);
      }),
    resolveRealPath: (path) =>
      callFs(path, (callback) => {
        getFs().realpath.native(toAbsolutePath(path), callback);
      }),
  };
}

/** Returns the paths that match `pattern`, in no particular order. */
export function expandGlob(pattern: string): Promise<string[]> {
  return callFs(pattern, (callback) => {
    getFs().glob(pattern, callback);
  });
}

function getWorkingDirectory(sourcePath: string): string {
  try {
    return process.cwd();
  } catch (cause) {
    throw createReadError(sourcePath, "the working directory does not exist", cause);
  }
}

export function toFilePath(url: URL): string {
  try {
    return process.getBuiltinModule("node:url").fileURLToPath(url);
  } catch (cause) {
    throw createReadError(url.href, undefined, cause);
  }
}
