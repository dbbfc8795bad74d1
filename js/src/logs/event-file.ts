// One event file of a run: how far it has been scanned, and what could not be read.
import { addErrorContext, copyError } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { type Limits, pickLimits } from "../base/options.js";
import {
  FRAME_HEADER_BYTES,
  RECORD_STATE_BYTES,
  RECORD_STATUS_END,
  RECORD_STATUS_FAILED,
  RECORD_STATUS_SKIPPED,
} from "../constants.js";
import { readHead } from "../records/read-head.js";
import { type Content, ignoreError } from "../io/content.js";
import { detectCompression } from "../io/inflate.js";
import type { ProgressTracker } from "../io/stored-file.js";
import type { Compression } from "../io/types.js";
import { startsWithHeader } from "../records/batch.js";
import type { TagTable } from "../summary/tag-table.js";
import { copyBytes } from "../wasm/host.js";
import {
  createFileCursor,
  createReadAheadCursor,
  createSequentialCursor,
  hasSlowReads,
  type LogCursor,
  type ReadBuffer,
  readLogRange,
} from "./log-cursor.js";
import { type ChunkScan, scanChunk } from "./scan.js";
import type { LogCorruption, LogOptions } from "./types.js";

/** These bytes end with the checksum of the last record, which covers its wall time. */
const FINGERPRINT_BYTES = 16;

/** What all files share during one call of `openLogDirectory` or `reload`. */
export interface LoadPass {
  readonly options: LogOptions;
  readonly buffer: ReadBuffer;
  readonly progress: ProgressTracker;
  readonly revision: number;
}

export interface RangeReader {
  readonly file: EventFile;
  /** Later reads do not change the result. */
  readonly read: (offset: number, size: number) => Promise<Uint8Array>;
  readonly close?: (() => Promise<void>) | undefined;
}

export class EventFile {
  readonly path: string;
  #content: Content;
  #compression: Compression = "none";
  readonly #state = new Uint8Array(RECORD_STATE_BYTES);
  /** The offset of the first byte that has not been consumed. */
  #offset = 0;
  /** Some bytes at the end of the last intact record. */
  #fingerprint = { offset: 0, bytes: new Uint8Array(0) };
  /** The error of the range that is being skipped. */
  #pendingError: TensorProtoError | undefined;
  readonly #skippedRanges: LogCorruption[] = [];
  /** Why the rest of the file could not be read. The next scan tries again. */
  #tailCorruption: LogCorruption | undefined;
  #isScanned = false;
  /** The cursor that `prefetch` has opened for the next scan. */
  #prefetchedCursor: LogCursor | undefined;

  constructor(content: Content) {
    this.path = content.path ?? "";
    this.#content = content;
  }

  get corruptions(): LogCorruption[] {
    return this.#skippedRanges.concat(this.#tailCorruption ?? []);
  }

  /** The number of stored bytes that the next scan reads. */
  get pendingBytes(): number {
    return this.#isScanned ? 0 : Math.max(0, (this.#content.file?.size ?? 0) - this.#offset);
  }

