// The ways to read a CSV cell as a number. A set of them is a bit mask.

export const POINT_INTEGER = 1;
export const POINT_FLOAT = 2;
export const COMMA_INTEGER = 4;
export const COMMA_FLOAT = 8;
export const BOOLEAN = 16;

export const POINT_NUMBER = POINT_INTEGER | POINT_FLOAT;
export const COMMA_NUMBER = COMMA_INTEGER | COMMA_FLOAT;
export const ANY_NUMBER = POINT_NUMBER | COMMA_NUMBER;
export const ANY_READING = ANY_NUMBER | BOOLEAN;

export type DecimalSeparator = "." | ",";

/** With a leading zero, as in a postal code, digits are text. */
const INTEGER = /^[+-]?(?:0|[1-9]\d*)$/;
const NON_FINITE = /^[+-]?(?:nan|inf(?:inity)?)$/i;
/** The first group captures the fraction and the exponent. */
const POINT_SYNTAX =
  /^[+-]?(?=\.?\d)(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'\u2019\u00a0\u202f]\d{3})+)?((?:\.\d*)?(?:e[+-]?\d+)?)$/i;
const COMMA_SYNTAX =
  /^[+-]?(?=,?\d)(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'\u2019\u00a0\u202f]\d{3})+)?((?:,\d+)?(?:e[+-]?\d+)?)$/i;
/** What R, databases and spreadsheets write for a missing number. */
const MISSING_NUMBER = /^(?:|NA|#?N\/A|n\/a|NULL|null|None|\\N)$/;

/** Removes the white space around a cell, and replaces a typographic minus sign. */
export function trimNumber(cell: string): string {
  const text = cell.trim();
  return text.startsWith("\u2212") ? `-${text.slice(1)}` : text;
}

/** Takes a trimmed cell. */
export function isMissingNumber(text: string): boolean {
  return MISSING_NUMBER.test(text);
}

/** Takes a trimmed cell, and returns the ways to read it. */
export function listReadings(text: string): number {
  if (INTEGER.test(text)) return ANY_NUMBER;
  const point = POINT_SYNTAX.exec(text);
  const comma = COMMA_SYNTAX.exec(text);
  if (point ?? comma) {
    const pointReadings = point ? (point[1] ? POINT_FLOAT : POINT_NUMBER) : 0;
    return pointReadings | (comma ? (comma[1] ? COMMA_FLOAT : COMMA_NUMBER) : 0);
  }
  if (NON_FINITE.test(text)) return POINT_FLOAT | COMMA_FLOAT;
  return /^(?:true|false)$/i.test(text) ? BOOLEAN : 0;
}

/**
 * Takes a trimmed cell that is known to have a reading with `separator`. An integer that a double
 * cannot hold is a bigint.
 */
export function parseNumber(text: string, separator: DecimalSeparator): number | bigint {
  let digits = text;
  let number = separator === "." || !text.includes(".") ? Number(text) : NaN;
  if (Number.isNaN(number)) {
    if (/^[tf]/i.test(text)) return Number(/^t/i.test(text));
    if (NON_FINITE.test(text))
      return /nan/i.test(text) ? NaN : text[0] === "-" ? -Infinity : Infinity;
    digits = text.replace(/[^\de+-]/gi, (symbol) => (symbol === separator ? "." : ""));
    number = Number(digits);
  }
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  if (/^[+-]?\d+$/.test(digits)) return BigInt(digits);
  // A finite number beyond the range of a double must still overflow float32.
  return NON_FINITE.test(text)
    ? number
    : Math.sign(number) * Math.min(Math.abs(number), Number.MAX_VALUE);
}
