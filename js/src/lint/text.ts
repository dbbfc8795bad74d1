// Checks that apply to every type.
/* eslint-disable no-control-regex -- control characters are what these checks look for */
import { formatValue } from "../base/errors.js";
import { encodeText } from "../base/utf8.js";
import type { FileNode, Problem, StringNode } from "./types.js";

const PATH_FIELD_WORDS = "path|dir|directory|file|filename|checkpoint|prefix";
/** The letters whose escapes are the characters 7 to 13. */
const ESCAPE_LETTERS = "abtnvfr";

export function* checkByteOrderMark({ text }: FileNode): Iterable<Problem> {
  const isUtf8Mark = text?.[0] === 0xef && text[1] === 0xbb && text[2] === 0xbf;
  const isUtf16Mark = text !== undefined && text[0] >= 0xfe;
  if (!isUtf8Mark && !isUtf16Mark) return;
  yield {
    line: 1,
    column: 1,
    reason: `the text ${isUtf16Mark ? "is UTF-16, and " : ""}starts with a byte order mark, which Python's parser rejects`,
    fix: "save it as UTF-8 without a byte order mark",
    edits: [],
  };
}

/** A fast test on source text, which is false only if `checkWindowsPath` finds nothing. */
export function mayContainWindowsPath(text: string): boolean {
  const pathField = `(${PATH_FIELD_WORDS})s?"?\\s*:\\s*\\[?\\s*["'][^\\\\\\n]{0,999}\\\\`;
  return new RegExp(`["'][a-z]:[\\\\/]|${pathField}`, "i").test(text);
}

export function* checkWindowsPath(node: StringNode): Iterable<Problem> {
  const { value, path, fieldName, isBytes } = node;
  // A control character that no name follows is more probably intended.
  const escape = /[\x01-\x0d](?=\S)/.exec(value)?.[0];
  if (escape === undefined) return;
  const hasDrive = /^[A-Za-z]:[\\/\x01-\x0d][^ ]/.test(value);
  if (!hasDrive && !new RegExp(`(^|_)(${PATH_FIELD_WORDS})s?$`).test(fieldName)) return;
  const corrected = value.replace(/[\\\x01-\x0d]/g, (character) => `/${formatEscape(character)}`);
  yield {
    path,
    reason: `in this Windows path, \\${formatEscape(escape)} is a control character and not a separator`,
    fix: `write ${formatValue(corrected)}`,
    edits: [{ path, value: isBytes ? encodeText(corrected) : corrected }],
  };
}

/** Returns what follows the backslash in the escape of a control character. */
function formatEscape(character: string): string {
  const code = character.charCodeAt(0);
  if (character === "\\") return "";
  return code < 7 ? String(code) : ESCAPE_LETTERS[code - 7];
}
