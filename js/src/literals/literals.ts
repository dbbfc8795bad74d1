import { throwOptionError, requireString } from "../base/arguments.js";
import { type BytesLike, requireBytes } from "../base/bytes.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { takeOutput } from "../wasm/host.js";
import { limits } from "../wasm/instance.js";
import { checkResult, copyBytesToWasm, copyTextToWasm, readTextResult } from "../wasm/transfer.js";
import { putSource } from "../syntax/parse-source.js";
import { type Limits, checkMessageSize } from "../base/options.js";
import { throwTextTooLongError } from "../base/utf8.js";
import { BYTE_LANGUAGES, GUESS_PREFIX_BYTES, MAX_TEXT_BYTES } from "../constants.js";

/** The languages that `parseBytes` reads and `formatBytes` writes. */
export const byteLanguages = /* @__PURE__ */ Object.freeze(BYTE_LANGUAGES);

export type ByteLanguage = (typeof byteLanguages)[number];

/** A `ByteLanguage` in any case, or another spelling of one, such as `"C++"` or `"py"`. */
export type ByteLanguageName = ByteLanguage | (string & {});

const LANGUAGE_ALIASES: Readonly<Record<string, ByteLanguage>> = {
  b64: "base64",
  "c++": "c",
  cpp: "c",
  golang: "go",
  rs: "rust",
  "c#": "csharp",
  cs: "csharp",
  js: "javascript",
  ts: "javascript",
  typescript: "javascript",
  py: "python",
};

/** The languages that do not write bytes as a list. */
const MIN_CHARACTERS_PER_BYTE: Partial<Record<ByteLanguage, number>> = {
  hex: 2,
  base64: 1.33,
  python: 4,
};

/** Returns the member of `byteLanguages` that a name such as `"C++"` denotes, if any. */
export function findByteLanguage(name: string): ByteLanguage | undefined {
  const key = requireString(name, "a language's name").toLowerCase();
  if (Object.hasOwn(LANGUAGE_ALIASES, key)) return LANGUAGE_ALIASES[key];
  return byteLanguages.find((language) => language === key);
}

function getLanguageIndex(name: unknown): number {
  const language = typeof name === "string" ? findByteLanguage(name) : undefined;
  if (language) return byteLanguages.indexOf(language);
  throwOptionError(`the language must be one of ${byteLanguages.join(", ")}`, name);
}

/** Parses a byte literal: hex, base64, or an array or string in source code. */
export function parseBytes(
  text: string | BytesLike,
  language?: ByteLanguageName,
  options?: Limits,
): Uint8Array<ArrayBuffer> {
  const languageIndex = language === undefined ? -1 : getLanguageIndex(language);
  return runFullCall(checkOptions(options), () => {
    checkResult(getFullCore().parseBytes(...putSource(text), languageIndex));
    return takeOutput() as Uint8Array<ArrayBuffer>;
  });
}

/** Writes bytes as source code, or as one line of hex or base64. */
export function formatBytes(
  bytes: BytesLike,
  language: ByteLanguageName,
  options?: Limits,
): string {
  const view = requireBytes(bytes);
  const languageIndex = getLanguageIndex(language);
  return runFullCall(checkOptions(options), () => {
    checkMessageSize(view.length, limits);
    if (
      view.length * (MIN_CHARACTERS_PER_BYTE[byteLanguages[languageIndex]] ?? "0x00, ".length) >
      MAX_TEXT_BYTES
    )
      throwTextTooLongError();
    return readTextResult(
      getFullCore().formatBytes(copyBytesToWasm(view), view.length, languageIndex),
    );
  });
}

/**
 * Returns the language that `parseBytes` uses by default, or `undefined` if `text` is not a literal.
 * A literal with a syntax error still has a language.
 */
export function guessByteLanguage(text: string | BytesLike): ByteLanguage | undefined {
  const source = typeof text === "string" ? text : requireBytes(text, "a string or bytes");
  const guess = (size: number): number =>
    runFullCall(undefined, () => {
      checkMessageSize(size, limits);
      const [address, length] =
        typeof source === "string"
          ? copyTextToWasm(source.slice(0, size).toWellFormed())
          : [copyBytesToWasm(source.subarray(0, size)), size];
      return getFullCore().guessByteLanguage(address, length, size === source.length);
    });
  if (source.length > GUESS_PREFIX_BYTES && guess(GUESS_PREFIX_BYTES) < 0) return undefined;
  return byteLanguages[guess(source.length)];
}
