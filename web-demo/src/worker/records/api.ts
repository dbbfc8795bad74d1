import type { OpenedFile } from "tensorproto";
import { createProgressTracker, type OnProgress } from "../progress.ts";
import { createCard, type RecordCard } from "./cards.ts";
import { PageReader, type RecordPage } from "./pages.ts";
import { createFileShard } from "./shard.ts";
import type { SummaryReader } from "./summaries.ts";

/** Paged access to a file of records. */
export class RecordsApi {
  readonly #file: OpenedFile;
  readonly #summaries: SummaryReader;
  readonly #pages: PageReader;

  constructor(file: OpenedFile, summaries: SummaryReader) {
    this.#file = file;
    this.#summaries = summaries;
    this.#pages = new PageReader([createFileShard(file)]);
  }

  async readCards(
    start: number,
    maxSize: number,
    onProgress: OnProgress,
  ): Promise<RecordPage<RecordCard>> {
    const page = await this.#pages.readPage(start, maxSize, createProgressTracker(onProgress));
    const type = this.#file.messageType;
    const cards = page.rows.map((record) => createCard(record, type, this.#summaries));
    return { ...page, rows: await Promise.all(cards) };
  }

  getRecordBytes(index: number): Promise<Uint8Array<ArrayBuffer>> {
    return this.#pages.readRecord(index);
  }
}
