// Reads and parses the groups of `readBatches`, sequentially or in units on several threads.
import { mapInOrder } from "./map-in-order.js";
import type { PassOptions } from "./options.js";
import { type ParsedGroup, parseGroup, type ParseParameters } from "./parse-group.js";
import { ReadBuffers } from "./read-buffers.js";
import { type DatasetReader, PassProgress, type Threads } from "./reader.js";
import { readShardChunks } from "./record-chunks.js";
import { addChunk, createGrouping, type GroupOptions } from "./record-groups.js";
import {
  type Cursor,
  groupUnit,
  type parseUnit,
  receiveCursor,
  sendCursor,
  type UnitInput,
} from "./unit-groups.js";
import { getSpanSize, planUnits, type Span, type WorkUnit } from "./work-units.js";

/** The intended size of the frames and the columns of a unit. With more workers it is halved. */
const UNIT_MEMORY_BYTES = 0xc0_0000;
const FIRST_UNIT_BYTES = 0x8_0000;
const MIN_UNIT_BYTES = 0x1_0000;
/** Larger records are mostly copied, and passing them between threads copies them again. */
const MAX_PARALLEL_RECORD_BYTES = 0x4000;
/** This bounds the read-ahead. A worker that has a queued unit never sleeps, and waking it is slow. */
const UNITS_PER_THREAD = 2;

export async function* readParsedGroups(
  reader: DatasetReader,
  parameters: ParseParameters,
  options: PassOptions & GroupOptions,
  threads: Threads | undefined,
): AsyncGenerator<ParsedGroup, undefined> {
  const progress = new PassProgress(reader, options);
  const buffers = new ReadBuffers();
  const scheduler =
    threads &&
    new UnitScheduler(reader, parameters, Boolean(options.skipDamaged), progress, threads);
  let cursor: Cursor = { position: { offset: 0, record: 0 }, grouping: createGrouping(options) };
  for (let index = 0; index < reader.shards.length;) {
    let spans = [{ shardIndex: index, start: 0 }];
    if (scheduler && !scheduler.hasLargeRecords)
      ({ spans, cursor } = yield* scheduler.runUnits(index, cursor));
    if (spans.length === 0) break;
    // The state of the record reader after corruption cannot be passed on, so it finishes the shard.
    for (const { shardIndex, start } of spans) {
      const { content, size = Infinity } = reader.shards[shardIndex];
      const chunks = readShardChunks(content, {
        ...options,
        buffers,
        validatesExamples: true,
        position: start > 0 ? cursor.position : undefined,
        onBytesRead: progress.trackRange(size - start),
      });
      try {
        for await (const chunk of chunks) {
          for (const group of addChunk(cursor.grouping, chunk)) {
            yield parseGroup(group, parameters);
            buffers.releaseBefore(group);
          }
        }
      } catch (error) {
        // An error in an earlier record takes precedence, as it does if a worker has parsed it.
        const { group } = cursor.grouping;
        if (group.recordCount > 0 && !options.signal?.aborted) parseGroup(group, parameters);
        throw error;
      }
      index = shardIndex + 1;
    }
  }
  if (cursor.grouping.group.recordCount > 0) yield parseGroup(cursor.grouping.group, parameters);
}

/** The groups of a unit, or else the cursor from which it is to be read sequentially. */
type UnitOutcome = Iterable<ParsedGroup> | Cursor;

/** Assigns the units to the workers and to the calling thread in turn. */
class UnitScheduler {
  hasLargeRecords = false;
  readonly #sizes = { spanBytes: FIRST_UNIT_BYTES, shardSetBytes: FIRST_UNIT_BYTES };
  readonly #freeBuffers: ReadBuffers[] = [];
  readonly #openPorts = new Set<MessagePort>();

  constructor(
    readonly reader: DatasetReader,
    readonly parameters: ParseParameters,
    readonly skipsDamaged: boolean,
    readonly progress: PassProgress,
    readonly threads: Threads,
  ) {}

