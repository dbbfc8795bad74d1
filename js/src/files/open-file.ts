// Opens one file: does the I/O that its kind needs. src/detect/file_probe.cc decides the kind.
import { copyError } from "../base/error-context.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { checkMessageSize, resolveLimits } from "../base/options.js";
import { findCheckpoint } from "../checkpoint/file.js";
import { getCheckpointIndexPath } from "../detect/file-names.js";
import { type FileProbe, probeFile } from "../detect/probe.js";
import { readPrefix } from "../io/byte-reader.js";
import { type Content, createFileContent } from "../io/content.js";
import { type FileSystem, findFile, getBaseName } from "../io/file-system.js";
import {
  createMemoryFile,
  ProgressTracker,
  readRange,
  reusePrefix,
  type StoredFile,
} from "../io/stored-file.js";
import { readTarEntries } from "../io/tar.js";
import type { Compression } from "../io/types.js";
import { hasHeader, startsWithHeader } from "../records/batch.js";
import { peekPrefix, readHead } from "../records/read-head.js";
import { openMessage } from "./message-file.js";
import { getNpyLimits, openNpyFile } from "./npy-file.js";
import { createOpenedCheckpoint } from "./opened.js";
import { openRecords } from "./record-source.js";
import type { Settings } from "./settings.js";
import type { OpenedFile } from "./types.js";
import {
  findTfjsModel,
  type OpenArchive,
  openSafetensorsFile,
  openZipFile,
} from "./weights-file.js";

/** The prefix in which a valid record header shows that the first header is corrupt. */
const HEADER_SEARCH_BYTES = 0x10_0000;
/** An unrecognized stream may be endless, so at most this much is read to find a table footer. */
const MAX_UNRECOGNIZED_STREAM_BYTES = 0x80_0000;

export async function openFile(
  content: Content,
  system: FileSystem,
  userSettings: Settings,
  openArchive?: OpenArchive,
): Promise<OpenedFile> {
  const settings = { ...userSettings, name: content.path };
  const { compression, head } = await readHead(content, settings);
  // These cases skip the probe, which is slower. Only records use Snappy compression.
  if (compression === "snappy" || startsWithHeader(head)) {
    return openRecords(content, compression, settings);
  }
  const probe = probeFile(head, settings);
  if (probe.kind === "records") return openRecords(content, compression, settings);
  if (probe.kind === "checkpointShard") {
    return openShard(content, compression, probe, system, settings);
  }
  if (probe.kind === "tar") {
    if (!openArchive) throw probe.error as Error;
    const entries = await readTarEntries(content, compression, settings);
    return openArchive(entries, compression === "none" ? "tar" : "tar.gz", settings);
  }
  const openUncompressed = (file: StoredFile, fileSettings: Settings) =>
    probe.kind === "zip"
      ? openZipFile(file, probe, fileSettings, openArchive)
      : probe.kind === "safetensors"
        ? openSafetensorsFile(file, head, fileSettings)
        : openStoredFile(reusePrefix(file, head), probe, system, fileSettings);
  if (content.file && compression === "none") return openUncompressed(content.file, settings);

  const isContainer = probe.kind === "zip" || probe.kind === "safetensors";
  if (probe.error && !isContainer && (probe.kind === "unsupported" || compression !== "none")) {
    throw probe.error;
  }
  if (probe.error && probe.kind === "unrecognized") {
    const { bytes } = await peekPrefix(content, "none", MAX_UNRECOGNIZED_STREAM_BYTES, settings);
    if (bytes.length >= MAX_UNRECOGNIZED_STREAM_BYTES) {
      return openCorruptRecords(content, probe.error, settings);
    }
  }
  const limits = resolveLimits(settings);
  const maxBytes = limits.maxMessageBytes + 1;
  const stream = await readPrefix(content, compression, "consume", maxBytes, settings);
  checkMessageSize(stream.bytes.length, limits);
  if (stream.failure) throw stream.failure;
  const file = createMemoryFile(stream.bytes, content.path);
  const opened = await openUncompressed(file, { ...settings, onProgress: undefined });
  return Object.assign(opened, { compression, size: stream.storedBytes });
}

export async function readMessageFile(file: StoredFile, settings: Settings): Promise<Uint8Array> {
  checkMessageSize(file.size, resolveLimits(settings));
  await file.verifyContent?.();
  return readRange(file, 0, file.size, new ProgressTracker(settings, file.size));
}

/** `file` is not compressed, and does not start with a valid record header. */
async function openStoredFile(
  file: StoredFile,
  probe: FileProbe,
  system: FileSystem,
  settings: Settings,
): Promise<OpenedFile> {
  const stored = { name: getBaseName(file.path), size: file.size };
  if (probe.kind === "npy") {
    const npySettings = { ...settings, ...getNpyLimits(file.size, settings) };
    return openNpyFile(await readMessageFile(file, npySettings), stored, npySettings);
  }
  const checkpoint = await findCheckpoint(file, system, settings);
  if (checkpoint && settings.type !== undefined) {
    const reason = "the input is a checkpoint, which holds variables and no message";
    throw new TensorProtoError("WRONG_TYPE", reason, { hint: "omitType" });
  }
  if (checkpoint) return createOpenedCheckpoint(checkpoint, stored.name);
  // An archive of record files also contains valid headers.
  if (probe.error && probe.kind === "unsupported") throw probe.error;
  let bytes;
  try {
    if (probe.error) throw probe.error;
    bytes = await readMessageFile(file, settings);
    return openMessage(bytes, stored, settings, system);
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    const model = bytes && (await findTfjsModel(file, bytes, system, settings));
    return model ?? openCorruptRecords(createFileContent(file), error, settings);
  }
}

/** Opens `content` as records whose first header is corrupt, or throws `error` if it has none. */
async function openCorruptRecords(
  content: Content,
  error: TensorProtoError,
  settings: Settings,
): Promise<OpenedFile> {
  const { bytes } = await peekPrefix(content, "none", HEADER_SEARCH_BYTES, settings);
  if (!hasHeader(bytes.subarray(0, HEADER_SEARCH_BYTES))) throw error;
  return openRecords(content, "none", settings);
}

/** `content` is named like a checkpoint's data shard. Without an index, it may still be records. */
async function openShard(
  content: Content,
  compression: Compression,
  { error }: FileProbe,
  system: FileSystem,
  settings: Settings,
): Promise<OpenedFile> {
  const indexPath = getCheckpointIndexPath(content.path ?? "") ?? "";
  const index = await findFile(system, indexPath);
  if (index) return openFile(createFileContent(index), system, settings);
  if (!error) return openRecords(content, compression, settings);
  const reason = `${error.reason}, ${formatName(getBaseName(indexPath) ?? "")}`;
  return openCorruptRecords(content, copyError(error, { reason }), settings);
}
