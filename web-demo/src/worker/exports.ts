import {
  encodeTensor,
  escapeText,
  formatBytes,
  safeFileNames,
  type TensorEntry,
  toCsv,
  toJsonLines,
  toNpy,
  toNpz,
  toSafetensors,
} from "tensorproto";
import { type ErrorData, toErrorData } from "./errors.ts";
import { type Format, FORMATS } from "./formats.ts";
import { printMessage, printParsableText } from "./message/api.ts";
import { findMissingCheckpoint } from "./model.ts";
import {
  getStoredEncoding,
  listSkippedFields,
  type OpenedSource,
  requireMessage,
} from "./open-source.ts";
import type { ProgressTracker } from "./progress.ts";
import type { EditedText, Source } from "./source.ts";
import { spoolChunks } from "./spool.ts";
import { type Storage, writeStorage } from "./storage.ts";

export interface Export {
  readonly file: File;
  /** The tensors, records and fields that `file` lacks, each with the reason. */
  readonly omissions: readonly ErrorData[];
  /** The tensors whose names the format cannot hold. */
  readonly renames: readonly { name: string; newName: string }[];
}

interface ExportRequest {
  readonly opened: OpenedSource;
  readonly entries: readonly TensorEntry[];
  /** The tensor for a single-tensor format. If it is `undefined`, the file is that tensor. */
  readonly tensorIndex: number | undefined;
  readonly tracker: ProgressTracker;
}

interface Listeners {
  readonly onOmitted: (omission: ErrorData) => void;
  readonly onRenamed: (name: string, newName: string) => void;
}

type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array>;

/** Chunks are collected into blobs of about this size, which the browser may store on disk. */
const BLOB_BYTES = 8e6;
const MAX_LISTED_OMISSIONS = 1000;
const EXTENSION = /(\.(pb|pbtxt|txt|json|bin|binpb|npy|index|config|tfrecords?))?(\.(gz|zz))?$/;
const COMPRESSION_EXTENSIONS = { none: "", gzip: ".gz", zlib: ".zz", snappy: ".snappy" };

export async function createExport(format: Format, request: ExportRequest): Promise<Export> {
  const { opened, entries, tensorIndex, tracker } = request;
  const { source, file, edits } = opened;
  const stem = tensorIndex === undefined ? getStem(source) : entries[tensorIndex].name;
  if (!edits && format === getStoredEncoding(opened)) {
    const copy = createFile([source.files[0].file], stem, format, file.compression);
    return { file: copy, omissions: [], renames: [] };
  }

  const omissions: ErrorData[] = [];
  const renames: { name: string; newName: string }[] = [];
  const listeners: Listeners = {
    onOmitted(omission) {
      if (omissions.length < MAX_LISTED_OMISSIONS) omissions.push(omission);
      else omissions[MAX_LISTED_OMISSIONS] = { reason: "and more" };
    },
    onRenamed: (name, newName) => {
      renames.push({ name: escapeText(name), newName: escapeText(newName) });
    },
  };
  // Only printing omits the unknown fields of a binary file. Its bytes still have them.
  if (file.encoding !== "binary" || format === "text" || format === "json") {
    for (const path of listSkippedFields(opened)) listeners.onOmitted(toFieldOmission(path));
  }
  const storage = edits?.original.storage;
  if (format === storage?.encoding) {
    const content = format === "binary" ? requireMessage(file).bytes.slice() : undefined;
    const blob = await writeStorage(storage, content ?? printMessage(opened, "json"));
    return { file: createFile([blob], stem, format, storage.compression), omissions, renames };
  }
  const chunks = await createChunks(format, request, listeners);
  // Records stream, so their size is not bounded by that of memory.
  const blobs =
    format === "features" || format === "records"
      ? [await spoolChunks(chunks as AsyncIterable<Uint8Array>)]
      : await collectBlobs(chunks, tracker);
  return { file: createFile(blobs, stem, format), omissions, renames };
}

/** Exports the editor's text without parsing it, so that an invalid text can be saved. */
export async function exportEditedText(source: Source, edits: EditedText): Promise<Export> {
  const { text, original } = edits;
  const storage = original.storage?.encoding === "text" ? original.storage : undefined;
  let content: BlobPart = text;
  if (storage) content = text === original.text ? storage.file : await writeStorage(storage, text);
  const file = createFile([content], getStem(source), "text", storage?.compression);
  return { file, omissions: original.skippedFields.map(toFieldOmission), renames: [] };
}

function toFieldOmission(path: string): ErrorData {
  return { path, reason: "unknown field" };
}

function getStem({ name }: Source): string {
  return name.replace(/.*\//, "").replace(EXTENSION, "");
}

function createFile(
  parts: BlobPart[],
  stem: string,
  format: Format,
  compression: Storage["compression"] = "none",
): File {
  const extension = FORMATS[format].extension + COMPRESSION_EXTENSIONS[compression];
  return new File(parts, safeFileNames([stem], extension)[0]);
}

async function createChunks(
  format: Format,
  { opened, entries, tensorIndex = 0, tracker }: ExportRequest,
  { onOmitted, onRenamed }: Listeners,
): Promise<Chunks> {
  const { file, options } = opened;
  const readTensor = () => entries[tensorIndex].read({ copy: false, ...tracker.taskOptions });
  const readRecords = () =>
    file.records({
      ...tracker.taskOptions,
      skipDamaged: true,
      onDamage: ({ error }) => {
        onOmitted(toErrorData(error));
      },
    });
  switch (format) {
    case "npy":
      return [toNpy(await readTensor())];
    case "csv":
      return toCsv(await readTensor());
    case "tensor":
      return [encodeTensor(await readTensor())];
    case "npz":
    case "safetensors": {
      const missingIndex = await findMissingCheckpoint(file);
      if (missingIndex) onOmitted({ reason: `All variables: ${missingIndex} was not opened` });
      const onSkipped = (name: string, reason: string) => {
        onOmitted({ path: escapeText(name), reason });
      };
      return (format === "npz" ? toNpz : toSafetensors)(entries, { onSkipped, onRenamed });
    }
    case "features":
    case "records":
      return toJsonLines(readRecords(), file.messageType, {
        features: format === "features",
        ignoreUnknown: options.ignoreUnknown,
      });
    case "binary":
      return [requireMessage(file).bytes];
    case "text":
      return [printParsableText(opened)];
    case "json":
      return [printMessage(opened, format)];
    default:
      return [`${formatBytes(requireMessage(file).bytes, format).trimEnd()}\n`];
  }
}

async function collectBlobs(chunks: Chunks, tracker: ProgressTracker): Promise<Blob[]> {
  const blobs: Blob[] = [];
  let pending: BlobPart[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    pending.push(chunk as BlobPart);
    size += chunk.length;
    if (size < BLOB_BYTES) continue;
    blobs.push(new Blob(pending));
    [pending, size] = [[], 0];
    await tracker.checkCanceled();
  }
  return [...blobs, new Blob(pending)];
}
