import { indentLines, formatOmission } from "./text.js";

const MAX_LINE_LENGTH = 200;
const MAX_RUN_LENGTH = 24;
const RUN_PREVIEW_LENGTH = 5;

/** Truncates text format to `maxLines` short lines. `Infinity` disables all truncation. */
export function truncateMessageText(text: string, maxLines: number): string[] {
  if (maxLines === Infinity) return text.split("\n").slice(0, -1);
  const lines: string[] = [];
  let lineCount = 0;
  const labelPattern = / *\w+: /y;
  const findNextLine = (offset: number) => text.indexOf("\n", offset) + 1 || text.length;
  for (let start = 0, end; start < text.length; start = end) {
    // A long run of one repeated field is shortened, so that later fields are within the limit.
    labelPattern.lastIndex = start;
    const label = labelPattern.test(text) ? text.slice(start, labelPattern.lastIndex) : "";
    let runLength = 1;
    for (end = findNextLine(start); label && text.startsWith(label, end); end = findNextLine(end))
      runLength++;
    const keptCount = runLength > MAX_RUN_LENGTH ? RUN_PREVIEW_LENGTH : runLength;
    if (lineCount < maxLines) {
      const margin = " ".repeat(label.length - label.trimStart().length);
      lines.push(
        ...text.slice(start, end).split("\n", keptCount),
        ...indentLines(formatOmission(runLength - keptCount, "value"), margin),
      );
    }
    lineCount += keptCount + Number(keptCount < runLength);
  }
  return [
    ...lines.slice(0, maxLines).map(truncateLine),
    ...formatOmission(lineCount - maxLines, "line"),
  ];
}

function truncateLine(line: string): string {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH / 2)}…` : line;
}
