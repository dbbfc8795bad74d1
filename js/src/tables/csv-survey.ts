// Infers the dtype of each CSV column from all of its cells.
import { formatValue, TensorProtoError } from "../base/errors.js";
import type { FeatureType } from "../dataset/examples.js";
import * as readings from "./csv-numbers.js";
import { addCellLocation } from "./import-session.js";
import { NAME_NEEDS_QUOTES } from "./write-csv.js";

export interface CsvColumnType {
  readonly dtype: FeatureType | undefined;
  readonly separator: readings.DecimalSeparator;
}

interface Cell {
  readonly text: string;
  readonly row: number;
}

/** With this many numbers for each text, the text is probably a typo, a unit or a total. */
const MIN_NUMBERS_PER_STRAY_TEXT = 9;
const MAX_STRAY_TEXT_COUNT = 100;
/** Matches a spreadsheet's errors, and an accountant's negative numbers. */
const SPREADSHEET_NUMBER = /^(?:#[A-Z/0]+[!?]|\([\d.,]+\)|[\d.,]+-)$/;

interface ColumnEvidence {
  /** The readings that all values have in common. */
  readings: number;
  hasValue: boolean;
  hasMissingName: boolean;
  hasUnquotedValue: boolean;
  /** Whether a cell has quotes that its delimiter does not explain. */
  hasNeedlessQuotes: boolean;
  /** The numbers of unquoted numbers, and of cells that are not numbers. */
  numberCount: number;
  textCount: number;
  firstText?: Cell;
  /** Whether a cell has digits with a leading zero, as a column of codes does. */
  hasLeadingZero: boolean;
  /** The first cell that each decimal separator gives another value, such as 1,234. */
  ambiguousCell?: Cell;
}

export class CsvSurvey {
  readonly #columns = new Map<string, ColumnEvidence>();
  #hasUnquotedCell = false;
  #hasUnquotedText = false;
  #hasQuotedHeading = false;
  delimiter = ",";

  /** Quotes mark a cell as text, unless the writer has quoted every cell. */
  get areQuotesSignificant(): boolean {
    return this.#hasUnquotedCell || !this.#hasQuotedHeading;
  }

  addHeading(name: string, isQuoted: boolean): void {
    if (!isQuoted) this.#hasUnquotedCell ||= name !== "";
    else this.#hasQuotedHeading ||= !NAME_NEEDS_QUOTES.test(name);
  }

  getColumn(name: string): ColumnEvidence {
    const column = this.#columns.get(name) ?? {
      readings: readings.ANY_READING,
      hasValue: false,
      hasMissingName: false,
      hasUnquotedValue: false,
      hasNeedlessQuotes: false,
      numberCount: 0,
      textCount: 0,
      hasLeadingZero: false,
    };
    this.#columns.set(name, column);
    return column;
  }

  addCell(column: ColumnEvidence, cell: string, isQuoted: boolean, row: number): void {
    if (isQuoted) column.hasNeedlessQuotes ||= !cell.includes(this.delimiter);
    if (cell === "") return;
    if (!isQuoted) this.#hasUnquotedCell = true;
    // A quoted text, or many of them, settle the type.
    if (column.readings !== 0 || (!isQuoted && column.textCount < MAX_STRAY_TEXT_COUNT)) {
      const text = readings.trimNumber(cell);
      const possible = readings.listReadings(text);
      if (possible === 0 && readings.isMissingNumber(text)) {
        column.hasMissingName = true;
        return;
      }
      if (possible === 0) {
        column.textCount++;
        column.firstText ??= { text, row };
        column.hasLeadingZero ||= /^0\d+$/.test(text);
      } else if (!isQuoted) column.numberCount++;
      column.readings &= possible;
      const isAmbiguous =
        possible === (readings.POINT_NUMBER | readings.COMMA_FLOAT) ||
        possible === (readings.COMMA_NUMBER | readings.POINT_FLOAT);
      if (isAmbiguous) column.ambiguousCell ??= { text, row };
      column.hasValue = true;
    }
    if (isQuoted) return;
    column.hasUnquotedValue = true;
    this.#hasUnquotedText ||= column.readings === 0;
  }

  inferTypes(userSeparator: readings.DecimalSeparator | undefined) {
    const numberColumns = [...this.#columns.values()].filter((column) => !this.#isText(column));
    const separators = new Set(numberColumns.flatMap((column) => getOnlySeparator(column) ?? []));
    const fileSeparator = userSeparator ?? (separators.size === 1 ? [...separators][0] : undefined);
    return (name: string, isDeclaredNumber: boolean): CsvColumnType => {
      const column = this.getColumn(name);
      if (!isDeclaredNumber && this.#isText(column)) {
        checkStrayText(name, column);
        return { dtype: "string", separator: "." };
      }
      const separator =
        userSeparator ??
        getOnlySeparator(column) ??
        fileSeparator ??
        this.#assumeSeparator(name, column);
      const integerReadings =
        readings.BOOLEAN | (separator === "." ? readings.POINT_INTEGER : readings.COMMA_INTEGER);
      const dtype = column.readings & integerReadings ? "int64" : "float32";
      return { dtype: column.hasValue ? dtype : undefined, separator };
    };
  }

  #isText(column: ColumnEvidence): boolean {
    if (column.readings === 0 || (column.hasMissingName && !column.hasValue)) return true;
    if (!this.areQuotesSignificant || column.hasUnquotedValue) return false;
    // A writer that leaves text unquoted has quoted a number only for its comma.
    return column.hasNeedlessQuotes || (column.hasValue && !this.#hasUnquotedText);
  }

  /** A point is the decimal separator of most programs, and a comma where they write semicolons. */
  #assumeSeparator(name: string, { ambiguousCell }: ColumnEvidence): readings.DecimalSeparator {
    if (!ambiguousCell) return ".";
    const hasComma = ambiguousCell.text.includes(",");
    if (hasComma === (this.delimiter === ";")) return hasComma ? "," : ".";
    const reason = `${formatValue(ambiguousCell.text)} has either a decimal or a thousands separator`;
    const error = new TensorProtoError("INVALID_VALUE", reason, { hint: "setDecimalSeparator" });
    throw addCellLocation(error, ambiguousCell.row, name);
  }
}

/** A few cells must not silently turn a column of numbers into strings. */
function checkStrayText(name: string, column: ColumnEvidence): void {
  const { numberCount, textCount, firstText, hasLeadingZero } = column;
  if (!firstText || numberCount === 0 || hasLeadingZero) return;
  const isRare =
    textCount < MAX_STRAY_TEXT_COUNT && numberCount >= MIN_NUMBERS_PER_STRAY_TEXT * textCount;
  if (!isRare && !SPREADSHEET_NUMBER.test(firstText.text)) return;
  const reason = `expected a number, as in other rows, but found ${formatValue(firstText.text)}`;
  const error = new TensorProtoError("INVALID_VALUE", reason, { hint: "declareDtype" });
  throw addCellLocation(error, firstText.row, name);
}

function getOnlySeparator(column: ColumnEvidence): readings.DecimalSeparator | undefined {
  const hasPoint = (column.readings & readings.POINT_NUMBER) !== 0;
  if (hasPoint === ((column.readings & readings.COMMA_NUMBER) !== 0)) return undefined;
  return hasPoint ? "." : ",";
}
