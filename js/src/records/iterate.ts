import type { TypeModel } from "../schema/model.js";
import type { BatchConverter } from "./batch.js";
import type { Records } from "./types.js";

export interface RecordPass<T> {
  /** The type that the pass decodes, or `undefined` if it yields bytes. */
  readonly type: TypeModel | undefined;
  readonly readBatches: (convert?: BatchConverter) => AsyncGenerator<T[], undefined>;
  /** Runs when a caller ends an iterator early, even one that has not started. */
  readonly release: (() => Promise<void>) | undefined;
}

const passes = /* @__PURE__ */ new WeakMap<object, RecordPass<unknown>>();

export function createRecords<T>(pass: RecordPass<T>): Records<T> {
  function batches(): AsyncIterableIterator<T[], undefined> {
    const generator = pass.readBatches();
    const finish = generator.return.bind(generator);
    generator.return = (value) => finish(value).finally(pass.release);
    return generator;
  }
  const records = { batches, [Symbol.asyncIterator]: () => new RecordIterator(batches()) };
  passes.set(records, pass);
  return records;
}

/**
 * Runs the pass of `records` without creating message objects, and yields the result of `convert`
 * for each batch. Returns `undefined` unless `records` came from a file, and decodes as `type`.
 */
export function convertBatches<T>(
  records: unknown,
  type: TypeModel,
  convert: BatchConverter<T>,
): AsyncIterable<T> | undefined {
  const pass = passes.get(records as object);
  if (pass?.type !== type) return undefined;
  return {
    async *[Symbol.asyncIterator]() {
      for await (const [result] of pass.readBatches(convert)) yield result as T;
    },
  };
}

/** Flattens batches. A generator would take longer to yield a small record than to decode it. */
class RecordIterator<T> implements AsyncIterator<T, undefined> {
  readonly #batches: AsyncIterator<T[], undefined>;
  #batch: T[] = [];
  #index = 0;
  /** Serializes overlapping calls of `next`, so that they receive their records in order. */
  #queue: Promise<unknown> = Promise.resolve();
  #pendingCount = 0;

  constructor(batches: AsyncIterator<T[], undefined>) {
    this.#batches = batches;
  }

  next(): Promise<IteratorResult<T, undefined>> {
    if (this.#pendingCount === 0 && this.#index < this.#batch.length) {
      return Promise.resolve({ done: false, value: this.#batch[this.#index++] });
    }
    this.#pendingCount++;
    const takeRecord = (): Promise<IteratorResult<T, undefined>> => this.#takeRecord();
    return (this.#queue = this.#queue.then(takeRecord, takeRecord));
  }

  async return(): Promise<IteratorResult<T, undefined>> {
    this.#batch = [];
    await this.#batches.return?.(undefined);
    return { done: true, value: undefined };
  }

  async #takeRecord(): Promise<IteratorResult<T, undefined>> {
    try {
      if (this.#index >= this.#batch.length) {
        const next = await this.#batches.next();
        if (next.done) return next;
        this.#batch = next.value;
        this.#index = 0;
      }
      return { done: false, value: this.#batch[this.#index++] };
    } finally {
      this.#pendingCount--;
    }
  }
}
