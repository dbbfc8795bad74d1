// Reads one leaf column of a Parquet row group, a page at a time.
import type { ColumnMetaData, Compressors, SchemaElement, SchemaTree } from "hyparquet";
import type { FeatureType } from "../dataset/examples.js";
import { type ProgressTracker, readRange, type StoredFile } from "../io/stored-file.js";
import {
  type SourceColumn,
  throwColumnTypeError,
  throwNullElementError,
} from "./import-session.js";

export type Parquet = typeof import("../vendor/parquet-reader.js") & {
  readonly compressors: Compressors;
};

export interface ParquetLeaf {
  readonly name: string;
  /** From the root to the leaf. */
  readonly path: SchemaTree[];
}

/** A page header is small unless it has the statistics of long strings. */
const MIN_HEADER_BYTES = 0x400;

/** Lists the leaves below `path`. Those in a struct or a map are named "outer/inner". */
export function listLeaves(path: SchemaTree[], name?: string): ParquetLeaf[] {
  const node = path[path.length - 1];
  if (node.children.length === 0) return name === undefined ? [] : [{ name, path }];
  const isContainer = (tree: SchemaTree | undefined, pattern: RegExp) =>
    pattern.test(tree?.element.converted_type ?? tree?.element.logical_type?.type ?? "");
  const wrapsElement =
    node.children.length === 1 &&
    isContainer(path.at(-2), /^LIST$/) &&
    node.element.repetition_type === "REPEATED";
  const isWrapper = wrapsElement || isContainer(node, /^(LIST|MAP)$/);
  return node.children.flatMap((child) => {
    const childName = name === undefined ? child.element.name : `${name}/${child.element.name}`;
    return listLeaves([...path, child], isWrapper ? name : childName);
  });
}

function getDecimalScale({ converted_type, logical_type, scale }: SchemaElement) {
  if (logical_type?.type === "DECIMAL") return logical_type.scale;
  return converted_type === "DECIMAL" ? (scale ?? 0) : undefined;
}

function getDtype(name: string, element: SchemaElement): FeatureType | undefined {
  const logicalType = element.logical_type?.type;
  const scale = getDecimalScale(element);
  if (element.converted_type === "INTERVAL") throwColumnTypeError(name, "an interval");
  if (logicalType === "NULL") return undefined;
  if (scale !== undefined) return scale === 0 ? "int64" : "float32";
  if (element.type === "FLOAT" || element.type === "DOUBLE" || logicalType === "FLOAT16") {
    return "float32";
  }
  return element.type?.endsWith("BYTE_ARRAY") ? "string" : "int64";
}

/** Without its annotations, the library gives the stored bytes of a string and units of a time. */
function removeAnnotations(element: SchemaElement): SchemaElement {
  const { name, type, type_length, repetition_type, converted_type = "", logical_type } = element;
  const isNeeded =
    !!getDecimalScale(element) ||
    converted_type.startsWith("UINT") ||
    ["INTEGER", "FLOAT16"].includes(logical_type?.type ?? "");
  return isNeeded ? element : { name, type, type_length, repetition_type };
}

function decodeBigEndian(value: unknown): unknown {
  if (!(value instanceof Uint8Array)) return value;
  const unsigned = value.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return BigInt.asIntN(8 * value.length, unsigned);
}

