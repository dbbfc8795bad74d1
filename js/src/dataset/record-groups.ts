// Collects chunks into groups, each of which one call of C++ parses.
import { countRecords, type RecordChunk, sliceChunk } from "./record-chunks.js";

/** A batch of large records has several groups, so that its unselected features are not retained. */
const MAX_GROUP_BYTES = 0x100_0000;

export interface RecordGroup {
  readonly chunks: RecordChunk[];
  recordCount: number;
  /** The size of the frames, in bytes. */
  size: number;
  /** Whether this group completes a batch. It may be false for the last group. */
  endsBatch: boolean;
}

export interface GroupOptions {
  readonly batchSize: number;
  /** A batch ends with the record that reaches this size. */
  readonly maxBatchBytes: number;
  /** Ends a group where records were skipped, so that its indices are consecutive. */
  readonly endsAtGaps?: boolean;
}

/** The incomplete group, and what its batch still takes. It survives `structuredClone`. */
export interface Grouping extends GroupOptions {
  group: RecordGroup;
  remainingCount: number;
  remainingBytes: number;
}

export function createGrouping({
  batchSize,
  maxBatchBytes,
  endsAtGaps = false,
}: GroupOptions): Grouping {
  const remaining = { remainingCount: batchSize, remainingBytes: maxBatchBytes };
  return { batchSize, maxBatchBytes, endsAtGaps, group: createGroup(), ...remaining };
}

export async function* groupRecords(
  chunks: AsyncIterable<RecordChunk>,
  options: GroupOptions,
): AsyncGenerator<RecordGroup, undefined> {
  const grouping = createGrouping(options);
  for await (const chunk of chunks) for (const group of addChunk(grouping, chunk)) yield group;
  if (grouping.group.recordCount > 0) yield grouping.group;
}

/** Yields the completed groups. They do not depend on how the records are divided into chunks. */
export function* addChunk(grouping: Grouping, chunk: RecordChunk): Generator<RecordGroup> {
  const { chunks, recordCount } = grouping.group;
  const expectedRecord = (chunks.at(0) ?? chunk).firstRecord + recordCount;
  if (grouping.endsAtGaps && chunk.firstRecord !== expectedRecord) yield takeGroup(grouping);
  const { starts } = chunk;
  for (let start = 0, end; start < countRecords(chunk); start = end) {
    const { group, remainingCount, remainingBytes } = grouping;
    const maxEnd = Math.min(countRecords(chunk), start + remainingCount);
    const endPosition = starts[start] + Math.min(remainingBytes, MAX_GROUP_BYTES - group.size);
    end = starts[maxEnd] <= endPosition ? maxEnd : start + 1;
    while (end < maxEnd && starts[end] < endPosition) end++;

    const size = starts[end] - starts[start];
    group.chunks.push(sliceChunk(chunk, start, end));
    group.recordCount += end - start;
    group.size += size;
    group.endsBatch = end - start === remainingCount || size >= remainingBytes;
    grouping.remainingCount = group.endsBatch ? grouping.batchSize : remainingCount - (end - start);
    grouping.remainingBytes = group.endsBatch ? grouping.maxBatchBytes : remainingBytes - size;
    if (group.endsBatch || group.size >= MAX_GROUP_BYTES) yield takeGroup(grouping);
  }
}

/** Ends the incomplete group, and returns it. */
export function takeGroup(grouping: Grouping): RecordGroup {
  const { group } = grouping;
  grouping.group = createGroup();
  return group;
}

function createGroup(): RecordGroup {
  return { chunks: [], recordCount: 0, size: 0, endsBatch: false };
}