  /** Adopts the version that a new listing has found. Returns false if it was rewritten. */
  async refreshContent(content: Content): Promise<boolean> {
    const [previous, { file }] = [this.#content.file, content];
    if (!previous || !file) return false;
    const isSameSize = this.#isScanned && file.size === previous.size;
    const isUnchanged = await previous.checkUnchanged?.().then(
      () => true,
      () => false,
    );
    if (isSameSize && isUnchanged) return true;
    if (this.#compression !== "none" || file.size < this.#offset) return false;
    // A copy, such as rsync makes, is another file that starts with the same records.
    const { offset, bytes: expected } = this.#fingerprint;
    const actual = await readLogRange(file, offset, expected.length).catch(ignoreError);
    if (!actual?.every((byte, index) => byte === expected[index])) return false;
    this.#content = content;
    this.#prefetchedCursor = undefined;
    this.#isScanned = isSameSize;
    return true;
  }

  /** Starts reading the first chunk of the next scan, if the file has slow reads. */
  prefetch(): void {
    const { file } = this.#content;
    if (this.#isScanned || !file || !hasSlowReads(file)) return;
    this.#prefetchedCursor ??= createReadAheadCursor(file, this.#offset);
  }

  /** Scans what has not been consumed. `onScan` also receives the file offset of the chunk. */
  async scan(
    tags: TagTable,
    pass: LoadPass,
    onScan: (scan: ChunkScan, offset: number) => void,
  ): Promise<void> {
    if (this.#isScanned) return;
    this.#tailCorruption = undefined;
    let cursor;
    try {
      cursor = await this.#openCursor(pass);
      await this.#scanChunks(cursor, tags, pass, onScan);
    } catch (error) {
      if (!(error instanceof TensorProtoError) || error.code === "OUT_OF_MEMORY") throw error;
      this.#setTailCorruption(error, this.#content.file?.size);
    } finally {
      await cursor?.close?.();
    }
  }

  /** Opens the file for reading values, at ascending offsets. */
  openRangeReader(limits: Limits): RangeReader {
    const { file } = this.#content;
    if (file && this.#compression === "none") {
      return { file: this, read: (offset, size) => readLogRange(file, offset, size) };
    }
    const cursor = createSequentialCursor(this.#content, this.#compression, limits);
    const read = async (offset: number, size: number) =>
      copyBytes((await cursor.read(offset, size)).bytes.subarray(0, size));
    return { file: this, read, close: cursor.close };
  }

  async #openCursor({ options, buffer }: LoadPass): Promise<LogCursor> {
    const content = this.#content;
    this.prefetch();
    const cursor =
      this.#prefetchedCursor ?? (content.file && createFileCursor(content.file, buffer));
    this.#prefetchedCursor = undefined;
    if (this.#offset === 0) {
      const head = (await cursor?.read(0, FRAME_HEADER_BYTES))?.bytes;
      const isPlain = head && (startsWithHeader(head) || detectCompression(head) === "none");
      if (!isPlain) this.#compression = (await readHead(content, options)).compression;
    }
    if (cursor && this.#compression === "none") return cursor;
    const { signal } = options;
    return createSequentialCursor(content, this.#compression, { ...pickLimits(options), signal });
  }

  async #scanChunks(
    cursor: LogCursor,
    tags: TagTable,
    { options, progress }: LoadPass,
    onScan: (scan: ChunkScan, offset: number) => void,
  ): Promise<void> {
    let unreportedBytes = this.#content.file ? this.pendingBytes : Infinity;
    for (let minSize = 1, isDone = false; !isDone;) {
      const start = this.#offset;
      const chunk = await cursor.read(start, minSize);
      const scan = scanChunk(this.#state, chunk, tags, options);
      const { status, offset, corruptOffset, recordIndex: record, error } = scan;
      this.#offset = offset;
      minSize = scan.requiredSize;
      onScan(scan, start);
      if (offset - start >= FINGERPRINT_BYTES && !this.#pendingError) {
        const bytes = chunk.bytes.slice(offset - start - FINGERPRINT_BYTES, offset - start);
        this.#fingerprint = { offset: offset - FINGERPRINT_BYTES, bytes };
      }
      if (error?.code === "TRUNCATED" && chunk.failure) {
        const changes = { record, offset: corruptOffset };
        this.#pendingError = addErrorContext(`record ${record}`, chunk.failure, changes) as never;
      } else if (error) {
        this.#pendingError = copyError(error, { record });
      }
      isDone = status === RECORD_STATUS_END || status === RECORD_STATUS_FAILED;
      if (this.#pendingError && (isDone || status === RECORD_STATUS_SKIPPED)) {
        if (isDone) this.#setTailCorruption(this.#pendingError, chunk.endOffset);
        else this.#addSkippedRange(this.#pendingError, corruptOffset);
        this.#pendingError = undefined;
      }
      const readBytes = Math.min(Math.max(0, offset - start), unreportedBytes);
      unreportedBytes -= readBytes;
      this.#isScanned = isDone;
      progress.add(isDone && this.#content.file ? readBytes + unreportedBytes : readBytes);
    }
  }

  /** Adjacent ranges are merged, so that a file of another type is one corruption. */
  #addSkippedRange(error: TensorProtoError, start: number): void {
    const last = this.#skippedRanges.at(-1);
    const isAdjacent = last !== undefined && last.offset + last.size === start;
    if (isAdjacent) this.#skippedRanges.pop();
    this.#skippedRanges.push(
      isAdjacent
        ? { ...last, size: this.#offset - last.offset }
        : this.#createCorruption(error, start, this.#offset),
    );
  }

  #setTailCorruption(error: TensorProtoError, endOffset = this.#offset): void {
    this.#tailCorruption = this.#createCorruption(error, this.#offset, endOffset);
  }

  #createCorruption(error: TensorProtoError, offset: number, endOffset: number): LogCorruption {
    const size = Math.max(0, endOffset - offset);
    return { file: this.path, offset, size, error: copyError(error, { file: this.#content.path }) };
  }
}
