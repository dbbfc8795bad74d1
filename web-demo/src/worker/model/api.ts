import {
  createSampleRequest,
  escapeText,
  type GraphSummary,
  listWeights,
  PredictRequest,
  safeFileNames,
  summarizeModel,
  toRestRequest,
} from "tensorproto";
import { createExport, type Export } from "../exports.ts";
import { type OpenedSource, requireMessage } from "../open-source.ts";
import { createProgressTracker, type OnProgress } from "../progress.ts";

export type RequestFormat = "REST" | "REST rows" | "Text format" | "JSON" | "Binary";

/** Selects a signature by its indices, since the names that the page has are escaped. */
export interface SampleRequest {
  readonly graphIndex: number;
  readonly signatureIndex: number;
  readonly modelName: string;
  readonly batchSize: number | undefined;
}

const REQUEST_EXTENSIONS: Record<RequestFormat, string> = {
  REST: ".json",
  "REST rows": ".json",
  "Text format": ".pbtxt",
  JSON: ".json",
  Binary: ".pb",
};
const MAX_PREVIEW_LENGTH = 3000;

/** The page's remote interface to a model or a checkpoint. */
export class ModelApi {
  readonly #opened: OpenedSource;
  #graphs: readonly GraphSummary[] | undefined;

  constructor(opened: OpenedSource) {
    this.#opened = opened;
  }

  /** Summarizes the graphs of a model, with every string escaped and truncated for display. */
  summarizeGraphs(): GraphSummary[] {
    const escapeStrings = (_: string, value: unknown) =>
      typeof value === "string" ? escapeText(value, { maxLength: 500 }) : value;
    return JSON.parse(JSON.stringify(this.#getGraphs(), escapeStrings)) as GraphSummary[];
  }

  /** The weights get their authors' names if each has one of its own, and otherwise keep their keys. */
  async exportWeights(format: "safetensors" | "npz", onProgress: OnProgress): Promise<Export> {
    const tracker = createProgressTracker(onProgress);
    const weights = await listWeights(this.#opened.file, { signal: tracker.taskOptions.signal });
    if (weights.length === 0) {
      throw new Error("The file has no weights: no variables, and no constants of floats.");
    }
    const names = weights.map(({ name, variableName }) => variableName ?? name);
    const areDistinct = new Set(names).size === weights.length;
    const entries = weights.map((entry, i) => ({
      ...entry,
      name: areDistinct ? names[i] : entry.name,
      read: ((options) => {
        tracker.taskOptions.onProgress({ bytesRead: i, totalBytes: weights.length });
        return entry.read({ ...options, signal: tracker.taskOptions.signal });
      }) as typeof entry.read,
    }));
    return createExport(format, { opened: this.#opened, entries, tensorIndex: undefined, tracker });
  }

  async previewSampleRequest(request: SampleRequest, format: RequestFormat) {
    const file = this.createSampleRequest(request, format);
    const text = await file.slice(0, MAX_PREVIEW_LENGTH).text();
    return { text, size: file.size, isTruncated: file.size > MAX_PREVIEW_LENGTH };
  }

  createSampleRequest(request: SampleRequest, format: RequestFormat): File {
    const { graphIndex, signatureIndex, modelName, batchSize } = request;
    const signature = this.#getGraphs()[graphIndex].signatures[signatureIndex];
    const message = createSampleRequest(signature, { batchSize, modelSpec: { name: modelName } });
    const printers = {
      REST: () => `${toRestRequest(message)}\n`,
      "REST rows": () => `${toRestRequest(message, { form: "row" })}\n`,
      "Text format": () => PredictRequest.toText(message),
      JSON: () => `${PredictRequest.toJson(message, { indent: 2 })}\n`,
      Binary: () => PredictRequest.encode(message),
    };
    const [name] = safeFileNames([`${signature.name}-request`], REQUEST_EXTENSIONS[format]);
    return new File([printers[format]()], name);
  }

  #getGraphs(): readonly GraphSummary[] {
    return (this.#graphs ??= summarizeModel(requireMessage(this.#opened.file).message).graphs);
  }
}
