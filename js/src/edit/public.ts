export { formatText } from "./format-text.js";
export { parseDocument, parseTextDocument } from "./parse-document.js";
export type {
  DocumentOptions,
  EditOptions,
  FieldLocation,
  MessageDocument,
  PrintValueOptions,
  StringLocation,
  TextDocument,
  TextSpan,
} from "./types.js";
