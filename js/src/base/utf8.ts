import { TensorProtoError, createOutOfMemoryError } from "./errors.js";

/** Node aborts on a larger input, whose string no engine could hold. */
const MAX_DECODED_BYTES = 0x7fff_ffff;

export function throwTextTooLongError(): never {
  const reason = "the text would exceed 512 MiB, which is too long for a string";
  throw new TensorProtoError("OUT_OF_MEMORY", reason);
}

const strictDecoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenientDecoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

/** Decodes UTF-8, with U+FFFD for each invalid sequence. */
export function decodeText(bytes: Uint8Array): string {
  return decodeWith(lenientDecoder, bytes) as string;
}

/** Decodes UTF-8, or returns `undefined` if `bytes` are invalid. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  return decodeWith(strictDecoder, bytes);
}

function decodeWith(decoder: TextDecoder, bytes: Uint8Array): string | undefined {
  let text: string;
  try {
    text = bytes.length > MAX_DECODED_BYTES ? "" : decoder.decode(bytes);
  } catch (cause) {
    if (decoder === strictDecoder && (cause as Error).name === "TypeError") return undefined;
    throw createOutOfMemoryError(cause);
  }
  // An engine may also return an empty string instead of one that is too long.
  if (text === "" && bytes.length > 0) throw createOutOfMemoryError(undefined);
  return text;
}

const encoder = /* @__PURE__ */ new TextEncoder();

export function encodeText(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}