function toSafeNumber(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** The pages of one column can have different encodings, and so different types of array. */
function concatenateRuns(runs: readonly ArrayLike<unknown>[]): ArrayLike<unknown> {
  if (runs.length <= 1) return runs.at(0) ?? [];
  if (!runs.every((run) => run instanceof BigInt64Array)) {
    return ([] as unknown[]).concat(...runs.map((run) => Array.from(run)));
  }
  const values = new BigInt64Array(runs.reduce((sum, run) => sum + run.length, 0));
  runs.reduce((offset, run) => (values.set(run, offset), offset + run.length), 0);
  return values;
}

export class ParquetColumnReader {
  readonly #name: string;
  readonly #dtype: FeatureType | undefined;
  readonly #decoder: Parameters<Parquet["readPage"]>[2];
  readonly #isIntegerDecimal: boolean;
  /** The definition level at which each list has an element. */
  readonly #listLevels: number[] = [];
  #maxLevel = 0;

  #position: number;
  readonly #end: number;
  #dictionary: Parameters<Parquet["readPage"]>[3];
  #values: unknown[] | Float32Array = [];
  #definitionLevels: ArrayLike<number> = [];
  #repetitionLevels: ArrayLike<number> = [];
  #entryCount = 0;
  #entryIndex = 0;
  #valueIndex = 0;

  constructor(
    readonly parquet: Parquet,
    readonly file: StoredFile,
    { name, path }: ParquetLeaf,
    chunk: ColumnMetaData,
    readonly progress: ProgressTracker,
  ) {
    const { element } = path[path.length - 1];
    for (const { element } of path.slice(1)) {
      if (element.repetition_type !== "REQUIRED") this.#maxLevel++;
      if (element.repetition_type === "REPEATED") this.#listLevels.push(this.#maxLevel);
    }
    if (this.#listLevels.length > 2) throwColumnTypeError(name, "a third level of lists");
    this.#name = name;
    this.#dtype = getDtype(name, element);
    this.#isIntegerDecimal = getDecimalScale(element) === 0;
    // Some writers store 0 for no dictionary.
    this.#position = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    this.#end = this.#position + Number(chunk.total_compressed_size);
    // With a parent, the library gives the levels of a top-level column too, instead of nulls.
    const parent = { ...path[0], element: { name: "", repetition_type: "REQUIRED" as const } };
    this.#decoder = {
      ...chunk,
      pathInSchema: chunk.path_in_schema,
      element: removeAnnotations(element),
      schemaPath: [path[0], parent, ...path.slice(1)],
      parsers: { ...parquet.DEFAULT_PARSERS, timestampFromNanoseconds: (units) => units },
      compressors: parquet.compressors,
      utf8: false,
    };
  }

  async readRows(firstRow: number, rowCount: number): Promise<SourceColumn> {
    const rows = new RowAssembler(this.#name, firstRow, rowCount, this.#listLevels, this.#maxLevel);
    const runs = [];
    while (this.#entryIndex < this.#entryCount || (await this.#readPage())) {
      const previousCount = rows.valueCount;
      this.#entryIndex = rows.addEntries(
        this.#definitionLevels,
        this.#repetitionLevels,
        this.#entryIndex,
        this.#entryCount,
      );
      const end = this.#valueIndex + rows.valueCount - previousCount;
      if (end > this.#values.length) throw new Error(`a page of ${this.#name} lacks values`);
      if (end > this.#valueIndex) runs.push(this.#values.slice(this.#valueIndex, end));
      this.#valueIndex = end;
      if (this.#entryIndex < this.#entryCount) break;
    }
    const values = concatenateRuns(runs);
    return {
      name: this.#name,
      dtype: this.#dtype,
      values: this.#isIntegerDecimal ? Array.from(values, decodeBigEndian) : values,
      ...rows.finish(),
    };
  }

  /** Advances to the next data page, and returns false at the end of the column chunk. */
  async #readPage(): Promise<boolean> {
    const { parquet } = this;
    while (this.#position < this.#end) {
      const header = await this.#readHeader();
      const view = await this.#readView(header.compressed_page_size);
      this.#position += view.byteLength;
      this.progress.add(view.byteLength);
      const page = parquet.readPage(
        { view, offset: 0 },
        header,
        this.#decoder,
        this.#dictionary,
        0,
      );
      if (header.type === "DICTIONARY_PAGE") {
        const entries = parquet.convert(page.data ?? [], this.#decoder);
        // Each use of an entry of a BigInt64Array would allocate a bigint.
        this.#dictionary =
          entries instanceof BigInt64Array ? Array.from(entries, toSafeNumber) : entries;
        continue;
      }
      this.#values = (page.data ?? []) as unknown[];
      this.#definitionLevels = page.definitionLevels ?? [];
      this.#repetitionLevels = page.repetitionLevels ?? [];
      this.#entryCount = this.#definitionLevels.length || this.#values.length;
      this.#entryIndex = this.#valueIndex = 0;
      return true;
    }
    return false;
  }

  async #readHeader() {
    const remainingSize = this.#end - this.#position;
    for (let size = MIN_HEADER_BYTES; ; size *= 16) {
      const reader = { view: await this.#readView(Math.min(size, remainingSize)), offset: 0 };
      try {
        const header = this.parquet.parquetHeader(reader);
        if (reader.offset >= size && size < remainingSize) continue;
        this.#position += reader.offset;
        return header;
      } catch (error) {
        if (!(error instanceof RangeError) || size >= remainingSize) throw error;
      }
    }
  }

  async #readView(size: number): Promise<DataView> {
    if (!(size >= 0 && this.#position + size <= Math.min(this.#end, this.file.size))) {
      throw new Error(`a page of ${this.#name} has size ${size}, which exceeds its column chunk`);
    }
    const bytes = await readRange(this.file, this.#position, size);
    return new DataView(bytes.buffer, bytes.byteOffset, size);
  }
}

/** Converts definition and repetition levels to splits. */
class RowAssembler {
  valueCount = 0;
  #row = -1;
  readonly #rowSplits: Uint32Array;
  readonly #missing: Uint8Array;
  readonly #stepSplits: number[] = [];

  constructor(
    readonly name: string,
    readonly firstRow: number,
    readonly rowCount: number,
    readonly listLevels: readonly number[],
    readonly maxLevel: number,
  ) {
    this.#rowSplits = new Uint32Array(rowCount + 1);
    this.#missing = new Uint8Array(rowCount);
  }

  /** Returns `end`, or the index of the first entry after the last row. */
  addEntries(
    definitionLevels: ArrayLike<number>,
    repetitionLevels: ArrayLike<number>,
    start: number,
    end: number,
  ): number {
    const { maxLevel, listLevels } = this;
    const [outerLevel = maxLevel + 1, innerLevel = 0] = listLevels;
    const isList = listLevels.length > 0;
    for (let i = start; i < end; i++) {
      const level = maxLevel > 0 ? definitionLevels[i] : 0;
      const repetition = isList ? repetitionLevels[i] : 0;
      if (repetition === 0) {
        if (this.#row + 1 === this.rowCount) return i;
        this.#rowSplits[++this.#row] = innerLevel ? this.#stepSplits.length : this.valueCount;
        if (level < outerLevel - 1) this.#missing[this.#row] = 1;
      }
      if (innerLevel && repetition < 2 && level >= outerLevel)
        this.#stepSplits.push(this.valueCount);
      if (level === maxLevel) this.valueCount++;
      else if (level >= outerLevel && level !== innerLevel - 1) {
        throwNullElementError(this.firstRow + this.#row, this.name);
      }
    }
    return end;
  }

  finish(): Pick<SourceColumn, "rowSplits" | "stepSplits" | "missing"> {
    if (this.#row + 1 < this.rowCount)
      throw new Error(`${this.name} has fewer rows than its group`);
    const isNested = this.listLevels.length === 2;
    this.#rowSplits[this.rowCount] = isNested ? this.#stepSplits.length : this.valueCount;
    const stepSplits = isNested
      ? Uint32Array.from([...this.#stepSplits, this.valueCount])
      : undefined;
    return { rowSplits: this.#rowSplits, stepSplits, missing: this.#missing };
  }
}