  /** Returns the spans of the first unit that is to be read sequentially, if any, and its cursor. */
  async *runUnits(
    firstIndex: number,
    firstCursor: Cursor,
  ): AsyncGenerator<ParsedGroup, { spans: Span[]; cursor: Cursor }> {
    const { threadCount } = this.threads;
    const units = planUnits(this.reader.shards, this.#sizes, firstIndex);
    let remainingSpans: Span[] = [];
    const isSequential = (unit: WorkUnit) => unit.isOversized || this.hasLargeRecords;
    async function* selectUnits(): AsyncGenerator<WorkUnit> {
      for await (const unit of units) {
        if (isSequential(unit)) return void (remainingSpans = unit.spans);
        yield unit;
      }
    }
    let channel = new MessageChannel();
    sendCursor(channel.port1, firstCursor);
    channel.port1.close();
    let unitCount = 0;
    const startUnit = async ({ spans }: WorkUnit) => {
      const previous = channel.port2;
      channel = new MessageChannel();
      const { parameters, skipsDamaged } = this;
      const input = { spans, parameters, skipsDamaged, previous, next: channel.port1 };
      const workerIndex = unitCount++ % threadCount;
      const isLocal = workerIndex === threadCount - 1;
      return {
        spans,
        outcome: await (isLocal ? this.#runLocally(input) : this.#runOnWorker(input, workerIndex)),
      };
    };
    try {
      for await (const { spans, outcome } of mapInOrder(
        selectUnits(),
        UNITS_PER_THREAD * threadCount,
        startUnit,
      )) {
        if ("grouping" in outcome) return { spans, cursor: outcome };
        this.progress.trackRange(sumSizes(spans))(Infinity);
        yield* outcome;
      }
      return { spans: remainingSpans, cursor: await receiveCursor(channel.port2) };
    } finally {
      for (const port of [channel.port2, ...this.#openPorts]) port.close();
      this.#openPorts.clear();
    }
  }

  /** Each group is parsed only when it is due. */
  async #runLocally(input: UnitInput): Promise<UnitOutcome> {
    const freeBuffers = this.#freeBuffers;
    const buffers = freeBuffers.pop() ?? new ReadBuffers();
    const { cursor, groups } = await groupUnit(input, buffers);
    this.hasLargeRecords ||=
      groups?.every(({ size, recordCount }) => size > recordCount * MAX_PARALLEL_RECORD_BYTES) ===
        true && groups.length > 0;
    function* parseGroups(): Generator<ParsedGroup> {
      for (const group of groups ?? []) yield parseGroup(group, input.parameters);
      buffers.releaseAll();
      freeBuffers.push(buffers);
    }
    return groups ? parseGroups() : cursor;
  }

  /** Each group stays in a port until it is due, or its buffers would outlive minor collections. */
  async #runOnWorker(input: UnitInput, workerIndex: number): Promise<UnitOutcome> {
    const { pool, threadCount } = this.threads;
    const { port1: output, port2: port } = new MessageChannel();
    const openPorts = this.#openPorts.add(port);
    const result = await pool.run<Awaited<ReturnType<typeof parseUnit>>>({
      name: "parseUnit",
      input: { ...input, output },
      transfer: [input.previous, input.next, output],
      threadCount,
      workerIndex,
    });
    if ("cursor" in result) return result.cursor;
    const storedBytes = sumSizes(input.spans);
    const ratio = storedBytes / Math.max(storedBytes, result.memoryBytes, 1);
    const unitBytes = Math.round((ratio * UNIT_MEMORY_BYTES) / Math.min(threadCount - 1, 2));
    this.#sizes.spanBytes = this.#sizes.shardSetBytes = Math.max(MIN_UNIT_BYTES, unitBytes);
    function* receiveGroups(): Generator<ParsedGroup> {
      for (let group; (group = pool.receiveMessage(port));) yield group as ParsedGroup;
      openPorts.delete(port);
      port.close();
    }
    return receiveGroups();
  }
}

function sumSizes(spans: readonly Span[]): number {
  return spans.reduce((sum, span) => sum + getSpanSize(span), 0);
}
