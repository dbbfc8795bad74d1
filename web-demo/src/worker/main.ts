// The worker's entry point. It holds one file and makes every library call; the page requests
// only the data that is visible.
import { expose, proxy, type ProxyMarked } from "comlink";
import { showUnknown } from "tensorproto";
import { readTextSource } from "./config/api.ts";
import { registerErrorTransfer } from "./errors.ts";
import { createRecordApi, FileApi } from "./file.ts";
import { FileTable, type PackedSource } from "./file-table.ts";
import { type Lines, printLines, sliceLines } from "./message/lines.ts";
import { addBuiltInTypes, openRequest, resolveSchema } from "./open-source.ts";
import { createProgressTracker, type OnProgress, type ProgressTracker } from "./progress.ts";
import { getSampleFiles, type SampleName } from "./samples/index.ts";
import { listCounterparts } from "./select-sources.ts";
import { findRootType, selectWithSchema } from "./select-with-schema.ts";
import { SourceApi } from "./source-api.ts";
import type { OpenRequest, ReadOptions, Source, SourceFile } from "./source.ts";
import { deleteExpiredFiles } from "./spool.ts";

interface PackedRequest extends Omit<OpenRequest, "source" | "other"> {
  readonly source: PackedSource;
  readonly other: PackedSource | undefined;
}

const fileTable = new FileTable();
const preloadedSamples = new Set<SampleName>();
let schemalessLines: Promise<string[]> | undefined;

async function createSourceApi(request: OpenRequest, tracker?: ProgressTracker) {
  const { source, other, options = {} } = request;
  if (source.kind === "file") return new FileApi(await openRequest(request, tracker), { other });
  const schema = await resolveSchema(options.schema);
  return new SourceApi({ source, other, options, schema, createRecordApi });
}

const api = {
  getSampleFiles,
  findRootType,

  addFiles(files: readonly SourceFile[]): void {
    fileTable.addFiles(files);
  },

  async selectSources(fileIndexes: readonly number[]) {
    const { sources, ...content } = await selectWithSchema(fileTable.getFiles(fileIndexes));
    return { ...content, sources: sources.map((source) => fileTable.packSource(source)) };
  },

  async listCounterparts(fileIndexes: readonly number[], kind: Source["discoveredKind"]) {
    const sources = await listCounterparts(fileTable.getFiles(fileIndexes), kind);
    return sources.map((source) => fileTable.packSource(source));
  },

  /** Lists the types of `schema` first, top-level types before nested ones, and protobuf's last. */
  async listTypeNames(schema: ReadOptions["schema"]): Promise<string[]> {
    const types = await resolveSchema(schema);
    const getRank = (name: string) =>
      name.startsWith("google.") ? Infinity : name.split(".").length;
    const sortNames = (names: string[]) =>
      names.sort((a, b) => getRank(a) - getRank(b) || a.localeCompare(b));
    const allTypes = addBuiltInTypes(types);
    return [...new Set([types, allTypes].flatMap((each) => sortNames(each.messageTypeNames())))];
  },

  async openSource(
    { source, other, ...request }: PackedRequest,
    onProgress: OnProgress,
  ): Promise<SourceApi & ProxyMarked> {
    const sources = {
      source: fileTable.unpackSource(source),
      other: other && fileTable.unpackSource(other),
    };
    return proxy(
      await createSourceApi({ ...request, ...sources }, createProgressTracker(onProgress)),
    );
  },

  readTextSource,

  async preloadSample(sample: SampleName): Promise<void> {
    if (preloadedSamples.has(sample)) return;
    preloadedSamples.add(sample);
    const { sources } = await selectWithSchema(await getSampleFiles(sample));
    await (await createSourceApi({ source: sources[0] })).summarize();
  },

  /** Prints the source that failed to open, without a schema. */
  async getLinesWithoutSchema(
    { files: [{ file }] }: Source,
    start: number,
    end: number,
  ): Promise<Lines> {
    schemalessLines ??= printLines(file.size, async () => showUnknown(await file.bytes()).text);
    return sliceLines(await schemalessLines, start, end);
  },
};

export type WorkerApi = typeof api;

registerErrorTransfer();
expose(api);
void deleteExpiredFiles();
