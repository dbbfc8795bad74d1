// Text formatting that all views share.

/** A cell that is wider than this overflows its column instead of widening it. */
const MAX_COLUMN_WIDTH = 90;

/**
 * Escapes terminal control characters, except tabs and line feeds. In a JSON or text format string,
 * the escape is equivalent to the character.
 */
export function escapeControlCharacters(text: string): string {
  // This test is several times faster than the search by Unicode properties.
  if (!/[^\t\n -~]/.test(text)) return text;
  return text.replace(
    /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function escapeLineFeeds(text: string): string {
  return text.replaceAll("\n", "\\n");
}

/** Formats `rows` as a table. `rightAlignedColumns` lists column indexes. */
export function formatColumns(
  rows: readonly (readonly string[])[],
  rightAlignedColumns: number[] = [],
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [i, { length }] of row.entries()) {
      widths[i] = Math.max(widths.at(i) ?? 0, length > MAX_COLUMN_WIDTH ? 0 : length);
    }
  }
  const padCell = (cell: string, i: number) =>
    rightAlignedColumns.includes(i) ? cell.padStart(widths[i]) : cell.padEnd(widths[i]);
  return rows.map((row) => row.map(padCell).join("  ").trimEnd());
}

export function indentLines(lines: readonly string[], prefix = "  "): string[] {
  return lines.map((line) => line && prefix + line);
}

/** Returns a blank line, `title` and the indented `lines`, or nothing if `lines` is empty. */
export function formatSection(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ["", title, ...indentLines(lines)];
}

/** Fills lines of at most `width` with `words`. */
export function wrapWords(words: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const lastIndex = lines.length - 1;
    if (lastIndex >= 0 && lines[lastIndex].length + word.length < width)
      lines[lastIndex] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** Returns the marker for omitted items. It is not a comment, so truncated text does not parse. */
export function formatOmission(count: number, noun: string, advice = "--all shows them"): string[] {
  return count > 0 ? [`... ${formatCount(count, `more ${noun}`)} (${advice})`] : [];
}

export function formatCount(count: number, noun: string): string {
  // Initializing Intl takes longer than showing a small file.
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return `${digits} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatByteSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 4);
  if (power < 1) return formatCount(bytes, "byte");
  return `${(bytes / 1000 ** power).toFixed(1)} ${"kMGT"[power - 1]}B`;
}

/** Returns a list such as "a, b or c". */
export function formatAlternatives(names: readonly string[]): string {
  return [names.slice(0, -1).join(", "), ...names.slice(-1)].filter(Boolean).join(" or ");
}
