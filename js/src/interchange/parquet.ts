// Writes a table as Parquet, one row group at a time.
import type { AnyIterable } from "../base/arguments.js";
import type { SchemaElement } from "hyparquet-writer";
import { addGcPressure } from "../platform/gc-pressure.js";
import { copyBytes } from "../wasm/host.js";
import type { Chunk } from "./chunks.js";

const LEAF_TYPES = {
  bool: { type: "BOOLEAN" },
  int64: { type: "INT64" },
  float32: { type: "FLOAT" },
  float64: { type: "DOUBLE" },
  binary: { type: "BYTE_ARRAY" },
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
} as const;

export interface ParquetField {
  readonly name: string;
  readonly type: keyof typeof LEAF_TYPES;
  /** Whether a row may be `null`. */
  readonly isNullable?: boolean;
  /** The number of lists around the values. */
  readonly listDepth?: number;
}

/** The values of a column of lists, with the levels that Parquet defines for them. */
export interface LeveledValues {
  readonly values: Float32Array | Int32Array | BigInt64Array | Uint8Array[];
  readonly definitionLevels: Uint8Array;
  readonly repetitionLevels: Uint8Array;
}

/** One boolean, bigint, number, string, array of bytes or `null` for each row. */
type RowValues = unknown[] | Float32Array | Float64Array | BigInt64Array;

export type ParquetColumn = RowValues | LeveledValues;

type Library = typeof import("../vendor/parquet-writer.js");
type ColumnTarget = Omit<Parameters<Library["writeColumn"]>[0], "pageData">;
type ColumnChunk = ReturnType<Library["writeColumn"]>["chunk"];
type RowGroup = InstanceType<Library["ParquetWriter"]>["row_groups"][number];

const THRIFT_COLUMN_BYTES = 0x2000;
const PAGE_BYTES = 0x10_0000;
/** Values above this mean size are seldom equal, and hashing them for a dictionary is slow. */
const MAX_DICTIONARY_VALUE_BYTES = 0x400;

/** Each row group yields one column for each of `fields`. About a million values is a good size. */
export async function* writeParquet(
  fields: readonly ParquetField[],
  rowGroups: AnyIterable<Iterable<ParquetColumn>>,
): AsyncGenerator<Chunk> {
  const library = await import("../vendor/parquet-writer.js");
  const writer = new library.ByteWriter();
  const root = { name: "schema", num_children: fields.length };
  const paths = fields.map(createSchema);
  const file = new library.ParquetWriter({ writer, schema: [root, ...paths.flat()] });
  function writeChunk(data: ParquetColumn, index: number): ColumnChunk {
    const path = paths[index];
    const column = {
      columnName: path[0].name,
      element: path[path.length - 1],
      schemaPath: [root, ...path],
      codec: file.codec,
      compressors: file.compressors,
      pageSize: PAGE_BYTES,
      stats: true,
      columnIndex: false,
      offsetIndex: false,
    };
    return "definitionLevels" in data
      ? writeLists(library, { writer, column }, data)
      : writeScalars(library, { writer, column }, data);
  }
  function takeChunk(): Chunk {
    const chunk = copyBytes(writer.getBytes());
    writer.index = 0;
    return chunk;
  }
  for await (const columns of rowGroups) {
    let rowCount = 0n;
    const chunks: ColumnChunk[] = [];
    for (const column of columns) {
      if (chunks.length === 0) rowCount = BigInt(countRows(column));
      if (rowCount === 0n) break;
      chunks.push(writeChunk(column, chunks.length));
    }
    if (rowCount === 0n) continue;
    const size = chunks.reduce(
      (sum, chunk) => sum + (chunk.meta_data?.total_uncompressed_size ?? 0n),
      0n,
    );
    file.row_groups.push({ columns: chunks, num_rows: rowCount, total_byte_size: size });
    file.num_rows += rowCount;
    yield takeChunk();
  }
  file.row_groups.map = mapRowGroupsLazily as never;
  await file.finish();
  yield takeChunk();
}

