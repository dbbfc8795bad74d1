import {
  type Bucket,
  escapeText,
  type OpenedFile,
  type TensorEntry,
  type TensorKind,
} from "tensorproto";
import type { BytesPreview } from "../bytes-preview.ts";
import { type OnProgress, createProgressTracker } from "../progress.ts";
import { findMissingCheckpoint } from "../model.ts";
import type { SummaryReader } from "../records/summaries.ts";
import type { RowRange } from "../row-table.ts";
import type { ValueRange } from "./image-range.ts";
import { LoadedTensor, type RasterStyle, type Statistics, type CellRange } from "./loaded.ts";
import type { NanTotals } from "./nan-counts.ts";
import type { RasterImage } from "./rasterize.ts";
import type { Slice } from "./slice.ts";
import {
  countElements,
  type TensorOrder,
  type TensorPage,
  type TensorRow,
  TensorTable,
} from "./table.ts";

export interface TensorMetadata extends Pick<TensorEntry, "name" | "dtype" | "shape" | "storage"> {
  readonly index: number;
  readonly hasVariableName: boolean;
  readonly count: number;
  readonly content: LoadedTensor["content"];
  /** If present, the tensor is a logged histogram, and each of its rows is one of these buckets. */
  readonly buckets: Bucket[] | undefined;
}

export interface TableSummary {
  readonly kinds: TensorKind[];
  readonly hasVariableNames: boolean;
  /** Of the tensors whose dtype can hold a NaN. */
  readonly floatTensorCount: number;
  readonly floatElementCount: number;
}

/** The tensors of a file, addressed by index. Only one tensor's values are in memory at a time. */
export class TensorsApi {
  readonly #file: OpenedFile;
  readonly #summaries: SummaryReader;
  #entries: Promise<TensorEntry[]> | undefined;
  #table: TensorTable | undefined;
  #loaded: { index: number; tensor: LoadedTensor } | undefined;

  constructor(file: OpenedFile, summaries: SummaryReader) {
    this.#summaries = summaries;
    this.#file = file;
  }

  listEntries(): Promise<TensorEntry[]> {
    return (this.#entries ??= listAvailableTensors(this.#file));
  }

  async summarizeTable(): Promise<TableSummary> {
    const { rows } = await this.#getTable();
    const floatRows = rows.filter(canHoldNan);
    return {
      kinds: [...new Set(rows.map(({ kind }) => kind))],
      hasVariableNames: rows.some(({ storedName }) => storedName !== undefined),
      floatTensorCount: floatRows.length,
      floatElementCount: floatRows.reduce((sum, { count }) => sum + count, 0),
    };
  }

  async getRows(order: TensorOrder, range: RowRange): Promise<TensorPage> {
    return (await this.#getTable()).getPage(order, range);
  }

  async countNans(onProgress: OnProgress): Promise<NanTotals> {
    const { countNans } = await import("./nan-counts.ts");
    const [table, entries] = [await this.#getTable(), await this.listEntries()];
    try {
      const tracker = createProgressTracker(onProgress);
      return await countNans(table.rows.filter(canHoldNan), entries, tracker);
    } finally {
      table.clearOrder();
    }
  }

  async loadTensor(index: number, onProgress: OnProgress): Promise<TensorMetadata> {
    const { name, variableName, path, dtype, shape, storage } = (await this.listEntries())[index];
    const { content } = await this.#getLoadedTensor(index, onProgress);
    const buckets = await this.#summaries.findBuckets(this.#file, path);
    return {
      buckets,
      index,
      name: escapeText(name),
      hasVariableName: variableName !== undefined,
      dtype,
      shape,
      storage,
      content,
      count: countElements(shape),
    };
  }

  async getCells(index: number, slice: Slice, window: CellRange): Promise<string[][]> {
    return (await this.#getLoadedTensor(index)).getCells(slice, window);
  }

  async getStrings(index: number, start: number, end: number): Promise<BytesPreview[]> {
    return (await this.#getLoadedTensor(index)).getStrings(start, end);
  }

  async getStatistics(index: number): Promise<Statistics> {
    return (await this.#getLoadedTensor(index)).getStatistics();
  }

  async rasterizeSlice(
    index: number,
    slice: Slice,
    style: RasterStyle,
    range?: ValueRange,
  ): Promise<RasterImage> {
    return (await this.#getLoadedTensor(index)).rasterizeSlice(slice, style, range);
  }

  async #getTable(): Promise<TensorTable> {
    const entries = await this.listEntries();
    return (this.#table ??= new TensorTable(entries));
  }

  async #getLoadedTensor(index: number, onProgress?: OnProgress): Promise<LoadedTensor> {
    if (this.#loaded?.index === index) return this.#loaded.tensor;
    this.#loaded = undefined;
    const entry = (await this.listEntries())[index];
    const values = await entry.read({
      copy: false,
      ...(onProgress && createProgressTracker(onProgress).taskOptions),
    });
    this.#loaded = { index, tensor: new LoadedTensor(values) };
    return this.#loaded.tensor;
  }
}

function canHoldNan({ dtype }: TensorRow): boolean {
  return /float|complex/.test(dtype ?? "");
}

/** Listing all tensors of a model fails if its checkpoint is missing, so only the graph's are listed. */
async function listAvailableTensors(file: OpenedFile): Promise<TensorEntry[]> {
  if (!(await findMissingCheckpoint(file))) return Array.fromAsync(file.tensors());
  const kinds = ["constant", "field"] as const;
  return (await Promise.all(kinds.map((kind) => Array.fromAsync(file.tensors({ kind }))))).flat();
}
