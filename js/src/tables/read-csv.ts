// Imports CSV in two passes: one for the dtypes, and one for the values.
import { throwOptionError } from "../base/arguments.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import type { TaskOptions } from "../io/types.js";
import { unescapeFormulas } from "./csv-formulas.js";
import {
  BOOLEAN,
  COMMA_NUMBER,
  isMissingNumber,
  listReadings,
  parseNumber,
  POINT_NUMBER,
  trimNumber,
} from "./csv-numbers.js";
import { type CsvRow, readCsvRows } from "./csv-rows.js";
import { type CsvColumnType, CsvSurvey } from "./csv-survey.js";
import { encodeTable } from "./encode-table.js";
import {
  addCellLocation,
  type ImportedRecords,
  type ImportSession,
  type SourceColumn,
} from "./import-session.js";
import { readText } from "./read-text.js";
import type { TableFile } from "./table-files.js";

interface CsvBatch {
  readonly delimiter: string;
  readonly header: CsvRow;
  /** The selected columns. */
  readonly columns: readonly { readonly name: string; readonly index: number }[];
  readonly rows: readonly CsvRow[];
}

/** The name of a first column that has none, such as the index that pandas and R write. */
const INDEX_NAME = "index";

export async function readCsv(session: ImportSession): Promise<ImportedRecords> {
  const { delimiter, decimalSeparator } = session.options;
  if (delimiter !== undefined && !/^[^"\r\n]$/.test(delimiter)) {
    throwOptionError("the delimiter must be one character other than a quote", delimiter);
  }
  if (![undefined, ".", ","].includes(decimalSeparator)) {
    throwOptionError('the decimal separator must be "." or ","', decimalSeparator);
  }

  const survey = new CsvSurvey();
  let recordCount: number | undefined;
  for await (const batch of session.readFiles(0, 2, (file, task) =>
    readBatches(session, file, task),
  )) {
    const { header, columns, rows } = batch;
    survey.delimiter = batch.delimiter;
    for (const [i, cell] of header.cells.entries()) survey.addHeading(cell, !!header.isQuoted?.[i]);
    for (const { name, index } of columns) {
      const column = survey.getColumn(name);
      for (const { cells, isQuoted, number } of rows) {
        survey.addCell(column, cells[index], isQuoted?.[index] ?? false, number);
      }
    }
    recordCount = (recordCount ?? 0) + rows.length;
  }
  if (recordCount === undefined) {
    throw new TensorProtoError("INVALID_TEXT", "expected a table, but the input is empty");
  }

  const inferType = survey.inferTypes(decimalSeparator);
  const { areQuotesSignificant } = survey;
  const frames = encodeTable(session, 2, async function* (file, task) {
    for await (const batch of readBatches(session, file, task)) {
      const rows = areQuotesSignificant ? batch.rows : batch.rows.filter(hasText);
      const columns = batch.columns.map(({ name, index }) => {
        const declared = session.getDeclaredDtype(name);
        if (declared === "string") return readStrings(name, index, rows, areQuotesSignificant);
        const type = inferType(name, declared !== undefined);
        if (type.dtype === "string") return readStrings(name, index, rows, areQuotesSignificant);
        return readNumbers(name, index, rows, type, (declared ?? decimalSeparator) !== undefined);
      });
      yield { rowCount: rows.length, columns, getRowNumber: (row) => rows[row].number };
    }
  });
  return { frames, recordCount: areQuotesSignificant ? recordCount : undefined };
}

const hasText = ({ cells }: CsvRow) => cells.some((cell) => cell !== "");

function hasSpacedDelimiters({ cells, isQuoted }: CsvRow): boolean {
  return (
    cells.length > 1 &&
    cells.every((cell, i) => i === 0 || (!isQuoted?.[i] && cell.startsWith(" ")))
  );
}

function removeLeadingSpaces({ cells, isQuoted }: CsvRow): void {
  for (let i = 1; i < cells.length; i++) if (!isQuoted?.[i]) cells[i] = cells[i].trimStart();
}

async function* readBatches(
  session: ImportSession,
  { content }: TableFile,
  task: TaskOptions,
): AsyncGenerator<CsvBatch> {
  const { encoding, delimiter: userDelimiter } = session.options;
  let header: CsvRow | undefined;
  let names: string[] = [];
  for await (const { delimiter, rows } of readCsvRows(
    readText(content, encoding, task),
    userDelimiter,
  )) {
    if (!header) {
      header = rows.splice(0, rows.findIndex(hasText) + 1).at(-1);
      if (!header) continue;
      names = getColumnNames(header);
    }
    for (const row of rows) checkRow(row, names, header);
    if (hasSpacedDelimiters(header)) rows.forEach(removeLeadingSpaces);
    const columns = names
      .map((name, index) => ({ name, index }))
      .filter(({ name }) => name !== "" && session.selectColumn(name));
    yield { delimiter, header, columns, rows };
  }
}

function getColumnNames({ cells, isQuoted, number }: CsvRow): string[] {
  const names = cells.map((cell, i) => unescapeFormulas(isQuoted?.[i] ? cell : cell.trim()));
  // Without a header, the first record would be lost. Whole numbers can be names, such as 0 or 2024.
  const fraction = names.find((name, i) => !isQuoted?.[i] && /^-?\d+[.,]\d+$/.test(name));
  if (fraction !== undefined) {
    const reason = `row ${number}: expected the names of the columns, but found the number ${fraction}`;
    throw new TensorProtoError("INVALID_TEXT", reason);
  }
  if (names[0] === "" && !names.includes(INDEX_NAME)) names[0] = INDEX_NAME;
  return names;
}

/** Empty cells may follow the last column, or be absent from an empty row. */
function checkRow(row: CsvRow, names: readonly string[], header: CsvRow): void {
  const { cells, number } = row;
  if (cells.length < names.length) {
    if (cells.length <= names.findLastIndex((name) => name !== "") && hasText(row)) {
      const reason = `row ${number}: expected ${names.length} cells, as in the header, but found ${cells.length}`;
      throw new TensorProtoError("INVALID_TEXT", reason);
    }
    while (cells.length < names.length) cells.push("");
  }
  for (let i = 0; i < cells.length; i++) {
    if (names[i] || cells[i].trim() === "") continue;
    const reason = `row ${number}: cell ${i + 1} has the value ${formatValue(cells[i])}, but no name in the header, which is row ${header.number}; the first row must name every column`;
    throw new TensorProtoError("INVALID_TEXT", reason);
  }
}

/** `readCell` returns `undefined` for a missing value. */
function readColumn(rows: readonly CsvRow[], readCell: (row: CsvRow) => unknown) {
  const values = [];
  const rowSplits = new Uint32Array(rows.length + 1);
  const missing = new Uint8Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    const value = readCell(rows[i]);
    if (value === undefined) missing[i] = 1;
    else values.push(value);
    rowSplits[i + 1] = values.length;
  }
  return { values, rowSplits, missing };
}

