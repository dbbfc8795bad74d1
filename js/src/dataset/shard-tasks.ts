// Reduces each span of a dataset to one result, on the calling thread or on worker threads.
import { type Limits, pickLimits } from "../base/options.js";
import type { Content } from "../io/content.js";
import type { WorkerCallContext } from "../platform/worker-pool.js";
import type { RecordPosition } from "../records/reader.js";
import { mapInOrder } from "./map-in-order.js";
import { ReadBuffers } from "./read-buffers.js";
import { type DatasetReader, PassProgress, resolvePassOptions, selectThreads } from "./reader.js";
import { type ChunkOptions, readShardChunks, type ShardReadOptions } from "./record-chunks.js";
import { groupRecords, type RecordGroup } from "./record-groups.js";
import { getSpanSize, openSpan, planUnits, type Span, type WorkUnit } from "./work-units.js";

const GROUP_OPTIONS = { batchSize: Infinity, maxBatchBytes: 0x40_0000, endsAtGaps: true };
/** Approximate statistics depend on the spans, so those do not depend on the thread count. */
const UNIT_SIZES = { spanBytes: 0x100_0000, shardSetBytes: 0x40_0000 };
const UNITS_PER_WORKER = 2;

/** js/src/worker.ts lists every task. Parameters and results must survive `structuredClone`. */
export interface ShardTask<Parameters, Result> {
  readonly name: string;
  /** The records of a group are consecutive, from `chunks[0].firstRecord`. The next group overwrites them. */
  readonly run: (
    groups: AsyncIterable<RecordGroup>,
    parameters: Parameters,
    limits: Limits,
  ) => Promise<Result>;
}

export interface SpanResult<Result> {
  readonly result: Result;
  readonly file: string | undefined;
  /** The number to add to the record indices in `result`. */
  readonly recordOffset: number;
}

interface WorkerInput {
  readonly spans: Span[];
  readonly parameters: never;
  readonly limits: Limits;
}

interface WorkerResult<Result> {
  readonly result: Result;
  readonly startOffset: number;
  readonly endPosition: RecordPosition;
}

/** Yields the result of `task` for each span, in order. */
export async function* runShardTask<Parameters, Result>(
  reader: DatasetReader,
  task: ShardTask<Parameters, Result>,
  parameters: Parameters,
  userOptions?: ChunkOptions,
): AsyncGenerator<SpanResult<Result>, undefined> {
  const options = resolvePassOptions(reader, userOptions);
  options.signal?.throwIfAborted();
  const threads = selectThreads(reader, options);
  const progress = new PassProgress(reader, options);
  const controller = new AbortController();
  // A signal for each call avoids the warning about many listeners.
  const createSignal = () => AbortSignal.any([controller.signal, options.signal ?? []].flat());

  async function startUnit({ spans }: WorkUnit) {
    const reporters = spans.map((span) => progress.trackRange(getSpanSize(span)));
    const onEvent = ([spanIndex, bytesRead]: [number, number]): void => {
      try {
        if (!controller.signal.aborted) reporters[spanIndex](bytesRead);
      } catch (error) {
        controller.abort(error);
      }
    };
    const results = await threads?.pool.run<WorkerResult<Result>[]>({
      name: task.name,
      input: { spans, parameters, limits: pickLimits(options) },
      threadCount: threads.threadCount,
      signal: createSignal(),
      onEvent: options.onProgress && onEvent,
    });
    return spans.map((span, index) => ({
      span,
      report: reporters[index],
      remote: results?.at(index),
    }));
  }

  const buffers = new ReadBuffers();
  const maxPending = threads ? UNITS_PER_WORKER * threads.threadCount : 1;
  let position: RecordPosition = { offset: 0, record: 0 };
  try {
    for await (const unit of mapInOrder(
      planUnits(reader.shards, UNIT_SIZES),
      maxPending,
      startUnit,
    )) {
      controller.signal.throwIfAborted();
      for (const { span, report, remote } of unit) {
        options.signal?.throwIfAborted();
        const { path: file, content } = reader.shards[span.shardIndex];
        if (span.start === 0) position = { offset: 0, record: 0 };
        if (remote?.startOffset === position.offset) {
          const recordOffset = position.record;
          position = { ...remote.endPosition, record: recordOffset + remote.endPosition.record };
          report(Infinity);
          yield { result: remote.result, file, recordOffset };
        } else {
          const spanOptions = { ...options, buffers, position, end: span.end, onBytesRead: report };
          yield {
            result: await runTask(content, task, parameters, spanOptions),
            file,
            recordOffset: 0,
          };
        }
      }
    }
    options.signal?.throwIfAborted();
    // The next pass may not use the workers, whose memory would then add to its own.
    if (threads && !threads.isExplicit) await threads.pool.stopIdleWorkers();
  } finally {
    controller.abort();
  }
}

async function runTask<Parameters, Result>(
  content: Content,
  task: ShardTask<Parameters, Result>,
  parameters: Parameters,
  options: ShardReadOptions & { buffers: ReadBuffers },
): Promise<Result> {
  const chunks = readShardChunks(content, { ...options, validatesExamples: true });
  async function* readGroups(): AsyncGenerator<RecordGroup> {
    for await (const group of groupRecords(chunks, GROUP_OPTIONS)) {
      yield group;
      options.buffers.releaseBefore(group);
    }
  }
  try {
    return await task.run(readGroups(), parameters, pickLimits(options));
  } finally {
    options.buffers.releaseAll();
  }
}

/** Returns the handler with which a worker thread runs `task`. */
export function createTaskHandler(task: ShardTask<never, unknown>, buffers: ReadBuffers) {
  return async (input: WorkerInput, { signal, emitEvent }: WorkerCallContext) => {
    const results: WorkerResult<unknown>[] = [];
    try {
      for (const [index, span] of input.spans.entries()) {
        signal.throwIfAborted();
        const { content, position } = await openSpan(span);
        const startOffset = position.offset;
        const onBytesRead = (bytesRead: number): void => {
          emitEvent([index, bytesRead]);
        };
        const options = { ...input.limits, signal, buffers, position, end: span.end, onBytesRead };
        const result = await runTask(content, task, input.parameters, options);
        results.push({ result, startOffset, endPosition: position });
      }
    } catch {
      // The calling thread reads the remaining spans, and reports the error or skips the corruption.
    }
    return results;
  };
}
