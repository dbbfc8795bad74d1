import { formatValue, TensorProtoError } from "../base/errors.js";
import type { Content } from "../io/content.js";
import type { TaskOptions } from "../io/types.js";
import { openBytes } from "./table-files.js";

const CHUNK_BYTES = 0x4_0000;
/** Half of the longest string that V8 can hold. */
const MAX_ROW_CHARACTERS = 0x1000_0000;

/** Yields the text of a file in chunks. A byte order mark overrides `encoding`. */
export async function* readText(
  content: Content,
  encoding: string | undefined,
  task: TaskOptions,
): AsyncGenerator<string> {
  const input = await openBytes(content, task);
  try {
    await input.fill(3);
    const mark = String.fromCharCode(...input.bytes.subarray(0, 3));
    const decoder = createDecoder(getMarkedEncoding(mark) ?? encoding ?? "utf-8");
    for (let isFirst = true; await input.fill(1); isFirst = false) {
      const bytes = input.bytes.subarray(0, CHUNK_BYTES);
      input.skip(bytes.length);
      const text = decodeChunk(decoder, bytes);
      if (isFirst && text.slice(0, 4).includes("\0")) throwEncodingError(decoder);
      yield text;
    }
    if (input.failure) throw input.failure;
    yield decodeChunk(decoder, undefined);
  } finally {
    await input.close();
  }
}

/** Throws if the unfinished row or line `subject` has grown beyond the limit. */
export function checkRowLength(length: number, subject: string): void {
  if (length <= MAX_ROW_CHARACTERS) return;
  const reason = `${subject} does not end within the limit of ${MAX_ROW_CHARACTERS} characters`;
  throw new TensorProtoError("LIMIT_EXCEEDED", reason);
}

function getMarkedEncoding(head: string): string | undefined {
  if (head === "\xef\xbb\xbf") return "utf-8";
  if (head.startsWith("\xff\xfe")) return "utf-16le";
  return head.startsWith("\xfe\xff") ? "utf-16be" : undefined;
}

function createDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new TensorProtoError("INVALID_ARGUMENT", `unknown encoding ${formatValue(encoding)}`);
  }
}

function decodeChunk(decoder: TextDecoder, bytes: Uint8Array | undefined): string {
  try {
    return decoder.decode(bytes, { stream: bytes !== undefined });
  } catch {
    throwEncodingError(decoder);
  }
}

function throwEncodingError({ encoding }: TextDecoder): never {
  const reason = `the file is not text in the encoding ${encoding.toUpperCase()}`;
  throw new TensorProtoError("INVALID_UTF8", reason, { hint: "setEncoding" });
}
