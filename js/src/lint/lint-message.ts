// Lints a config that is in memory.
import { throwArgumentError } from "../base/arguments.js";
import type { BytesLike } from "../base/bytes.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import { encodeText } from "../base/utf8.js";
import { parseDocument, parseTextDocument } from "../edit/parse-document.js";
import type { DocumentOptions, TextDocument } from "../edit/types.js";
import { StringIntLabelMap } from "../generated/ecosystem.js";
import { getTypeModel, type MessageInit, type MessageType } from "../message/message-type.js";
import { checkOptions } from "../wasm/check-options.js";
import { RuleRunner } from "./run-rules.js";
import { mayContainWindowsPath } from "./text.js";
import type { FieldEdit, Finding, LintContext, LintOptions } from "./types.js";

export function resolveLintOptions(options: LintOptions | undefined): LintContext {
  const labelMap = checkOptions(options)?.labelMap;
  return { labelMap: labelMap ? StringIntLabelMap.create(labelMap) : undefined };
}

/** Lints a message. Its findings have paths, but no lines. */
export function lintMessage<T extends object>(
  type: MessageType<T>,
  message: MessageInit<T>,
  options?: LintOptions,
): Finding[] {
  const runner = new RuleRunner(resolveLintOptions(options));
  runner.checkMessage(getTypeModel(type), type.create(message));
  return runner.findings;
}

/** Lints a config in text format. It throws if the text does not parse, or has no known type. */
export function lintText(
  text: string | BytesLike,
  options?: LintOptions & DocumentOptions,
): Finding[] {
  const document = parseTextDocument(text, options);
  if (!document.type) {
    const reason = "the text matches no known message type, so it cannot be linted";
    throw new TensorProtoError("UNSUPPORTED_FILE", reason, { hint: "loadSchema" });
  }
  const bytes = document.toBytes();
  const runner = new RuleRunner(
    resolveLintOptions(options),
    mayContainWindowsPath(decodeText(bytes)),
  );
  runner.checkFile({ text: bytes });
  runner.checkMessage(getTypeModel(document.type), document.toMessage());
  return locateFindings(runner.findings, document);
}

/** Adds each finding's line and column, and sorts by them. */
export function locateFindings(findings: readonly Finding[], document: TextDocument): Finding[] {
  const locateFinding = (finding: Finding): Finding => {
    // A field that is missing is reported at the message that should have it.
    for (let path = finding.path ?? ""; path !== ""; path = getParentPath(path)) {
      const location = document.locate(path);
      if (!location) continue;
      const isScalar = path === finding.path && !/^[{<]/.test(location.value.text);
      const { line, column } = isScalar ? location.value : location.name;
      return { ...finding, line, column };
    }
    return finding;
  };
  return findings
    .map(locateFinding)
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
}

function getParentPath(path: string): string {
  const parent = path.replace(/\.?(\w+|\[(\d+|"([^"\\]|\\.)*"|[\w./-]+)\])$/, "");
  return parent === path ? "" : parent;
}

/**
 * Returns a config with the `edits` of one of its findings applied: a string for a string, and
 * otherwise bytes in the same encoding. Text keeps its comments and layout.
 */
export function applyFix(content: string, finding: Finding, options?: DocumentOptions): string;
export function applyFix(
  content: BytesLike,
  finding: Finding,
  options?: DocumentOptions,
): Uint8Array<ArrayBuffer>;
export function applyFix(
  content: string | BytesLike,
  finding: Finding,
  options?: DocumentOptions,
): string | Uint8Array {
  const { rule, edits } = (finding as Partial<Finding> | undefined) ?? {};
  const isEdit = (edit: Partial<FieldEdit> | undefined) => typeof edit?.path === "string";
  if (
    typeof rule !== "string" ||
    (edits && !(Array.isArray(edits) && Array.from(edits).every(isEdit)))
  )
    throwArgumentError("a finding", finding);
  if (!edits) {
    const reason = `this finding of the rule ${formatValue(rule)} has no edits to apply`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const document = parseDocument(content, options);
  for (const edit of edits as readonly FieldEdit[]) {
    if ("value" in edit) document.set(edit.path, edit.value);
    else document.delete(edit.path);
  }
  const bytes = rule === "byte-order-mark" ? toPlainUtf8(document.toBytes()) : document.toBytes();
  return typeof content === "string"
    ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)
    : bytes;
}

function toPlainUtf8(bytes: Uint8Array): Uint8Array {
  if (bytes[0] >= 0xfe) return encodeText(decodeText(bytes));
  return bytes[0] === 0xef ? bytes.slice(3) : bytes;
}

/** Decodes UTF-8, or the UTF-16 that a byte order mark declares, and drops the mark. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}
