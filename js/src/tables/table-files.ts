// Resolves the source of an import to its files.
import { TensorProtoError } from "../base/errors.js";
import { listVisibleFiles } from "../dataset/directory-shards.js";
import { expandPattern, isPattern, listSourceItems } from "../dataset/patterns.js";
import type { DatasetSource } from "../dataset/shards.js";
import { ByteReader, readPrefix } from "../io/byte-reader.js";
import { type Content, createFileContent } from "../io/content.js";
import { getBaseName } from "../io/file-system.js";
import { detectCompression } from "../io/inflate.js";
import { resolveSource } from "../io/source.js";
import type { TaskOptions } from "../io/types.js";
import { getFormatByName } from "./formats.js";

export interface TableFile {
  readonly content: Content;
  readonly isOnDisk: boolean;
  /** The `name=value` directories above the file, in which Spark and Hive store a column. */
  readonly partitions: readonly (readonly [name: string, value: string])[];
}

const HEAD_BYTES = 0x100;

export async function resolveTableFiles(
  source: DatasetSource,
  { signal }: TaskOptions,
): Promise<TableFile[]> {
  const items = listSourceItems(source);
  const isFileList = items.every((item) => typeof item === "object" && isListedFile(item));
  const files = [];
  for (const item of isFileList && items.length > 0 ? [items] : items) {
    const matches = (await isPattern(item)) ? await expandPattern(item as string) : [item];
    for (const match of matches) files.push(await listFiles(match, signal));
  }
  // A shell expands `table/*` to Spark's marker files too.
  const isMarker = ({ content }: TableFile) =>
    /^_(SUCCESS|(common_)?metadata)$/.test(getBaseName(content.path) ?? "");
  const tables = files.flat().filter((file) => !isMarker(file));
  if (tables.length > 0) return tables;
  const reason = "the source has no Parquet, Arrow, CSV or JSON Lines file";
  throw new TensorProtoError("UNSUPPORTED_FILE", reason);
}

function isListedFile(item: object | null): boolean {
  return item !== null && ("file" in item || "name" in item);
}

async function listFiles(item: unknown, signal: AbortSignal | undefined): Promise<TableFile[]> {
  const isOnDisk = typeof item === "string" || item instanceof URL;
  const source = await resolveSource(item, undefined);
  if ("content" in source) return [{ content: source.content, isOnDisk, partitions: [] }];
  const files = await listVisibleFiles(source.system, source.directory, signal);
  return files
    .filter(({ relativePath }) => getFormatByName(relativePath) ?? !/\.[^/]*$/.test(relativePath))
    .sort((a, b) => (a.relativePath < b.relativePath ? -1 : 1))
    .map(({ relativePath, file }) => ({
      content: createFileContent(file),
      isOnDisk,
      partitions: [...relativePath.matchAll(/([^/=]+)=([^/]*)(?=\/)/g)].map(
        ([, name, value]) => [decodePartition(name), decodePartition(value)] as const,
      ),
    }));
}

/** Spark escapes single characters, and pyarrow the bytes of UTF-8. */
function decodePartition(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";
}

/** Opens one pass over the bytes of a file, which may have gzip compression. */
export async function openBytes(content: Content, task: TaskOptions): Promise<ByteReader> {
  return new ByteReader(content, await detectGzip(content, task), "consume", {
    ...task,
    // The readers limit the size of a row or a message themselves.
    maxMessageBytes: Infinity,
  });
}

/** Returns the first decompressed bytes. A stream can still be read from its start. */
export async function readHead(content: Content, { signal }: TaskOptions): Promise<Uint8Array> {
  const compression = await detectGzip(content, { signal });
  return (await readPrefix(content, compression, "peek", HEAD_BYTES, { signal })).bytes;
}

async function detectGzip(content: Content, { signal }: TaskOptions) {
  const { bytes } = await readPrefix(content, "none", "peek", HEAD_BYTES, { signal });
  return detectCompression(bytes) === "gzip" ? "gzip" : "none";
}
