import type { ProgressTracker } from "../progress.ts";
import { RecordCursor } from "./cursor.ts";
import type { IndexedRecord, Shard } from "./shard.ts";

export interface RecordPage<Row> {
  /** The position of the first row among the records that match the filter. */
  readonly start: number;
  /** The number of rows of a full page. */
  readonly size: number;
  readonly rows: Row[];
  /** The number of matching records, or `undefined` until the end has been read. */
  readonly count: number | undefined;
  /** Whether the same request can return more rows. */
  readonly isPartial: boolean;
}

/** Very large records get shorter pages, of about this size. */
const MAX_PAGE_BYTES = 32e6;

/** Reads the records of `shards` a page at a time. */
export class PageReader {
  readonly #cursor: RecordCursor;
  #firstRecordSize: number | undefined;
  #latestRecords: IndexedRecord[] = [];

  constructor(shards: readonly Shard[]) {
    this.#cursor = new RecordCursor(shards);
  }

  /** Reads up to `maxSize` records from `start`, or the last page if `start` is past the end. */
  async readPage(
    start: number,
    maxSize: number,
    tracker?: ProgressTracker,
    cursor = this.#cursor,
  ): Promise<RecordPage<IndexedRecord>> {
    if (this.#firstRecordSize === undefined) {
      const first = (await this.#cursor.readRange(0, 1, tracker)).records.at(0)?.content;
      this.#firstRecordSize = first instanceof Uint8Array ? first.length : 0;
    }
    const size = Math.min(maxSize, Math.ceil(MAX_PAGE_BYTES / this.#firstRecordSize));
    const { records, ...range } = await cursor.readRange(start, size, tracker);
    this.#latestRecords = records;
    return { ...range, size, rows: records, count: cursor.count };
  }

  async readRecord(index: number): Promise<Uint8Array<ArrayBuffer>> {
    // A jump that was canceled after it finished has replaced the page that is displayed.
    const { content } =
      this.#latestRecords.find((record) => record.index === index) ??
      (await this.#cursor.readRange(index, 1)).records[0];
    if (content instanceof Uint8Array) return content as Uint8Array<ArrayBuffer>;
    throw content.error;
  }
}
