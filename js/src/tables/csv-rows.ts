// Splits CSV into rows of cells, and tells which cells are quoted.
import type { ParseConfig, ParseResult } from "papaparse";
import { TensorProtoError } from "../base/errors.js";
import { checkRowLength } from "./read-text.js";

type Papa = typeof import("papaparse");

export interface CsvRow {
  /** From 1, as a spreadsheet shows it. */
  readonly number: number;
  readonly cells: string[];
  /** Absent if no cell is quoted. */
  readonly isQuoted: boolean[] | undefined;
}

export interface CsvChunk {
  readonly delimiter: string;
  /** Without the rows whose cells are all empty. */
  readonly rows: CsvRow[];
}

interface Dialect {
  readonly delimiter: string;
  readonly newline: "\n" | "\r";
}

/** In order of preference. With one column, the first keeps decimal commas intact. */
const DELIMITERS = ["\t", ";", ",", "|"];
const MIN_SAMPLE_CHARACTERS = 0x1_0000;
const SAMPLE_ROW_COUNT = 20;

export async function* readCsvRows(
  chunks: AsyncIterable<string>,
  userDelimiter: string | undefined,
): AsyncGenerator<CsvChunk> {
  const { default: papa } = await import("papaparse");
  let dialect: Dialect | undefined;
  let text = "";
  let rowCount = 0;

  function parseText(isEnd: boolean): CsvChunk {
    if (!dialect) {
      // Excel takes the delimiter from this line, and does not show it.
      const statement = /^"?sep=(.)"?[,;\t]*(\r\n?|\n|$)/i.exec(text);
      text = text.slice(statement?.[0].length);
      dialect = detectDialect(papa, text, userDelimiter ?? statement?.[1]);
    }
    const rows: CsvRow[] = [];
    const { delimiter, newline } = dialect;
    let start = 0;
    let quoteIndex = text.indexOf('"');
    function addRow({ data: [cells], errors, meta }: ParseResult<string[]>): void {
      rowCount++;
      if (errors.length > 0) throwQuoteError(rowCount, errors[0].code);
      if (quoteIndex >= 0 && quoteIndex < start) quoteIndex = text.indexOf('"', start);
      const hasQuotes = quoteIndex >= 0 && quoteIndex < meta.cursor;
      const isQuoted = hasQuotes ? findQuotedCells(text, start, cells, delimiter) : undefined;
      start = meta.cursor;
      const last = cells.length - 1;
      if (!isQuoted?.[last] && cells[last].endsWith("\r")) cells[last] = cells[last].slice(0, -1);
      if (cells.some((cell, i) => isQuoted?.[i] === true || cell.trim() !== "")) {
        rows.push({ number: rowCount, cells, isQuoted });
      }
    }
    parseRows(papa, text, { delimiter, newline, step: addRow as ParseConfig["step"] }, isEnd);
    text = text.slice(start);
    return { delimiter, rows };
  }

  // Doubling keeps the time linear for a row that spans many chunks.
  let minLength = MIN_SAMPLE_CHARACTERS;
  for await (const chunk of chunks) {
    text += chunk;
    checkRowLength(text.length, `row ${rowCount + 1}`);
    if (text.length < minLength) continue;
    yield parseText(false);
    minLength = 2 * text.length;
  }
  yield parseText(true);
}

function parseRows(papa: Papa, text: string, config: ParseConfig, isEnd: boolean) {
  return new papa.Parser(config).parse(text, 0, !isEnd) as ParseResult<string[]>;
}

function detectDialect(papa: Papa, text: string, knownDelimiter: string | undefined): Dialect {
  const firstBreak = /\r\n?|\n/.exec(text.replace(/"[^"]*"/g, ""))?.[0];
  const newline = firstBreak === "\r" ? "\r" : "\n";
  if (knownDelimiter !== undefined) return { delimiter: knownDelimiter, newline };
  /** Prefers a delimiter that divides the header, and gives all rows that number of cells. */
  function scoreDelimiter(delimiter: string): number {
    const config = { delimiter, newline, preview: SAMPLE_ROW_COUNT } as const;
    const { data } = parseRows(papa, text, config, true);
    const [width = 0, ...widths] = data
      .filter((cells) => cells.join("").trim() !== "")
      .map((cells) => cells.length);
    // A title above the header must not make a table look like a single column.
    if (width < 2)
      return Number(widths.some((other) => other > 2) || (delimiter !== "," && widths.includes(2)));
    return widths.slice(0, -1).every((other) => other === width) ? 3 : 2;
  }
  const scores = DELIMITERS.map(scoreDelimiter);
  return { delimiter: DELIMITERS[scores.indexOf(Math.max(...scores))], newline };
}

/** `cells` were parsed from `text` at `start`. */
function findQuotedCells(text: string, start: number, cells: string[], delimiter: string) {
  let position = start;
  return cells.map((cell) => {
    const isQuoted = text[position] === '"';
    position += cell.length;
    if (isQuoted) {
      for (let i = cell.indexOf('"'); i >= 0; i = cell.indexOf('"', i + 1)) position++;
      // White space may follow the closing quote.
      position += 2;
      while (position < text.length && text[position] === " ") position++;
    }
    position += delimiter.length;
    return isQuoted;
  });
}

function throwQuoteError(row: number, code: string): never {
  const cause =
    code === "MissingQuotes"
      ? "a quoted cell has no closing quote"
      : 'a quoted cell continues after its closing quote; a quote inside it must be written as ""';
  throw new TensorProtoError("INVALID_TEXT", `row ${row}: ${cause}`);
}
