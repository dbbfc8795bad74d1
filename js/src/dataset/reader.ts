// What the passes over one dataset share.
import { getWorkerPool } from "#threads";
import { throwArgumentError, throwOptionError } from "../base/arguments.js";
import { resolveLimits } from "../base/options.js";
import type { WorkerPool } from "../platform/worker-pool.js";
import type { DeclaredFeature, Shard } from "./shards.js";
import type { PassOptions } from "./options.js";

/** Below this stored size, starting the workers takes longer than they save. */
const MIN_PARALLEL_BYTES = 0x400_0000;
/** Each worker takes about 50 MB, so a third would exceed 200 MB in total. */
const MAX_DEFAULT_THREADS = 2;
const MAX_THREADS = 256;

export interface DatasetShard extends Shard {
  /** The path by which a worker thread can open the shard. */
  readonly absolutePath?: string | undefined;
}

export interface DatasetReader {
  readonly shards: readonly DatasetShard[];
  readonly declaredFeatures: ReadonlyMap<string, DeclaredFeature>;
  /** The options of `openDataset` that apply to every pass. */
  readonly defaults: PassOptions;
}

/** Overrides the callbacks in an auxiliary pass, so that nothing is reported twice. */
export const UNREPORTED_PASS = { onDamage: () => undefined, onProgress: () => undefined };

const readers = /* @__PURE__ */ new WeakMap<object, DatasetReader>();

export function setDatasetReader(dataset: object, reader: DatasetReader): void {
  readers.set(dataset, reader);
}

export function getDatasetReader(dataset: unknown): DatasetReader {
  return readers.get(dataset as object) ?? throwArgumentError("a result of openDataset", dataset);
}

/** Returns `options` with the dataset's defaults, validated. It may be applied more than once. */
export function resolvePassOptions<T extends PassOptions>(
  { defaults }: Pick<DatasetReader, "defaults">,
  options: T | undefined,
): Partial<T> & PassOptions {
  const entries = Object.entries<unknown>({ ...options }).filter(([, value]) => value != null);
  const resolved = { ...defaults, ...Object.fromEntries(entries) };
  resolveLimits(resolved);
  checkPositiveInteger("threads", resolved.threads);
  return resolved as Partial<T> & PassOptions;
}

export function checkPositiveInteger(name: string, value: number | undefined): void {
  if (value === undefined || (value >= 1 && Math.floor(value) === value)) return;
  throwOptionError(`${name} must be a positive integer`, value);
}

/** Returns the stored size of all shards, or `undefined` if one is a stream. */
function getTotalBytes({ shards }: DatasetReader): number | undefined {
  const total = shards.reduce((sum, { size = NaN }) => sum + size, 0);
  return Number.isNaN(total) ? undefined : total;
}

/** Sums the progress of ranges of the shards, which may be read concurrently or again. */
export class PassProgress {
  readonly #onProgress: PassOptions["onProgress"];
  readonly #totalBytes: number | undefined;
  #bytesRead = 0;

  constructor(reader: DatasetReader, { onProgress }: PassOptions) {
    this.#onProgress = onProgress;
    this.#totalBytes = getTotalBytes(reader);
  }

  /** Returns a function that takes the bytes read of a range of `size` bytes, or `Infinity` at its end. */
  trackRange(size = Infinity): (bytesRead: number) => void {
    let reportedBytes = 0;
    return (bytesRead) => {
      const increment = Math.min(bytesRead, size) - reportedBytes;
      if (increment <= 0 || increment === Infinity) return;
      reportedBytes += increment;
      this.#bytesRead += increment;
      this.#onProgress?.({ bytesRead: this.#bytesRead, totalBytes: this.#totalBytes });
    };
  }
}

export interface Threads {
  readonly pool: WorkerPool;
  readonly threadCount: number;
  /** Whether the caller chose `threadCount`. */
  readonly isExplicit: boolean;
}

/** Returns `undefined` if the calling thread is to do the work. */
export function selectThreads(reader: DatasetReader, options: PassOptions): Threads | undefined {
  const isSmall = (getTotalBytes(reader) ?? 0) < MIN_PARALLEL_BYTES;
  const isExplicit = options.threads !== undefined;
  const pool = !isExplicit && isSmall ? undefined : getWorkerPool();
  if (!pool || !reader.shards.every(({ absolutePath }) => absolutePath)) return undefined;
  const threadCount = options.threads ?? Math.min(pool.coreCount, MAX_DEFAULT_THREADS);
  if (threadCount === 1) return undefined;
  return { pool, threadCount: Math.min(threadCount, MAX_THREADS), isExplicit };
}