/**
 * The library maps every row group to Thrift objects before it writes the first, which takes 45 MB for
 * 5 GB of records. This converts each one when it is read.
 */
function mapRowGroupsLazily<T>(this: RowGroup[], convert: (rowGroup: RowGroup) => T): T[] {
  const results: T[] = [];
  for (const [index, rowGroup] of this.entries()) {
    const convertRowGroup = (): T => {
      addGcPressure(rowGroup.columns.length * THRIFT_COLUMN_BYTES);
      return convert(rowGroup);
    };
    Object.defineProperty(results, index, { get: convertRowGroup, enumerable: true });
  }
  return results;
}

function createSchema({ name, type, isNullable, listDepth = 0 }: ParquetField): SchemaElement[] {
  const element = { name, repetition_type: isNullable ? "OPTIONAL" : "REQUIRED" } as const;
  if (listDepth === 0) return [{ ...element, ...LEAF_TYPES[type] }];
  return [
    { ...element, converted_type: "LIST", logical_type: { type: "LIST" }, num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...createSchema({ name: "element", type, listDepth: listDepth - 1 }),
  ];
}

function countRows(column: ParquetColumn): number {
  if (!("repetitionLevels" in column)) return column.length;
  let count = 0;
  for (const level of column.repetitionLevels) if (level === 0) count++;
  return count;
}

function writeScalars(
  library: Library,
  { writer, column }: ColumnTarget,
  values: RowValues,
): ColumnChunk {
  const { type, repetition_type } = column.element;
  // The library's dictionary takes -0 for 0.
  if (type === "FLOAT" || type === "DOUBLE") column.encoding = "PLAIN";
  if (type === "BYTE_ARRAY") {
    const strings = values as (Uint8Array | string | null)[];
    const size = strings.reduce((sum, value) => sum + (value?.length ?? 0), 0);
    if (size > values.length * MAX_DICTIONARY_VALUE_BYTES) column.encoding = "PLAIN";
    // A minimum and a maximum that are views would retain the buffer of every row group.
    column.stats = false;
  }
  const isNullable = repetition_type === "OPTIONAL";
  const definitionLevels = new Array<number>(isNullable ? values.length : 0).fill(1);
  if (Array.isArray(values)) {
    for (let i = 0; i < definitionLevels.length; i++)
      if (values[i] === null) definitionLevels[i] = 0;
  }
  const pageData = {
    values,
    definitionLevels,
    repetitionLevels: [],
    maxDefinitionLevel: Number(isNullable),
  };
  return library.writeColumn({ writer, column, pageData }).chunk;
}

/** Writes one page. */
function writeLists(
  library: Library,
  { writer, column }: ColumnTarget,
  lists: LeveledValues,
): ColumnChunk {
  const { schemaPath, element, codec } = column;
  const path = schemaPath.slice(1);
  const maxDefinitionLevel = path.filter((node) => node.repetition_type !== "REQUIRED").length;
  // Only this encoding takes numbers for 64-bit integers, and those need no allocation.
  const encoding = lists.values instanceof Int32Array ? "DELTA_BINARY_PACKED" : "PLAIN";
  const pageData = { ...lists, maxDefinitionLevel } as unknown as Parameters<
    Library["writeDataPageV2"]
  >[0]["pageData"];
  const offset = writer.offset;
  const size = library.writeDataPageV2({ writer, column, encoding, pageData });
  return {
    file_offset: BigInt(offset),
    meta_data: {
      type: element.type ?? "BYTE_ARRAY",
      codec,
      encodings: ["RLE", encoding],
      path_in_schema: path.map(({ name }) => name),
      num_values: BigInt(lists.definitionLevels.length),
      total_uncompressed_size: BigInt(size),
      total_compressed_size: BigInt(writer.offset - offset),
      data_page_offset: BigInt(offset),
    },
  };
}
