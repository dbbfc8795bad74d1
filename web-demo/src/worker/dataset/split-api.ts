import type { ProxyMarked } from "comlink";
import {
  type DatasetStatistics,
  Example,
  formatPythonSpec,
  messageType,
  nearestName,
  open,
  openDataset,
  SequenceExample,
  writeRecords,
} from "tensorproto";
import type { ErrorData } from "../errors.ts";
import type { Export } from "../exports.ts";
import type { FileApi } from "../file.ts";
import { addBuiltInTypes } from "../open-source.ts";
import { createProgressTracker, type OnProgress } from "../progress.ts";
import { createCard, type RecordCard } from "../records/cards.ts";
import { RecordCursor } from "../records/cursor.ts";
import { PageReader, type RecordPage } from "../records/pages.ts";
import { type IndexedRecord, sumShardSizes } from "../records/shard.ts";
import { SummaryReader } from "../records/summaries.ts";
import { createFileSource } from "../source.ts";
import type { SourceContext } from "../source-api.ts";
import { loadClassNames } from "./class-names.ts";
import type { DownloadFormat } from "./exports.ts";
import { decodeFeatures, type DecodedRecord, decodeRecord } from "./features.ts";
import { createRecordSelector } from "./filter.ts";
import { listFilterNames, parseFilter } from "./filter-syntax.ts";
import { Gallery, type ImageFeature, type ImageQuery, type Tile } from "./gallery.ts";
import { createOverviewPage, type OverviewPage, type OverviewQuery } from "./overview.ts";
import type { RawImageOptions } from "./raw-images.ts";
import type { Split } from "./split.ts";
import { type ColumnQuery, createTable, type Table, type TableRow } from "./table.ts";

export interface SplitSummary {
  readonly shardCount: number;
  readonly size: number;
  /** Whether the records are Examples or SequenceExamples. */
  readonly hasFeatures: boolean;
  readonly hasType: boolean;
  readonly missingShards: ErrorData | undefined;
}

export interface PageRequest {
  readonly filter: string;
  readonly start: number;
  readonly maxSize: number;
}

export interface GalleryPage extends RecordPage<Tile> {
  readonly features: ImageFeature[];
  readonly feature: ImageFeature | undefined;
}

export interface Overview extends OverviewPage {
  /** Whether the statistics are those of the first records only. */
  readonly isSample: boolean;
  readonly corruptCount: number;
}

/** Records with thousands of features get shorter pages, which decode in less time. */
const MAX_PAGE_FEATURES = 60_000;
/** The statistics of these first records are displayed until those of all records are computed. */
const MAX_SAMPLE_RECORDS = 1000;
const MAX_SAMPLE_BYTES = 4e6;
const MAX_SAMPLE_SHARDS = 20;
const FILE_EXTENSION = /(\.(tfrec(ords?)?|records?))?(\.(gz|zz|snappy))?$/;

/** The page's remote interface to the records of one split. */
export class SplitApi {
  readonly #context: SourceContext;
  readonly #split: Split;
  readonly #name: string;
  readonly #pages: PageReader;
  readonly #summaries = new SummaryReader();
  /** The features of every record that a view has shown. */
  readonly #featureNames = new Set<string>();
  #maxPageSize: number | undefined;
  #search: { filter: string; cursor: RecordCursor } | undefined;
  #gallery: Promise<Gallery> | undefined;
  #sampleStatistics: Promise<DatasetStatistics> | undefined;
  #result: { statistics: DatasetStatistics; corruptCount: number } | undefined;
  #pythonSpec: string | undefined;

  constructor(context: SourceContext, split: Split, name: string) {
    this.#context = context;
    this.#split = split;
    this.#name = name;
    this.#pages = new PageReader(split.shards);
  }

  summarize(): SplitSummary {
    const { shards, hasFeatures, type, missingShards } = this.#split;
    const size = sumShardSizes(shards);
    return { shardCount: shards.length, size, hasFeatures, hasType: !!type, missingShards };
  }

