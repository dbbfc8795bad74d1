// Validates and copies the content of a new document.
import type { IgnoredField, ParseOptions } from "../base/options.js";
import { encodeText } from "../base/utf8.js";
import type { DetectedType } from "../detect/types.js";
import { getTypeModel } from "../message/message-type.js";
import { encodeMergeOption, putSource } from "../syntax/parse-source.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { U32, viewHeap } from "../wasm/heap.js";
import { copyBytes } from "../wasm/host.js";
import { checkResult, readJsonResult } from "../wasm/transfer.js";
import { detectByteOrderMark } from "./byte-order-mark.js";
import type { DocumentInit } from "./document.js";

export function readTextContent<Encoding extends "text" | "json">(
  source: string | Uint8Array,
  encoding: Encoding,
  { type, alternatives = [] }: Partial<DetectedType>,
  options: ParseOptions,
): DocumentInit<Encoding> {
  const ignoresUnknown = options.ignoreUnknown === true;
  const onIgnored = ignoresUnknown ? options.onIgnored : undefined;
  let ignoredFields: IgnoredField[] = [];
  const bytes = runFullCall(options, () => {
    const core = getFullCore();
    const [text, size] = putSource(source);
    const typeAddress = type ? getTypeModel(type).getAddressWithAny() : 0;
    const result = core.checkDocumentText(
      encoding === "json",
      typeAddress,
      text,
      size,
      ignoresUnknown,
      encodeMergeOption(options),
    );
    const word = checkResult(result) >>> 2;
    const content = copyBytes(viewHeap(U32[word], U32[word + 1]));
    if (onIgnored) ignoredFields = readJsonResult(core.takeIgnored()) as IgnoredField[];
    return content;
  });
  for (const field of ignoredFields) onIgnored?.(field);
  const byteOrderMark = detectByteOrderMark(source);
  return { encoding, type, alternatives, bytes, byteOrderMark, options: pickParseOptions(options) };
}

/** The detector has already decoded `source`. */
export function readBinaryContent(
  source: string | Uint8Array,
  { type, alternatives }: DetectedType,
  options: ParseOptions,
): DocumentInit<"binary"> {
  const bytes = typeof source === "string" ? encodeText(source) : copyBytes(source);
  return {
    encoding: "binary",
    type,
    alternatives,
    bytes,
    byteOrderMark: undefined,
    options: pickParseOptions(options),
  };
}

function pickParseOptions(options: ParseOptions): ParseOptions {
  const { maxDepth, maxMessageBytes, ignoreUnknown, mergeDuplicates } = options;
  return { maxDepth, maxMessageBytes, ignoreUnknown, mergeDuplicates };
}
