// Writes CSV that keeps its types: every string is quoted, and every float has a point or an exponent.
import { formatName, TensorProtoError } from "../base/errors.js";
import { encodeText, tryDecodeText } from "../base/utf8.js";
import {
  type ColumnBatch,
  type FeatureColumn,
  findRow,
  sliceBatch,
} from "../dataset/feature-columns.js";
import type { Chunk } from "../interchange/chunks.js";
import { printNumbers } from "../interchange/format.js";
import { hasErrorCode } from "../base/error-context.js";
import { StringList } from "../tensor/string-list.js";
import { escapeFormulas } from "./csv-formulas.js";
import type { TableField } from "./fields.js";

export const NAME_NEEDS_QUOTES = /[",;|\t\r\n]|^\s|\s$|^$|^sep=/i;

/** Returns why a cell cannot hold the values of `field`, as far as its type shows. */
export function findCellProblem({ name, listDepth }: TableField): string | undefined {
  if (listDepth > 0) return "it has lists, and a cell holds one value";
  return name === "" ? "a column needs a name" : undefined;
}

export async function* writeCsv(
  fields: readonly TableField[],
  batches: AsyncIterable<ColumnBatch>,
): AsyncGenerator<Chunk> {
  for (const field of fields) {
    const problem = findCellProblem(field);
    if (problem) throwCellError(field.name, problem);
  }
  const formatHeading = ({ name }: TableField) =>
    NAME_NEEDS_QUOTES.test(name) ? quoteText(name) : escapeFormulas(name);
  let text = `${fields.map(formatHeading).join(",")}\n`;
  let firstRecord = 0;
  for await (const batch of batches) {
    for (const { rowCount, columns } of sliceBatch(batch)) {
      const cells = columns.map((column) => formatCells(column, rowCount, firstRecord));
      for (let row = 0; row < rowCount; row++) {
        const line = cells.map((column) => column[row]).join(",");
        // Readers skip a row of empty cells.
        if (line.length < cells.length) throwEmptyRecordError(firstRecord + row);
        text += `${line}\n`;
      }
      yield encodeText(text);
      text = "";
      firstRecord += rowCount;
    }
  }
  if (text !== "") yield encodeText(text);
}

function formatCells(column: FeatureColumn, rowCount: number, firstRecord: number): string[] {
  const { data, rowSplits, missing } = column;
  const values =
    data instanceof StringList
      ? decodeStrings(column, data, firstRecord).map(quoteText)
      : formatNumbers(data);
  if (!rowSplits) return values;
  return Array.from({ length: rowCount }, (_, row) =>
    missing?.[row] ? "" : values[rowSplits[row]],
  );
}

function formatNumbers(data: Float32Array | BigInt64Array): string[] {
  const dtype = data instanceof Float32Array ? "float32" : "int64";
  const cells = printNumbers({ dtype, data }, 0, data.length, 1).split("\n");
  return dtype === "int64" ? cells : cells.map((cell) => (/[.en]/.test(cell) ? cell : `${cell}.0`));
}

function decodeStrings(column: FeatureColumn, data: StringList, firstRecord: number): string[] {
  try {
    return data.toStrings();
  } catch (error) {
    if (!hasErrorCode(error, "INVALID_UTF8")) throw error;
    const index = [...data].findIndex((bytes) => tryDecodeText(bytes) === undefined);
    const record = firstRecord + findRow(column, index);
    throwCellError(column.name, `its value in record ${record} is not UTF-8`, record);
  }
}

function quoteText(text: string): string {
  return `"${escapeFormulas(text).replaceAll('"', '""')}"`;
}

function throwCellError(name: string, cause: string, record?: number): never {
  const reason = `CSV cannot hold the feature ${formatName(name)}: ${cause}; the other formats can`;
  const details = { hint: "selectColumns", ...(record !== undefined && { record }) } as const;
  throw new TensorProtoError("INVALID_VALUE", reason, details);
}

function throwEmptyRecordError(record: number): never {
  const reason = `CSV cannot hold record ${record}, which has none of the features; the other formats can`;
  throw new TensorProtoError("INVALID_VALUE", reason, { record });
}
