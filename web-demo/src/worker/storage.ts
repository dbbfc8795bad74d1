// The character encoding, line endings and compression of a file, which saving an edit preserves.
import { diffArrays } from "diff";
import { type Compression, decompress, TensorProtoError } from "tensorproto";

export type Charset = "utf-8" | "utf-16le" | "utf-16be" | "latin1";

export interface Storage {
  readonly file: File;
  readonly encoding: "binary" | "text" | "json";
  readonly compression: Compression;
  readonly charset: Charset;
  readonly hasByteOrderMark: boolean;
  /** The decoded content with its original line endings. It is empty for binary. */
  readonly text: string;
}

const BYTE_ORDER_MARK = "\uFEFF";
const UTF16_CHARSETS: Partial<Record<string, Charset>> = {
  "255,254": "utf-16le",
  "254,255": "utf-16be",
};
/** The characters of bytes 0 to 255. Browsers decode "latin1" as windows-1252, which is lossless. */
const LATIN1_CHARACTERS = new TextDecoder("latin1").decode(new Uint8Array(256).map((_, i) => i));

export async function readStorage(file: File, encoding: Storage["encoding"]): Promise<Storage> {
  const { bytes, compression } = await decompress(await file.bytes());
  const { charset, text } = decodeText(encoding === "binary" ? new Uint8Array() : bytes);
  const hasByteOrderMark = text.startsWith(BYTE_ORDER_MARK);
  const content = hasByteOrderMark ? text.slice(1) : text;
  return { file, encoding, compression, charset, hasByteOrderMark, text: content };
}

function decodeText(bytes: Uint8Array): Pick<Storage, "charset" | "text"> {
  const charset = UTF16_CHARSETS[bytes.subarray(0, 2).join()] ?? "utf-8";
  try {
    const decoder = new TextDecoder(charset, { fatal: true, ignoreBOM: true });
    return { charset, text: decoder.decode(bytes) };
  } catch (error) {
    if (charset !== "utf-8") throw error;
    return { charset: "latin1", text: new TextDecoder("latin1").decode(bytes) };
  }
}

/** Throws, with the line and column, if `charset` cannot represent a character of `text`. */
export function encodeText(text: string, charset: Charset = "utf-8"): Uint8Array<ArrayBuffer> {
  if (charset === "utf-8") return new TextEncoder().encode(text);
  const view = new DataView(new ArrayBuffer(text.length * (charset === "latin1" ? 1 : 2)));
  for (let i = 0; i < text.length; i++) {
    if (charset === "latin1") view.setUint8(i, getLatin1Byte(text, i));
    else view.setUint16(2 * i, text.charCodeAt(i), charset === "utf-16le");
  }
  return new Uint8Array(view.buffer);
}

function getLatin1Byte(text: string, index: number): number {
  const byte = LATIN1_CHARACTERS.indexOf(text[index]);
  if (byte >= 0) return byte;
  const [character] = text.slice(index, index + 2);
  const lines = text.slice(0, index).split("\n");
  throw new TensorProtoError(
    "INVALID_TEXT",
    `the file's character encoding is Latin-1, which cannot represent "${character}"; ` +
      "remove the character, or write it as a \\u escape in a string",
    { line: lines.length, column: lines[lines.length - 1].length + 1 },
  );
}

/** Stores `content` as `storage.file` is stored. A string must have LF line endings. */
export async function writeStorage(
  storage: Storage,
  content: string | Uint8Array<ArrayBuffer>,
): Promise<Blob> {
  const { compression, charset, hasByteOrderMark, text } = storage;
  const prefix = hasByteOrderMark ? BYTE_ORDER_MARK : "";
  const blob = new Blob([
    typeof content === "string"
      ? encodeText(prefix + restoreLineEndings(content, text), charset)
      : content,
  ]);
  if (compression === "none") return blob;
  const compressor = new CompressionStream(compression === "gzip" ? "gzip" : "deflate");
  return new Response(blob.stream().pipeThrough(compressor)).blob();
}

/** An unchanged or modified line keeps its ending. An inserted line gets the most frequent one. */
function restoreLineEndings(edited: string, original: string): string {
  const endings: string[] = original.match(/\r?\n/g) ?? [];
  const crlfCount = endings.filter((ending) => ending === "\r\n").length;
  const defaultEnding = 2 * crlfCount > endings.length ? "\r\n" : "\n";
  if (crlfCount === 0 || crlfCount === endings.length)
    return edited.replaceAll("\n", defaultEnding);

  const editedEndings: (string | undefined)[] = [];
  let replacedEndings: string[] = [];
  let index = 0;
  for (const { added, removed, count } of diffArrays(original.split(/\r?\n/), edited.split("\n"))) {
    const source = added ? replacedEndings : endings.slice(index, (index += count));
    if (!removed) for (let i = 0; i < count; i++) editedEndings.push(source.at(i));
    replacedEndings = removed ? source : [];
  }
  let line = 0;
  return edited.replaceAll("\n", () => editedEndings[line++] ?? defaultEnding);
}
