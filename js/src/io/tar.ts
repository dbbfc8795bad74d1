// Reads a tar archive into memory, since it has no index. modern-tar implements the format.
import { allocateOrThrow, formatName, TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { type ArchiveEntry, checkExpandedSize } from "./archive.js";
import { ByteReader } from "./byte-reader.js";
import { type Content, ignoreError } from "./content.js";
import { createMemoryFile } from "./stored-file.js";
import type { Compression, TaskOptions } from "./types.js";

export async function readTarEntries(
  content: Content,
  compression: Compression,
  task: TaskOptions & Limits,
): Promise<ArchiveEntry[]> {
  const { createTarDecoder } = await import("../vendor/tar.js");
  // Compressed data has a checksum of its own.
  if (compression === "none") await content.file?.verifyContent?.();
  const reader = new ByteReader(content, compression, "consume", task);
  const { readable, writable } = createTarDecoder({ strict: true });
  const writer = writable.getWriter();
  /** The error of the input, which takes precedence over the decoder's. */
  let inputFailure: { error: unknown } | undefined;

  async function readInputChunk(): Promise<Uint8Array | undefined> {
    try {
      if (!(await reader.fill(1))) {
        if (reader.failure) throw reader.failure;
        return undefined;
      }
      const { bytes } = reader;
      reader.skip(bytes.length);
      checkExpandedSize(reader.offset, content.file?.size ?? reader.storedBytes, task);
      return bytes;
    } catch (error) {
      inputFailure = { error };
      await writer.abort(error).catch(ignoreError);
      throw error;
    }
  }

  // It reads past the end marker, so that the checksum of gzip is verified.
  async function feedDecoder(): Promise<void> {
    for (let chunk; (chunk = await readInputChunk());) await writer.write(chunk);
    await writer.close();
  }

  async function collectEntries(): Promise<ArchiveEntry[]> {
    const entries: ArchiveEntry[] = [];
    const entryReader = readable.getReader();
    let totalSize = 0;
    for (let next; !(next = await entryReader.read()).done;) {
      const { name: path, size, type, linkname } = next.value.header;
      // A header announces its size, so an oversized member is rejected before it is inflated.
      checkExpandedSize((totalSize += size), content.file?.size ?? Infinity, task);
      const bytes = await readBody(next.value.body, size);
      if (type === "file") {
        entries.push({ path, createFile: (name) => createMemoryFile(bytes, name) });
      } else if (type === "link" || type === "symlink") {
        entries.push({ path, target: linkname ?? "", isHardLink: type === "link" });
      }
    }
    return entries;
  }

  try {
    return (await Promise.all([collectEntries(), feedDecoder()]))[0];
  } catch (cause) {
    if (inputFailure) throw inputFailure.error;
    if (cause instanceof TensorProtoError) throw cause;
    const description = formatName((cause as Error).message).slice(1, -1);
    const reason = `cannot read the tar archive: ${description}`;
    throw new TensorProtoError("CORRUPT_FILE", reason, {}, { cause });
  } finally {
    writer.abort().catch(ignoreError);
    await reader.close();
  }
}

async function readBody(body: ReadableStream<Uint8Array>, size: number): Promise<Uint8Array> {
  const bytes = allocateOrThrow(() => new Uint8Array(size));
  const reader = body.getReader();
  for (let position = 0, next; !(next = await reader.read()).done; position += next.value.length) {
    bytes.set(next.value, position);
  }
  return bytes;
}
