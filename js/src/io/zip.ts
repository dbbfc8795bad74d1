// Random access to the members of a zip archive. zip.js implements the format.
import type { FileEntry } from "@zip.js/zip.js/lib/zip-core-reader.js";
import { nativeZipCodec } from "#zlib";
import { allocateOrThrow, formatName, TensorProtoError } from "../base/errors.js";
import { createBufferedFile } from "./buffered-file.js";
import { cacheSuccess } from "./cache-success.js";
import { rejectOnAbort } from "./reject-on-abort.js";
import { createMemoryFile, MAX_READ_CHUNK_BYTES, readChunk, readRange } from "./stored-file.js";
import type { ProgressTracker, StoredFile } from "./stored-file.js";
import { repairMemberCount } from "./zip-member-count.js";

export interface ZipMember {
  readonly path: string;
  readonly size: number;
  /** The size in the archive. */
  readonly storedSize: number;
  readonly isCompressed: boolean;
  /** The content of a symbolic link is the path of its target. */
  readonly isLink: boolean;
  /** Reads the complete content into a new array, and verifies its CRC-32. */
  readonly readAll: (progress?: ProgressTracker) => Promise<Uint8Array>;
  /** Reads at least the first `size` bytes, or all if there are fewer. */
  readonly readPrefix: (size: number) => Promise<Uint8Array>;
  /** A compressed member stays in memory after the first read past its start. */
  readonly toStoredFile: (path: string) => StoredFile;
}

/** A read within this prefix of a compressed member inflates only the prefix. */
const MAX_PREFIX_BYTES = 0x1_0000;
const FIRST_CHUNK_BYTES = 0x4000;
const DEFLATE_METHOD = 8;

/** Lists the files and links of an archive. It reads only the central directory. */
export async function listZipMembers(file: StoredFile): Promise<ZipMember[]> {
  const archive = createBufferedFile(await repairMemberCount(file));
  const { WARNING_TRAILING_CENTRAL_DIRECTORY_DATA, ZipReader } = await import("../vendor/zip.js");
  const readBytes = (position: number, size: number) =>
    readRange(archive, position, Math.max(Math.min(size, archive.size - position), 0));
  // Chunks start small, because most reads of a compressed member need only its start.
  const createReadable = ({ offset, size }: { offset: number; size: number }) => {
    let position = 0;
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
      const length = Math.min(FIRST_CHUNK_BYTES + position, MAX_READ_CHUNK_BYTES, size - position);
      if (length > 0) controller.enqueue(await readBytes(offset + position, length));
      if ((position += length) === size) controller.close();
    };
    return new ReadableStream({ pull }, { highWaterMark: 0 });
  };
  const source = { size: archive.size, readUint8Array: readBytes, createReadable };
  const reader = new ZipReader(source as never, {
    useWebWorkers: false,
    checkCrc32: true,
    checkOverlappingEntry: true,
    // No member is extracted, so its name is only a key.
    filenameValidation: "tolerant",
  });
  const entries = await reader.getEntries().catch((cause: unknown) => {
    throw toZipError("cannot read the zip archive, which may be truncated", cause);
  });
  // A count that is too low would hide the other members.
  if (reader.warnings?.some(({ reason }) => reason === WARNING_TRAILING_CENTRAL_DIRECTORY_DATA)) {
    const reason = `the zip archive declares ${entries.length} members, but its directory has more`;
    throw new TensorProtoError("CORRUPT_FILE", reason);
  }
  return entries.flatMap((entry) => (entry.directory ? [] : createMember(entry, archive)));
}

function toZipError(subject: string, cause: unknown): unknown {
  if (cause instanceof TensorProtoError) return cause;
  const description = formatName((cause as Error).message || String(cause)).slice(1, -1);
  return new TensorProtoError("CORRUPT_FILE", `${subject}: ${description}`, {}, { cause });
}

