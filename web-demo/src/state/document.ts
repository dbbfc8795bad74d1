import type { Remote } from "comlink";
import type { FileApi, FileSummary } from "../worker/file.ts";
import type { SourceApi, SourceSummary } from "../worker/source-api.ts";

/** A source that is open in a worker: a file, a log directory or a dataset. */
export interface SourceDocument {
  readonly summary: SourceSummary;
  readonly remote: Remote<SourceApi>;
}

/** A file that is open in a worker, or one record of that file. */
export interface OpenDocument extends SourceDocument {
  readonly summary: FileSummary;
  readonly remote: Remote<FileApi> & Remote<SourceApi>;
}

export function isFileDocument(document: SourceDocument | undefined): document is OpenDocument {
  return document !== undefined && "kind" in document.summary;
}

export function loadDocument(pendingRemote: Promise<Remote<FileApi>>): Promise<OpenDocument>;
export function loadDocument(pendingRemote: Promise<Remote<SourceApi>>): Promise<SourceDocument>;
export async function loadDocument(
  pendingRemote: Promise<Remote<SourceApi>>,
): Promise<SourceDocument> {
  const remote = await pendingRemote;
  return { remote, summary: await remote.summarize() };
}
