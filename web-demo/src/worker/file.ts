import { proxy, type ProxyMarked } from "comlink";
import { listUnknownFields, type OpenedFile } from "tensorproto";
import { ConfigApi, isEditable } from "./config/api.ts";
import { createExport, type Export, exportEditedText } from "./exports.ts";
import type { Format } from "./formats.ts";
import { selectLayout } from "./layout.ts";
import { MessageApi } from "./message/api.ts";
import { listMissingFiles } from "./model.ts";
import { type OpenedSource, openEdits, openRecord, requireMessage } from "./open-source.ts";
import { createProgressTracker, type OnProgress } from "./progress.ts";
import { RecordsApi } from "./records/api.ts";
import { SummaryReader } from "./records/summaries.ts";
import type { EditedText, Source } from "./source.ts";
import { SourceApi, type SourceSummary } from "./source-api.ts";
import { TensorsApi } from "./tensor/api.ts";
import { type Verification, verifyFile } from "./verify.ts";

export interface FileSummary
  extends
    SourceSummary,
    Pick<
      OpenedFile,
      "kind" | "type" | "alternatives" | "isCertain" | "encoding" | "compression" | "literal"
    > {
  readonly tensorCount: number;
  /** For a SavedModel, the files that its graph requires but the source lacks. */
  readonly missingFiles: readonly string[];
  readonly isEditable: boolean;
}

interface Relations {
  /** The source to compare with. */
  readonly other?: Source | undefined;
  /** For a record, the summary reader of the file that contains it. */
  readonly parentSummaries?: SummaryReader;
}

/** Text format cannot represent unknown fields, so such a message does not open in the editor. */
function hasUnknownFields(file: OpenedFile): boolean {
  const { type, message } = requireMessage(file);
  return listUnknownFields(type, message).length > 0;
}

/** The page's remote interface to an open file. */
export class FileApi extends SourceApi {
  readonly message;
  readonly tensors;
  readonly records;
  readonly config;
  readonly #opened: OpenedSource;
  readonly #relations: Relations;
  readonly #summaries: SummaryReader;

  constructor(opened: OpenedSource, relations: Relations = {}) {
    super({ ...opened, other: relations.other, createRecordApi });
    this.#opened = opened;
    this.#relations = relations;
    this.#summaries = relations.parentSummaries ?? new SummaryReader(opened.file);
    this.message = proxy(new MessageApi(opened));
    this.tensors = proxy(new TensorsApi(opened.file, this.#summaries));
    this.records = proxy(new RecordsApi(opened.file, this.#summaries));
    this.config = proxy(new ConfigApi(opened));
  }

  override async summarize(): Promise<FileSummary> {
    const { file, source, edits } = this.#opened;
    const { kind, type, alternatives, isCertain, literal } = file;
    const storage = edits?.original.storage;
    const { encoding, compression } = storage ?? file;
    const size = source.isDirectory ? file.size : (storage ?? source.files[0]).file.size;
    // An edited message is a single file, so it cannot represent a record or a directory.
    const isStandalone = !this.#relations.parentSummaries && !source.isDirectory;
    const canEdit = edits !== undefined || (isStandalone && isEditable(file));
    let layout = selectLayout(file);
    if (layout === "config" && (!canEdit || hasUnknownFields(file))) layout = "message";
    return {
      ...{ kind, type, alternatives, isCertain, encoding, compression, literal, size, layout },
      fileCount: source.files.length,
      tensorCount: (await this.tensors.listEntries()).length,
      missingFiles: await listMissingFiles(file),
      isEditable: canEdit,
      isCompared: this.#relations.other !== undefined,
    };
  }

  openModel() {
    return this.loadApi(
      "model",
      async () => new (await import("./model/api.ts")).ModelApi(this.#opened),
    );
  }

  openProfile() {
    return this.loadApi(
      "profile",
      async () => new (await import("./model/profile-api.ts")).ProfileApi(this.#opened),
    );
  }

  verify(onProgress: OnProgress): Promise<Verification> {
    return verifyFile(this.#opened.file, createProgressTracker(onProgress));
  }

  async openEdits(edits: EditedText): Promise<FileApi & ProxyMarked> {
    return proxy(new FileApi(await openEdits(this.#opened, edits), this.#relations));
  }

  async openRecord(index: number): Promise<FileApi & ProxyMarked> {
    const record = new File([await this.records.getRecordBytes(index)], `record-${index}`);
    const opened = await openRecord(this.#opened, record);
    return createRecordApi(opened, this.#summaries);
  }

  /** Exports the file, with `edits` applied if there are any. */
  async exportFile(
    format: Format,
    edits: EditedText | undefined,
    onProgress: OnProgress,
  ): Promise<Export> {
    const opened = this.#opened;
    if (!edits || (edits.text === edits.original.text && !opened.edits)) {
      return this.#export(format, undefined, onProgress);
    }
    if (format === "text") return exportEditedText(opened.source, edits);
    return new FileApi(await openEdits(opened, edits)).#export(format, undefined, onProgress);
  }

  exportTensor(format: Format, tensorIndex: number, onProgress: OnProgress): Promise<Export> {
    return this.#export(format, tensorIndex, onProgress);
  }

  async #export(format: Format, tensorIndex: number | undefined, onProgress: OnProgress) {
    const entries = await this.tensors.listEntries();
    const tracker = createProgressTracker(onProgress);
    return createExport(format, { opened: this.#opened, entries, tensorIndex, tracker });
  }
}

export function createRecordApi(
  opened: OpenedSource,
  parentSummaries: SummaryReader,
): FileApi & ProxyMarked {
  return proxy(new FileApi(opened, { parentSummaries }));
}
