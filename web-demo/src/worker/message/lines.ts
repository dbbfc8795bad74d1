import { MAX_MATCHES } from "./search.ts";

export interface LineMatch {
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

export interface Lines {
  readonly start: number;
  readonly lines: string[];
  readonly count: number;
  /** The requested match, with its column in the truncated line. */
  readonly match?: LineMatch | undefined;
}

/** The text of a larger message could exceed the browser's maximum string length. */
const MAX_PRINTED_BYTES = 100e6;
const MAX_LINE_LENGTH = 1000;
const MATCH_CONTEXT_LENGTH = 30;

/** `size` is the encoded size of the message that `print` prints. */
export async function printLines(size: number, print: () => string | Promise<string>) {
  if (size > MAX_PRINTED_BYTES) throw new Error("A message of over 100 MB is not shown as text.");
  return (await print()).trimEnd().split("\n");
}

/** A long line is truncated at its end, and also at its start if `match` would be cut off. */
export function sliceLines(
  lines: readonly string[],
  start: number,
  end: number,
  match?: LineMatch,
): Lines {
  const isCutOff = match !== undefined && match.column + match.length > MAX_LINE_LENGTH;
  const skippedLength = isCutOff ? Math.max(0, match.column - MATCH_CONTEXT_LENGTH) : 0;
  const truncateLine = (fullLine: string, index: number) => {
    const isShifted = skippedLength > 0 && start + index === match?.line;
    const line = isShifted ? `…${fullLine.slice(skippedLength + 1)}` : fullLine;
    return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line;
  };
  return {
    start,
    lines: lines.slice(start, end).map(truncateLine),
    count: lines.length,
    match: match && { ...match, column: match.column - skippedLength },
  };
}

/** Finds `query` in the entire length of each line, in either case. */
export function searchLines(lines: readonly string[], query: string) {
  const pattern = new RegExp(RegExp.escape(query), "gi");
  const matches: LineMatch[] = [];
  for (const [line, text] of lines.entries()) {
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      if (matches.length === MAX_MATCHES) return { matches, hasMore: true };
      matches.push({ line, column: found.index, length: found[0].length });
    }
  }
  return { matches, hasMore: false };
}