function readStrings(
  name: string,
  index: number,
  rows: readonly CsvRow[],
  areQuotesSignificant: boolean,
): SourceColumn {
  const readCell = ({ cells, isQuoted }: CsvRow) =>
    cells[index] !== "" || (areQuotesSignificant && isQuoted?.[index])
      ? unescapeFormulas(cells[index])
      : undefined;
  return { name, dtype: "string", ...readColumn(rows, readCell) };
}

/** `isForced` means that an option has chosen the type, so the survey has not validated the cells. */
function readNumbers(
  name: string,
  index: number,
  rows: readonly CsvRow[],
  { dtype, separator }: CsvColumnType,
  isForced: boolean,
): SourceColumn {
  const validReadings = BOOLEAN | (separator === "." ? POINT_NUMBER : COMMA_NUMBER);
  function readCell({ cells, number }: CsvRow): unknown {
    let text = trimNumber(cells[index]);
    if (isMissingNumber(text)) return undefined;
    if (isForced) {
      text = text.replace(/(?<=^[+-]?)0+(?=\d)/, "");
      if (!(listReadings(text) & validReadings)) {
        const reason = `expected a number, but found ${formatValue(cells[index])}`;
        throw addCellLocation(new TensorProtoError("INVALID_VALUE", reason), number, name);
      }
    }
    return parseNumber(text, separator);
  }
  return { name, dtype, ...readColumn(rows, readCell) };
}