function createMember(entry: FileEntry, archive: StoredFile): ZipMember {
  const { filename, uncompressedSize: size, compressedSize: storedSize } = entry;
  const subject = `cannot read ${formatName(filename)} in the zip archive`;
  const isCompressed = entry.compressionMethod !== 0 || storedSize !== size;

  /** Passes each chunk of the content to `onChunk`, until that returns false or throws. */
  async function scanContent(onChunk?: (chunk: Uint8Array, position: number) => boolean) {
    if (entry.encrypted)
      throw new TensorProtoError("UNSUPPORTED_FILE", `${subject}: it is encrypted`);
    let position = 0;
    let stop: { error?: unknown } | undefined;
    const write = (chunk: Uint8Array) => {
      if (position + chunk.length > size) throw new Error(`it exceeds its size of ${size} bytes`);
      try {
        if (onChunk?.(chunk, position) === false) stop = {};
      } catch (error) {
        stop = { error };
      }
      position += chunk.length;
      if (stop) throw new Error("the read was stopped");
    };
    const target = onChunk && new WritableStream({ write });
    await entry
      .getData(target as WritableStream, { checkOverlappingEntryOnly: !onChunk })
      .catch((cause: unknown) => {
        if (!stop) throw toZipError(subject, cause);
        if ("error" in stop) throw stop.error;
      });
  }

  let dataOffset: number | undefined;
  async function findDataOffset(signal?: AbortSignal): Promise<number> {
    // A scan without a consumer reads and validates only the local header.
    if (dataOffset === undefined) await rejectOnAbort(scanContent(), signal);
    return (dataOffset ??= entry.localDirectory?.dataOffset ?? 0);
  }

  /** Avoids the streams of zip.js, whose setup costs far more than a small member. */
  async function readNatively(
    codec: NonNullable<typeof nativeZipCodec>,
    progress?: ProgressTracker,
  ) {
    const signal = progress?.task.signal;
    const start = await findDataOffset(signal);
    const stored = await (isCompressed
      ? readChunk(archive, start, storedSize, undefined, signal)
      : readRange(archive, start, storedSize, progress));
    try {
      const isView = !isCompressed && archive.bytes !== undefined;
      const bytes = isCompressed ? codec.inflate(stored, size) : isView ? stored.slice() : stored;
      if (bytes.length !== size) throw new Error(`it has ${bytes.length} bytes; expected ${size}`);
      if (codec.computeCrc32(bytes) !== entry.crc32) throw new Error("Invalid CRC32");
      return bytes;
    } catch (cause) {
      throw toZipError(subject, cause);
    }
  }

  async function readContent(length: number, progress?: ProgressTracker): Promise<Uint8Array> {
    const signal = progress?.task.signal;
    const isSmallDeflate =
      entry.compressionMethod === DEFLATE_METHOD && Math.max(size, storedSize) <= MAX_PREFIX_BYTES;
    if (nativeZipCodec && (!isCompressed || isSmallDeflate)) {
      const content = await readNatively(nativeZipCodec, progress);
      if (isCompressed) progress?.add(size);
      return content;
    }
    const bytes = allocateOrThrow(() => new Uint8Array(length));
    const scan = scanContent((chunk, position) => {
      bytes.set(chunk.subarray(0, length - position), position);
      progress?.add(chunk.length);
      return length === size || position + chunk.length < length;
    });
    await rejectOnAbort(scan, signal);
    return bytes;
  }

  async function readStored(
    position: number,
    length: number,
    target?: Uint8Array,
    signal?: AbortSignal,
  ) {
    const available = Math.max(Math.min(length, size - position), 0);
    const start = (await findDataOffset(signal)) + position;
    return archive.read(start, available, target?.subarray(0, available), signal);
  }

  function toStoredFile(path: string): StoredFile {
    const { checkUnchanged } = archive;
    if (!isCompressed) {
      const verifyOnce = cacheSuccess(() => scanContent(() => true));
      const verifyContent = (signal?: AbortSignal) => rejectOnAbort(verifyOnce(), signal);
      return { path, size, read: readStored, checkUnchanged, verifyContent };
    }
    const loadFile = cacheSuccess(async () => createMemoryFile(await readContent(size), path));
    const loadPrefix = cacheSuccess(async () =>
      createMemoryFile(await readContent(MAX_PREFIX_BYTES), path),
    );
    let isLoaded = size <= MAX_PREFIX_BYTES;
    return {
      path,
      size,
      async read(position, length, _target, signal) {
        isLoaded ||= position + length > MAX_PREFIX_BYTES;
        const loaded = await rejectOnAbort(isLoaded ? loadFile() : loadPrefix(), signal);
        // The caller may modify the result.
        return (await loaded.read(position, length)).slice();
      },
      async verifyContent(signal) {
        isLoaded = true;
        await rejectOnAbort(loadFile(), signal);
      },
    };
  }

  return {
    path: filename,
    size,
    storedSize,
    isCompressed,
    isLink: entry.symlink,
    readAll: (progress) => readContent(size, progress),
    readPrefix: (length) =>
      isCompressed ? readContent(Math.min(length, size)) : readStored(0, length),
    toStoredFile,
  };
}
