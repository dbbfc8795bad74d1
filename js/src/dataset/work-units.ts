// Divides a dataset into units, each of which one thread reads.
import { createDiskFileSystem } from "#files";
import { FRAME_HEADER_BYTES } from "../constants.js";
import { type Content, createFileContent } from "../io/content.js";
import { findFile } from "../io/file-system.js";
import { createReadError } from "../io/stored-file.js";
import { findHeader } from "../records/batch.js";
import type { RecordPosition } from "../records/reader.js";
import type { DatasetShard } from "./reader.js";
import { probeShard } from "./record-chunks.js";

const MAX_UNIT_SHARDS = 64;
const SEARCH_CHUNK_BYTES = 0x4000;
/** Searching through larger records would take longer than reading them on the calling thread. */
const MAX_SEARCH_BYTES = 0x8_0000;

/** The records of a shard whose frames start in a range of bytes. */
export interface Span extends Pick<DatasetShard, "path" | "absolutePath" | "size"> {
  readonly shardIndex: number;
  readonly start: number;
  /** It is `Infinity` in the last span of a shard. */
  readonly end: number;
}

/** One span of a large shard, or consecutive complete shards. */
export interface WorkUnit {
  readonly spans: Span[];
  /** Whether it is a large shard that cannot be divided, such as a compressed one. */
  readonly isOversized: boolean;
}

/** Approximate sizes in stored bytes. They may change between two units. */
export interface UnitSizes {
  /** The size of a span of a large shard. */
  readonly spanBytes: number;
  /** The total size of the small shards in a unit. */
  readonly shardSetBytes: number;
}

export async function* planUnits(
  shards: readonly DatasetShard[],
  sizes: UnitSizes,
  firstIndex = 0,
): AsyncGenerator<WorkUnit, undefined> {
  let spans: Span[] = [];
  let totalSize = 0;
  for (let shardIndex = firstIndex; shardIndex < shards.length; shardIndex++) {
    const { path, absolutePath, size, content, isOnDisk } = shards[shardIndex];
    const span = { path, absolutePath, size, shardIndex, start: 0, end: Infinity };
    const storedSize = getSpanSize(span);
    totalSize += storedSize;
    const isFull = totalSize > sizes.shardSetBytes || spans.length === MAX_UNIT_SHARDS;
    if (isFull && spans.length > 0) {
      yield { spans, isOversized: false };
      [spans, totalSize] = [[], storedSize];
    }
    // A remainder of up to half a span joins the span before it.
    const exceedsSpan = (start: number) => storedSize - start > 1.5 * sizes.spanBytes;
    if (spans.length > 0 || !exceedsSpan(0)) {
      spans.push(span);
      continue;
    }
    // The thread that reads the shard reports an error.
    const probe = isOnDisk ? await probeShard(content).catch(() => undefined) : undefined;
    const isDivisible = probe?.compression === "none";
    let start = 0;
    while (isDivisible && exceedsSpan(start)) {
      const end = start + sizes.spanBytes;
      yield { spans: [{ ...span, start, end }], isOversized: false };
      start = end;
    }
    yield { spans: [{ ...span, start }], isOversized: !isDivisible };
    totalSize = 0;
  }
  if (spans.length > 0) yield { spans, isOversized: false };
}

/** Returns the stored size, which is `Infinity` for a stream. */
export function getSpanSize({ start, end, size = Infinity }: Span): number {
  return Math.min(end, size) - start;
}

/**
 * Opens a span on a worker thread. Its position is a speculation, since a payload may contain a
 * valid header: it is right only if the previous span ends there. Records count from 0.
 */
export async function openSpan(
  span: Span,
): Promise<{ content: Content; position: RecordPosition }> {
  const { path, absolutePath = "", start } = span;
  const system = createDiskFileSystem(absolutePath, { isBlocking: true });
  const file = await findFile(system, absolutePath);
  if (!file || file.size !== span.size) throw createReadError(path, "the file has changed");
  const content = { ...createFileContent(file), path };
  if (start === 0) return { content, position: { offset: 0, record: 0 } };
  const target = new Uint8Array(SEARCH_CHUNK_BYTES + FRAME_HEADER_BYTES);
  for (let offset = start; offset < start + MAX_SEARCH_BYTES; offset += SEARCH_CHUNK_BYTES) {
    const index = findHeader(await file.read(offset, target.length, target));
    if (index >= 0) return { content, position: { offset: offset + index, record: 0 } };
  }
  throw createReadError(path, `no record starts within ${MAX_SEARCH_BYTES} bytes of byte ${start}`);
}
