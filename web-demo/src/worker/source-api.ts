import { proxy, type ProxyMarked } from "comlink";
import type { OpenedFile, Schema } from "tensorproto";
import type { createRecordApi } from "./file.ts";
import type { Layout } from "./layout.ts";
import type { ReadOptions, Source } from "./source.ts";

/** The inputs of a view's API. */
export interface SourceContext {
  readonly source: Source;
  /** The source to compare with. */
  readonly other?: Source | undefined;
  readonly options: ReadOptions;
  readonly schema: Schema;
  /** The content of `source` with the edits applied. A log directory or a dataset has none. */
  readonly file?: OpenedFile;
  /** A view gets this instead of importing file.ts, which imports the views. */
  readonly createRecordApi: typeof createRecordApi;
}

export interface SourceSummary {
  readonly layout: Layout;
  readonly size: number | undefined;
  readonly fileCount: number;
  /** Whether the request had a second source. */
  readonly isCompared: boolean;
}

/** The page's remote interface to any source. `FileApi` extends it for what `open` reads. */
export class SourceApi {
  protected readonly context: SourceContext;
  readonly #apis = new Map<string, Promise<unknown>>();

  constructor(context: SourceContext) {
    this.context = context;
  }

  summarize(): Promise<SourceSummary> {
    const { source, other } = this.context;
    return Promise.resolve({
      layout: source.kind === "logDirectory" ? "logDirectory" : "dataset",
      size: source.files.reduce((size, { file }) => size + file.size, 0),
      fileCount: source.files.length,
      isCompared: other !== undefined,
    });
  }

  openComparison() {
    return this.loadApi(
      "comparison",
      async () => new (await import("./diff/api.ts")).ComparisonApi(this.context),
    );
  }

  openDataset() {
    return this.loadApi(
      "dataset",
      async () => new (await import("./dataset/api.ts")).DatasetApi(this.context),
    );
  }

  openLogs() {
    return this.loadApi(
      "logs",
      async () => new (await import("./logs/api.ts")).LogsApi(this.context),
    );
  }

  /** Creates the API of a view once, so that its code is loaded only for the sources that need it. */
  protected loadApi<Api extends object>(
    name: string,
    createApi: () => Promise<Api>,
  ): Promise<Api & ProxyMarked> {
    const api = this.#apis.get(name) ?? createApi().then(proxy);
    this.#apis.set(name, api);
    return api as Promise<Api & ProxyMarked>;
  }
}
