import type { OpenedFile, RecordDamage, RecordOptions } from "tensorproto";

export type ShardPassOptions = Pick<RecordOptions, "skipDamaged" | "onDamage" | "onProgress">;

/** One file of records. */
export interface Shard {
  /** It is `undefined` if the shard is the only file of its source. */
  readonly path: string | undefined;
  readonly size: number;
  /** The number of records and corrupt ranges, once a pass has reached the end. */
  recordCount?: number;
  readonly readRecords: (options: ShardPassOptions) => AsyncIterable<Uint8Array[]>;
}

/** A corrupt range keeps its index, so that the records after it are not renumbered. */
export type StoredRecord = Uint8Array | RecordDamage;

export interface IndexedRecord {
  /** The index among the records of all shards. */
  readonly index: number;
  readonly shard: Shard;
  readonly content: StoredRecord;
}

export function createFileShard(file: OpenedFile): Shard {
  return {
    path: undefined,
    size: file.size ?? 0,
    readRecords: (options) => file.records({ ...options, raw: true }).batches(),
  };
}

export function sumShardSizes(shards: readonly Shard[]): number {
  return shards.reduce((sum, { size }) => sum + size, 0);
}

/** Yields the records and corrupt ranges of `shard` in order, and then sets its `recordCount`. */
export async function* readShard(
  shard: Shard,
  firstIndex: number,
  onProgress: ShardPassOptions["onProgress"],
): AsyncGenerator<IndexedRecord[], undefined> {
  const corruptRanges: StoredRecord[] = [];
  const onDamage = (range: RecordDamage) => corruptRanges.push(range);
  let index = firstIndex;
  const addIndex = (content: StoredRecord) => ({ index: index++, shard, content });
  // The library reports a corrupt range before it yields the records that follow it.
  for await (const batch of shard.readRecords({ skipDamaged: true, onDamage, onProgress })) {
    yield corruptRanges.splice(0).concat(batch).map(addIndex);
  }
  if (corruptRanges.length > 0) yield corruptRanges.map(addIndex);
  shard.recordCount = index - firstIndex;
}
