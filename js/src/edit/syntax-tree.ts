// The values of text format without a schema: see src/edit/syntax_tree.h.
import { decodeText, tryDecodeText } from "../base/utf8.js";
import {
  SYNTAX_BLOCK,
  SYNTAX_EMPTY_LIST,
  SYNTAX_FLOAT,
  SYNTAX_INTEGER,
  SYNTAX_NODE_WORDS,
  SYNTAX_STRING,
} from "../constants.js";
import { setEntry } from "../marshal/read.js";
import type { Address } from "../wasm/bindings.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore } from "../wasm/full.js";

export interface SyntaxNode {
  readonly name: string;
  readonly kind: number;
  readonly isInList: boolean;
  /** The decoded bytes of a scalar. */
  readonly bytes: Uint8Array;
  /** The words of the value's `SourceSpan`. */
  readonly span: Uint32Array;
  readonly children: SyntaxNode[];
}

/** Returns the top-level values of valid text format. Call it inside `runFullCall`. */
export function readSyntaxTree(text: Address, size: number): SyntaxNode[] {
  const result = getFullCore().readSyntaxTree(text, size);
  const [words, strings] = readColumns(result, [Uint32Array, Uint8Array]);
  const openLists: SyntaxNode[][] = [[]];
  for (let start = 0, offset = 0; start < words.length; start += SYNTAX_NODE_WORDS) {
    const [depth, kind, isInList, nameSize, valueSize] = words.subarray(start);
    openLists[depth].push({
      name: decodeText(strings.subarray(offset, (offset += nameSize))),
      kind,
      isInList: isInList !== 0,
      bytes: strings.subarray(offset, (offset += valueSize)),
      span: words.subarray(start + 5, start + SYNTAX_NODE_WORDS),
      children: (openLists[depth + 1] = []),
    });
  }
  return openLists[0];
}

/** Keys are the names as written. A name that repeats, or that has a list, gives an array. */
export function convertToObject(nodes: readonly SyntaxNode[]): Record<string, unknown> {
  const object: Record<string, unknown> = {};
  for (const [name, group] of Map.groupBy(nodes, (node) => node.name)) {
    const values = group.filter(({ kind }) => kind !== SYNTAX_EMPTY_LIST).map(convertToValue);
    setEntry(object, name, group.length > 1 || group[0].isInList ? values : values[0]);
  }
  return object;
}

function convertToValue({ kind, bytes, children }: SyntaxNode): unknown {
  if (kind === SYNTAX_BLOCK) return convertToObject(children);
  if (kind === SYNTAX_STRING) return tryDecodeText(bytes) ?? bytes.slice();
  const text = decodeText(bytes);
  if (kind === SYNTAX_FLOAT) return Number(text);
  if (kind === SYNTAX_INTEGER)
    return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
  if (/^(?:[Tt]rue|[Ff]alse)$/.test(text)) return /^t/i.test(text);
  if (/^-?inf(?:inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return /^-?nan$/i.test(text) ? NaN : text;
}
