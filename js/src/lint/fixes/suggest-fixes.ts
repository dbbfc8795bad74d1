// Turns the advice in the error of a text into edits.
import { throwArgumentError, throwOptionError } from "../../base/arguments.js";
import { TensorProtoError } from "../../base/errors.js";
import type { ParseOptions } from "../../base/options.js";
import { createRequest } from "../../detect/result.js";
import type { DocumentOptions } from "../../edit/types.js";
import { checkOptions } from "../../wasm/check-options.js";
import { getLineBreak, includeLineBreak } from "./move-field.js";
import { findField, getIndent, getLineRange, readOutline, replaceRange } from "./outline.js";
import { listSchemaFixes } from "./schema-fixes.js";
import { SYNTAX_RULES, type SyntaxRule } from "./syntax-rules.js";
import type { ErrorSite, TextFix } from "./types.js";

export interface TextFixOptions extends ParseOptions, Pick<DocumentOptions, "schema"> {
  /** The message type or its name. */
  type: string | { readonly typeName: string };
}

type FindError = (text: string) => ErrorSite | undefined;

/** Each repetition of a rule parses the text again. This bounds the characters that are parsed. */
const MAX_REPEATED_LENGTH = 20_000_000;
/** A rule reads this many characters on each side of the error. */
const MAX_CONTEXT_LENGTH = 4000;

/** Returns the ways to correct the first error of text format, best first. Valid text has none. */
export function suggestTextFixes(text: string, options: TextFixOptions): TextFix[] {
  if (typeof text !== "string") throwArgumentError("a string of text format", text);
  const { type: typeOption, schema, ...parseOptions } = { ...checkOptions(options) };
  const type = createRequest({ type: typeOption as string, schema }).type;
  if (typeof type?.fromText !== "function") {
    throwOptionError("type must be a message type or its name", typeOption);
  }
  const findError: FindError = (candidate) => {
    try {
      type.fromText(candidate, { ...parseOptions, onIgnored: undefined });
      return undefined;
    } catch (error) {
      if (!(error instanceof TensorProtoError) || error.line === undefined) throw error;
      return { text: candidate, offset: getErrorOffset(candidate, error), error, type, schema };
    }
  };
  const site = findError(text);
  if (!site) return [];
  const listFixesByPriority = [
    () => listJsonFixes(site),
    () => SYNTAX_RULES.flatMap((rule) => (rule.isCertain ? applyRule(rule, site, findError) : [])),
    () => listSchemaFixes(site),
    () => SYNTAX_RULES.flatMap((rule) => (rule.isCertain ? [] : applyRule(rule, site, findError))),
    () => listBracketFixes(site),
  ];
  for (const listFixes of listFixesByPriority) {
    const fixes = listFixes();
    if (fixes.length > 0)
      return [...Map.groupBy(fixes, ({ fix }) => fix).values()].map(([first]) => first);
  }
  return [];
}

function getErrorOffset(text: string, { line = 1, column = 1 }: TensorProtoError): number {
  let offset = text.startsWith("\uFEFF") ? 1 : 0;
  for (let index = 1; index < line; index++) offset = text.indexOf("\n", offset) + 1;
  for (let index = 1; index < column; index++)
    offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  return offset;
}

/** Returns the edited text, and the end of the replacement in it. */
function replaceMatch(rule: SyntaxRule, { text, offset, error }: ErrorSite) {
  if (error.code !== "INVALID_TEXT") return undefined;
  const after = rule.at.exec(text.slice(offset, offset + MAX_CONTEXT_LENGTH))?.[0];
  if (after === undefined) return undefined;
  const prefix = text.slice(Math.max(0, offset - MAX_CONTEXT_LENGTH), offset);
  const before = rule.before ? rule.before.exec(prefix)?.[0] : "";
  if (before === undefined) return undefined;
  const range = { start: offset - before.length, end: offset + after.length };
  const replacement = rule.replace(before + after);
  return { text: replaceRange(text, range, replacement), end: range.start + replacement.length };
}

function applyRule(rule: SyntaxRule, site: ErrorSite, findError: FindError): TextFix[] {
  const edit = replaceMatch(rule, site);
  if (!edit) return [];
  let { text } = edit;
  if (!rule.isCertain && !isErrorAfter(findError(text), edit.end)) return [];
  for (let length = 0; rule.repeats && length < MAX_REPEATED_LENGTH; length += text.length + 1) {
    const nextSite = findError(text);
    const next = nextSite && replaceMatch(rule, nextSite);
    if (!next) break;
    ({ text } = next);
  }
  return [{ fix: rule.fix, text }];
}

/** Whether the parser accepted the text up to `end`, and the token there unless it is a field name. */
function isErrorAfter(site: ErrorSite | undefined, end: number): boolean {
  if (!site) return true;
  const { text, offset, error } = site;
  if (offset < end) return false;
  const isAtEnd = text.slice(offset).trim() === "";
  const isNextToken = text.slice(end, offset).trim() === "";
  return !isNextToken || isAtEnd || (error.code === "UNKNOWN_FIELD" && /\s/.test(text[end]));
}

function listJsonFixes({ text, type }: ErrorSite): TextFix[] {
  if (!text.trimStart().startsWith("{")) return [];
  try {
    return [{ fix: "Convert the JSON to text format", text: type.toText(type.fromJson(text)) }];
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    const content = /^\s*\{([^]*)\}\s*$/.exec(text)?.[1];
    return content === undefined
      ? []
      : [{ fix: "Remove the outer braces", text: `${content.trim()}\n` }];
  }
}

function listBracketFixes({ text, offset }: ErrorSite): TextFix[] {
  const { root, unclosedCount } = readOutline(text);
  const isAtCloser = /[}>]/.test(text.charAt(offset));
  const isAtEnd = text.slice(offset).trim() === "";
  const { parents, field } = findField(root, offset);
  // The value or the list of the last field is incomplete, which a bracket does not correct.
  if (field && !field.block && /[:[,]$|^\w+$/.test(text.slice(field.start, field.end))) return [];
  const parent = parents.at(-1);
  const line = getLineRange(text, offset);
  if (!parent?.block) {
    if (!isAtCloser) return [];
    const isAlone = text.slice(line.start, line.end).trim().length === 1;
    const range = isAlone ? includeLineBreak(text, line) : { start: offset, end: offset + 1 };
    return [{ fix: `Delete the ${text[offset]}`, text: replaceRange(text, range, "") }];
  }
  const closer = text[parent.block.start - 1] === "<" ? ">" : "}";
  const fix = `Close ${parent.name} with ${closer}`;
  if (isAtCloser && text[offset] !== closer) {
    const range = { start: offset, end: offset + (unclosedCount > 0 ? 0 : 1) };
    return [{ fix, text: replaceRange(text, range, closer) }];
  }
  if (!isAtEnd) return [];
  const isInline = parent.start >= line.start && !text.slice(line.start).includes("#");
  const separator = isInline ? " " : getLineBreak(text) + getIndent(text, parent.start);
  return [{ fix, text: replaceRange(text, { start: offset, end: offset }, separator + closer) }];
}
