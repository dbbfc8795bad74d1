import type { Progress } from "tensorproto";
import type { ProgressTracker } from "../progress.ts";
import { type IndexedRecord, readShard, type Shard, sumShardSizes } from "./shard.ts";

/** Returns the records of a batch that match a filter. */
export type RecordSelector = (records: IndexedRecord[]) => IndexedRecord[];

export interface RecordRange {
  /** The position of the first record among those that the cursor selects. */
  readonly start: number;
  readonly records: IndexedRecord[];
  /** Whether the search was interrupted to deliver these matches, so that more may follow. */
  readonly isPartial: boolean;
}

/** The limits of the cache of recent records, which serves a step back without a new pass. */
const MAX_CACHED_BYTES = 64e6;
const MAX_CACHED_RECORDS = 50_000;
/** Within these limits, counting all records does not noticeably delay the first range. */
const MAX_COUNTED_BYTES = 4e6;
const MAX_COUNTED_SHARDS = 32;
const PARTIAL_RANGE_DELAY_MS = 300;

/**
 * Finds records by position. The format has no index, so one sequential pass stays open. A new pass
 * skips the shards whose counts are known.
 */
export class RecordCursor {
  readonly #shards: readonly Shard[];
  readonly #selectRecords: RecordSelector | undefined;
  readonly #matchCounts = new Map<Shard, number>();
  #pass: AsyncIterator<IndexedRecord[], undefined> | undefined;
  /** The latest batches of the pass, which hold the positions [`#cacheStart`, `#cacheEnd`). */
  #cache: { records: IndexedRecord[]; size: number }[] = [];
  #cacheStart = 0;
  #cacheEnd = 0;
  #cachedBytes = 0;
  #count: number | undefined;
  #tracker: ProgressTracker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(shards: readonly Shard[], selectRecords?: RecordSelector) {
    this.#shards = shards;
    this.#selectRecords = selectRecords;
  }

  /** The number of selected records, or `undefined` until every shard has been read. */
  get count(): number | undefined {
    return this.#count;
  }

  /** If `start` is past the end, returns the last records. Calls are serialized to share the pass. */
  readRange(start: number, size: number, tracker?: ProgressTracker): Promise<RecordRange> {
    const range = this.#queue.then(async () => {
      this.#tracker = tracker;
      const shards = this.#shards;
      const isSmall =
        shards.length <= MAX_COUNTED_SHARDS && sumShardSizes(shards) <= MAX_COUNTED_BYTES;
      if (isSmall && this.#count === undefined) await this.#readRange(Infinity, size);
      return this.#readRange(start, size);
    });
    this.#queue = range.catch(() => undefined);
    return range;
  }

  async #readRange(requestedStart: number, size: number): Promise<RecordRange> {
    const end = this.#locatePosition(Infinity);
    if (end.shardIndex === this.#shards.length) this.#count = end.position;
    const count = this.#count ?? Infinity;
    const isPastEnd = this.#count !== undefined && requestedStart >= count;
    const start = isPastEnd ? Math.max(0, count - size) : requestedStart;
    const { shardIndex, position } = this.#locatePosition(start);
    if (!this.#pass || start < this.#cacheStart || position > this.#cacheEnd) {
      this.#restartPass(shardIndex, position);
    }

    const deadline = performance.now() + PARTIAL_RANGE_DELAY_MS;
    const initialEnd = Math.max(this.#cacheEnd, start);
    let isPartial = false;
    // Reading one extra record determines whether this page is the last.
    while (this.#cacheEnd <= start + size && this.#cacheEnd !== this.#count) {
      const hasNewMatches = this.#selectRecords !== undefined && this.#cacheEnd > initialEnd;
      isPartial = hasNewMatches && performance.now() > deadline;
      if (isPartial) break;
      await this.#tracker?.checkCanceled();
      await this.#readBatch(size + 1);
    }
    if (start > 0 && start >= this.#cacheEnd) return this.#readRange(start, size);
    const offset = start - this.#cacheStart;
    const records = this.#cache.flatMap((batch) => batch.records).slice(offset, offset + size);
    return { start, records, isPartial };
  }

  /** Finds the shard that holds `target`, or else the first one whose count is unknown. */
  #locatePosition(target: number): { shardIndex: number; position: number } {
    let position = 0;
    for (const [shardIndex, shard] of this.#shards.entries()) {
      const count = this.#selectRecords ? this.#matchCounts.get(shard) : shard.recordCount;
      if (count === undefined || position + count > target) return { shardIndex, position };
      position += count;
    }
    return { shardIndex: this.#shards.length, position };
  }

  #restartPass(shardIndex: number, position: number): void {
    void this.#pass?.return?.();
    this.#pass = this.#iterateBatches(shardIndex);
    this.#cache = [];
    this.#cacheStart = this.#cacheEnd = position;
    this.#cachedBytes = 0;
  }

  async *#iterateBatches(firstShardIndex: number): AsyncGenerator<IndexedRecord[], undefined> {
    const totalBytes = sumShardSizes(this.#shards);
    let [firstIndex, previousBytes] = [0, 0];
    const onProgress = ({ bytesRead }: Progress) =>
      this.#tracker?.taskOptions.onProgress({ bytesRead: previousBytes + bytesRead, totalBytes });
    for (const [shardIndex, shard] of this.#shards.entries()) {
      if (shardIndex >= firstShardIndex) {
        let matchCount = 0;
        for await (const batch of readShard(shard, firstIndex, onProgress)) {
          const records = this.#selectRecords?.(batch) ?? batch;
          matchCount += records.length;
          yield records;
        }
        this.#matchCounts.set(shard, matchCount);
      }
      firstIndex += shard.recordCount ?? 0;
      previousBytes += shard.size;
    }
  }

  /** Reads a batch, and evicts old batches while at least `minCachedCount` records remain. */
  async #readBatch(minCachedCount: number): Promise<void> {
    const pass = this.#pass;
    // If `next` throws, the pass has ended and the next call must restart it.
    this.#pass = undefined;
    const records = (await pass?.next())?.value;
    this.#pass = pass;
    if (!records) this.#count = this.#cacheEnd;
    if (!records?.length) return;
    while (
      this.#cachedBytes > MAX_CACHED_BYTES ||
      this.#cacheEnd - this.#cacheStart > MAX_CACHED_RECORDS
    ) {
      const [oldest] = this.#cache;
      if (this.#cacheEnd - this.#cacheStart - oldest.records.length < minCachedCount) break;
      this.#cache.shift();
      this.#cacheStart += oldest.records.length;
      this.#cachedBytes -= oldest.size;
    }
    const size = records.reduce(
      (sum, { content }) => sum + ("error" in content ? 0 : content.length),
      0,
    );
    this.#cache.push({ records, size });
    this.#cacheEnd += records.length;
    this.#cachedBytes += size;
  }
}
