// Moves a field to another block. Comments move with it.
import {
  type Block,
  type Field,
  getIndent,
  getLineRange,
  type Range,
  replaceRange,
} from "./outline.js";

const INDENT = "  ";

interface Destination {
  readonly block: Block;
  /** The names of the blocks to enter from `block`. Those that the text lacks are created. */
  readonly path: readonly string[];
}

/** `name` replaces the name of `field`. */
export function moveField(
  text: string,
  field: Field,
  name: string,
  destination: Destination,
): string {
  let { block, path } = destination;
  for (; path.length > 0; path = path.slice(1)) {
    const child = block.fields.findLast((other) => other.name === path[0])?.block;
    if (!child) break;
    block = child;
  }
  const indent = getIndent(text, field.start);
  const line = {
    start: getLineRange(text, field.start).start,
    end: getLineRange(text, field.end).end,
  };
  const hasOwnLines =
    line.start + indent.length === field.start &&
    /^\s*(#.*)?$/.test(text.slice(field.end, line.end));
  const range = { start: field.start, end: hasOwnLines ? line.end : field.end };
  const lines = (name + text.slice(field.start + field.name.length, range.end))
    .split(/\r?\n/)
    .map((each) => (each.startsWith(indent) ? each.slice(indent.length) : each));
  const wrapped = path.reduceRight(
    (inner, blockName) =>
      hasOwnLines || inner.length > 1
        ? [`${blockName} {`, ...inner.map((each) => INDENT + each), "}"]
        : [`${blockName} { ${inner[0]} }`],
    lines,
  );
  if (block.fields.includes(field))
    return replaceRange(text, range, wrapped.join(getLineBreak(text) + indent));

  const removed = hasOwnLines ? includeLineBreak(text, line) : range;
  const [insertion, inserted] = createInsertion(text, block, wrapped);
  return insertion.start >= removed.end
    ? replaceRange(replaceRange(text, insertion, inserted), removed, "")
    : replaceRange(replaceRange(text, removed, ""), insertion, inserted);
}

export function getLineBreak(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function includeLineBreak(text: string, { start, end }: Range): Range {
  return { start, end: text.indexOf("\n", end) + 1 || text.length };
}

/** Returns the edit that adds `lines` at the end of `block`. */
function createInsertion(text: string, block: Block, lines: readonly string[]): [Range, string] {
  const lineBreak = getLineBreak(text);
  const lineStart = getLineRange(text, block.end).start;
  const outerIndent = getIndent(text, block.end);
  const indent = block.start === 0 ? "" : outerIndent + INDENT;
  const content = lines.map((line) => indent + line + lineBreak).join("");
  if (lineStart + outerIndent.length === block.end)
    return [{ start: lineStart, end: lineStart }, content];
  const isInline = block.start > 0 && lines.length === 1 && !lines[0].includes("#");
  const start = text.slice(0, block.end).trimEnd().length;
  return [
    { start, end: block.end },
    isInline ? ` ${lines[0]} ` : lineBreak + content + outerIndent,
  ];
}
