// Escapes untrusted text for display.
import { type BytesLike, requireBytes } from "./bytes.js";
import { validateOptions } from "./option-types.js";
import { replaceUnprintable } from "./unprintable.js";
import { tryDecodeText } from "./utf8.js";

export interface EscapeOptions {
  /** Text that is longer than this many characters is truncated, and ends with "…". */
  maxLength?: number;
}

const SHORT_ESCAPES: Partial<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export function formatUnicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/**
 * Returns `text` on one line, with no terminal control characters. Backslashes are doubled, so
 * distinct inputs stay distinct. Bytes that are not UTF-8 show as ASCII and `\xff`.
 */
export function escapeText(text: string | BytesLike, options?: EscapeOptions): string {
  // Suggesting the only option keeps WebAssembly out of a bundle that imports just this function.
  validateOptions(options, () => "maxLength");
  const maxLength = options?.maxLength ?? Infinity;
  const source =
    typeof text === "string"
      ? text
      : tryDecodeText(getUtf8Prefix(requireBytes(text, "text"), maxLength));
  const escaped =
    source === undefined
      ? escapeBytes(requireBytes(text).subarray(0, maxLength + 1))
      : escapeString(source.slice(0, maxLength + 1));
  if (escaped.length <= maxLength) return escaped;
  return `${escaped.slice(0, maxLength).replace(/\p{Cs}$/u, "")}…`;
}

/** Returns a prefix of complete characters: more than `length` of them, if `bytes` has that many. */
function getUtf8Prefix(bytes: Uint8Array, length: number): Uint8Array {
  let end = 4 * (length + 1);
  for (let i = 0; i < 3 && end < bytes.length && bytes[end] >> 6 === 0b10; i++) end++;
  return bytes.subarray(0, end);
}

function escapeString(text: string): string {
  return replaceUnprintable(text.replaceAll("\\", "\\\\"), escapeCharacter);
}

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0);
  return (
    SHORT_ESCAPES[character] ??
    (code < 0x80 ? formatByteEscape(code) : formatUnicodeEscape(character))
  );
}

function formatByteEscape(byte: number): string {
  return `\\x${byte.toString(16).padStart(2, "0")}`;
}

let escapedBytes: string[] | undefined;

function escapeBytes(bytes: Uint8Array): string {
  const texts = (escapedBytes ??= Array.from({ length: 256 }, (_, byte) =>
    byte < 0x80 ? escapeString(String.fromCharCode(byte)) : formatByteEscape(byte),
  ));
  return Array.from(bytes, (byte) => texts[byte]).join("");
}
