// Chooses the type and the encoding of a document.
import { throwOptionError } from "../base/arguments.js";
import { type BytesLike, requireBytes } from "../base/bytes.js";
import { hasErrorCode } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { encodeText } from "../base/utf8.js";
import { type FileProbe, probeFile } from "../detect/probe.js";
import {
  createRequest,
  type DetectionRequest,
  type DetectionResult,
  getDetectedType,
  runDetector,
} from "../detect/result.js";
import type { MessageEncoding } from "../convert/convert-message.js";
import type { DetectedType, DetectOptions } from "../detect/types.js";
import { getTypeModel } from "../message/message-type.js";
import { putSource } from "../syntax/parse-source.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setMessageInput } from "../wasm/transfer.js";
import { Document } from "./document.js";
import { findFirstFieldName, findLikelyType } from "./likely-type.js";
import { readBinaryContent, readTextContent } from "./read-content.js";
import { TextFormatDocument } from "./text-document.js";
import type { DocumentOptions, MessageDocument, TextDocument } from "./types.js";

type Source = string | Uint8Array;

interface Detection {
  readonly encoding: MessageEncoding;
  readonly match?: DetectedType;
  readonly error?: TensorProtoError | undefined;
}

const OTHER_KINDS: Partial<Record<FileProbe["kind"], string>> = {
  records: "a file of records",
  npy: "a .npy file",
  safetensors: "a safetensors file",
  zip: "a zip archive",
  tar: "a tar archive",
};
const BINARY_FILE_NAME = /\.(pb|binpb|bin|meta)$/i;

/** Parses text format for editing. `toString` returns every byte that no edit has changed. */
export function parseTextDocument(
  text: string | BytesLike,
  options?: DocumentOptions,
): TextDocument {
  const request = resolveOptions(options);
  const source = requireSource(text);
  if (request.type || options?.type === null) return openText(source, request, request);
  return (
    tryOpenLikelyText(source, request) ??
    openDetectedText(source, detectDocument(source, request), request)
  );
}

/** Parses one message in text format, JSON or binary for editing. Edits keep its encoding. */
export function parseDocument(
  content: string | BytesLike,
  options?: DocumentOptions,
): MessageDocument {
  const request = resolveOptions(options);
  const source = requireSource(content);
  // An empty message is the same in text format and in binary.
  const isEmptyText = source.length === 0 && !BINARY_FILE_NAME.test(request.name ?? "");
  if (isEmptyText || options?.type === null) return openText(source, request, request);
  const likelyDocument = tryOpenLikelyText(source, request);
  if (likelyDocument) return likelyDocument;

  if (typeof source !== "string") checkMessageKind(source, request);
  const detection = detectDocument(source, request);
  const { encoding, match, error } = detection;
  const mayBeText = !request.type && source.length > 0 && (!match || encoding === "text");
  if (error && !mayBeText) throw error;
  if (match && encoding === "json")
    return new Document(readTextContent(source, encoding, match, request));
  if (match && encoding === "binary")
    return new Document(readBinaryContent(source, match, request));
  try {
    return request.type
      ? openText(source, request, request)
      : openDetectedText(source, detection, request);
  } catch (textError) {
    // The detector's error says what the input is instead of text format.
    throw error && hasErrorCode(textError, "INVALID_TEXT", "INVALID_UTF8") ? error : textError;
  }
}

function checkMessageKind(bytes: Uint8Array, request: DetectionRequest): void {
  const actual = OTHER_KINDS[probeFile(bytes, request).kind];
  if (actual === undefined) return;
  const expected = "one message";
  throw new TensorProtoError("WRONG_TYPE", `the input is ${actual}, not ${expected}`, {
    expected,
    actual,
  });
}

function requireSource(source: string | BytesLike): Source {
  return typeof source === "string" ? source : requireBytes(source, "a string or bytes");
}

function resolveOptions(userOptions: DocumentOptions | undefined): DetectionRequest {
  // `list.map(parseDocument)` passes an index here, which has no properties.
  const { type, name, schema } = checkOptions(userOptions) ?? {};
  if (type !== undefined && typeof type !== "string" && typeof type !== "object") {
    throwOptionError("type must be a message type, its name or null", type);
  }
  if (schema && typeof schema.messageType !== "function") {
    throwOptionError("schema must be a result of loadSchema", schema);
  }
  return createRequest({
    ...userOptions,
    type: type ?? undefined,
    name: typeof name === "string" ? name : undefined,
  } as DetectOptions);
}

function openText(
  source: Source,
  match: Partial<DetectedType>,
  request: DetectionRequest,
): TextDocument {
  return new TextFormatDocument(readTextContent(source, "text", match, request));
}

/** Returns `undefined` unless `source` is valid text format of the requested or the likely type. */
function tryOpenLikelyText(source: Source, request: DetectionRequest): TextDocument | undefined {
  const firstName = findFirstFieldName(source);
  if (firstName === undefined) return undefined;
  const type = request.type ?? (request.schema ? undefined : findLikelyType(firstName));
  try {
    return type && openText(source, { type }, { ...request, ignoreUnknown: false });
  } catch (error) {
    if (hasErrorCode(error, "INVALID_TEXT", "UNKNOWN_FIELD", "UNKNOWN_TYPE")) return undefined;
    throw error;
  }
}

function openDetectedText(
  source: Source,
  { encoding, match }: Detection,
  request: DetectionRequest,
): TextDocument {
  // Text of another schema may share a few names with a known type.
  const hasType =
    match &&
    encoding === "text" &&
    (match.certain ||
      runFullCall(request, () =>
        getFullCore().mayHaveType(getTypeModel(match.type).getAddress(), ...putSource(source)),
      ));
  return openText(source, hasType ? match : {}, request);
}

function detectDocument(source: Source, request: DetectionRequest): Detection {
  const input = typeof source === "string" ? encodeText(source) : source;
  const result: DetectionResult & { literal?: string } = runFullCall(request, () =>
    runDetector(request, (hints) => {
      setMessageInput(input);
      return getFullCore().detectMessage(hints);
    }),
  );
  const { encoding, literal, error } = result;
  if (literal !== undefined) {
    const reason = `the input is a byte literal (${literal}), which cannot be edited; convert it to binary first`;
    return { encoding, error: new TensorProtoError("UNSUPPORTED_FILE", reason) };
  }
  return result.types.length === 0
    ? { encoding, error }
    : { encoding, error, match: getDetectedType(result, request) };
}