  /** Returns a warning if `filter` names a feature that no record has shown. Throws if it is invalid. */
  checkFilter(filter: string): string | undefined {
    const names = this.#featureNames;
    const unknownName = listFilterNames(parseFilter(filter)).find((name) => !names.has(name));
    if (unknownName === undefined || names.size === 0) return undefined;
    const suggestion = nearestName(unknownName, [...names]);
    const question = suggestion === undefined ? "" : ` Did you mean "${suggestion}"?`;
    return `No record so far has a feature "${unknownName}".${question}`;
  }

  async readTable(
    request: PageRequest,
    columnQuery: ColumnQuery,
    onProgress: OnProgress,
  ): Promise<RecordPage<TableRow> & Table> {
    const page = await this.#readDecodedPage(request, onProgress);
    const filterNames = listFilterNames(parseFilter(request.filter));
    return { ...page, ...createTable(page.rows, this.#featureNames, filterNames, columnQuery) };
  }

  async readCards(request: PageRequest, onProgress: OnProgress): Promise<RecordPage<RecordCard>> {
    const page = await this.#readPage(request, onProgress);
    // An Example has the same card as a SequenceExample, and any record may have feature lists.
    const { type, hasFeatures } = this.#split;
    const cardType = hasFeatures ? messageType(SequenceExample.typeName) : type;
    const cards = page.rows.map((record) => createCard(record, cardType, this.#summaries));
    return { ...page, rows: await Promise.all(cards) };
  }

  async readGallery(
    request: PageRequest,
    query: ImageQuery,
    onProgress: OnProgress,
  ): Promise<GalleryPage> {
    const page = await this.#readDecodedPage(request, onProgress);
    const gallery = await this.#loadGallery();
    const features = gallery.listFeatures(page.rows);
    const feature = features.find(({ name }) => name === query.feature) ?? features.at(0);
    const tiles = page.rows.map((record) => gallery.createTile(record, feature?.name ?? "", query));
    return { ...page, rows: await Promise.all(tiles), features, feature };
  }

  /** Returns one of the images that a record's feature holds. */
  async readTile(
    index: number,
    name: string,
    query: RawImageOptions,
    imageIndex: number,
  ): Promise<Tile> {
    const features = decodeFeatures(await this.#pages.readRecord(index));
    return (await this.#loadGallery()).createTile({ index, features }, name, query, imageIndex);
  }

  async openRecord(index: number): Promise<FileApi & ProxyMarked> {
    const bytes = await this.#pages.readRecord(index);
    const source = createFileSource(new File([bytes], `record-${index}`));
    const schema = addBuiltInTypes(this.#context.schema);
    const type = this.#selectTypeName(bytes);
    const options = { ...this.#context.options, type };
    const file = await open(source.files[0].file, {
      type,
      schema,
      ignoreUnknown: options.ignoreUnknown,
    });
    const opened = { file, source, schema, options, skippedFields: [] };
    return this.#context.createRecordApi(opened, this.#summaries);
  }

  async computeStatistics(onProgress: OnProgress): Promise<void> {
    if (this.#result) return;
    let corruptCount = 0;
    const statistics = await this.#split.dataset.computeStatistics({
      ...createProgressTracker(onProgress).taskOptions,
      skipDamaged: true,
      onDamage: () => corruptCount++,
    });
    this.#result = { statistics, corruptCount };
  }

  /** Describes the first records, until `computeStatistics` has finished. */
  async getOverview(query: OverviewQuery): Promise<Overview> {
    const { statistics, corruptCount = 0 } = this.#result ?? {};
    const shown = statistics ?? (await (this.#sampleStatistics ??= this.#computeSample()));
    return { ...createOverviewPage(shown, query), isSample: !statistics, corruptCount };
  }

  /** Only `inferSpec`, which takes a pass of its own, applies the shapes of TensorFlow Datasets. */
  async getPythonSpec(onProgress: OnProgress): Promise<string> {
    const hasShapes = this.#context.source.files.some(({ file }) => file.name === "features.json");
    const options = { ...createProgressTracker(onProgress).taskOptions, skipDamaged: true };
    const features = hasShapes ? undefined : this.#result?.statistics.features;
    this.#pythonSpec ??= formatPythonSpec(
      features ?? (await this.#split.dataset.inferSpec(options)),
    );
    return this.#pythonSpec;
  }

  /** Exports the records that match `filter`, or all if it is blank. */
  async exportTable(
    format: DownloadFormat,
    filter: string,
    onProgress: OnProgress,
  ): Promise<Export> {
    const { exportSplit } = await import("./exports.ts");
    const conditions = parseFilter(filter);
    const selectRecords = conditions.length > 0 ? createRecordSelector(conditions) : undefined;
    const sourceName = this.#context.source.name.replace(/.*\//, "").replace(FILE_EXTENSION, "");
    const stem = [sourceName, this.#name, selectRecords && "matches"].filter(Boolean).join("-");
    const tracker = createProgressTracker(onProgress);
    return exportSplit(this.#split, { format, stem, selectRecords, tracker });
  }

  async #readPage({ filter, start, maxSize }: PageRequest, onProgress: OnProgress) {
    const tracker = createProgressTracker(onProgress);
    if (this.#maxPageSize === undefined) {
      this.#decodeRecords((await this.#pages.readPage(0, 1, tracker)).rows);
      this.#maxPageSize = Math.ceil(MAX_PAGE_FEATURES / this.#featureNames.size);
    }
    const conditions = parseFilter(filter);
    if (conditions.length === 0) this.#search = undefined;
    else if (this.#search?.filter !== filter) {
      const cursor = new RecordCursor(this.#split.shards, createRecordSelector(conditions));
      this.#search = { filter, cursor };
    }
    return this.#pages.readPage(
      start,
      Math.min(maxSize, this.#maxPageSize),
      tracker,
      this.#search?.cursor,
    );
  }

  async #readDecodedPage(
    request: PageRequest,
    onProgress: OnProgress,
  ): Promise<RecordPage<DecodedRecord>> {
    const page = await this.#readPage(request, onProgress);
    return { ...page, rows: this.#decodeRecords(page.rows) };
  }

  #decodeRecords(records: readonly IndexedRecord[]): DecodedRecord[] {
    const decoded = records.map((record) => decodeRecord(record));
    for (const { features } of decoded) {
      for (const name of features.keys()) this.#featureNames.add(name);
    }
    return decoded;
  }

  /** The type is detected from the first records, but any record may have feature lists. */
  #selectTypeName(bytes: Uint8Array): string | undefined {
    const typeName = this.#split.type?.typeName;
    const hasLists = typeName === Example.typeName && SequenceExample.decode(bytes).featureLists;
    return hasLists ? SequenceExample.typeName : typeName;
  }

  #loadGallery(): Promise<Gallery> {
    this.#gallery ??= loadClassNames(this.#context.source.files).then((find) => new Gallery(find));
    return this.#gallery;
  }

  async #computeSample(): Promise<DatasetStatistics> {
    const shards = this.#split.shards.filter(({ size }) => size > 0).slice(0, MAX_SAMPLE_SHARDS);
    async function* readSample() {
      let [count, size] = [0, 0];
      for (const shard of shards) {
        for await (const batch of shard.readRecords({ skipDamaged: true })) {
          for (const record of batch) {
            yield record;
            size += record.length;
            if (++count >= MAX_SAMPLE_RECORDS || size >= MAX_SAMPLE_BYTES) return;
          }
        }
      }
    }
    return (await openDataset(writeRecords(readSample()))).computeStatistics({ skipDamaged: true });
  }
}
