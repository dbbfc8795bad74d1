// Copies text and results into and out of WebAssembly memory. Call these inside `runCall`.
import { type ErrorCode, PADDING_BYTES } from "../constants.js";
import { type ErrorDetails, TensorProtoError } from "../base/errors.js";
import { checkMessageSize } from "../base/options.js";
import { decodeText } from "../base/utf8.js";
import type { Address, TextAddress } from "./bindings.js";
import { refreshViews, U32, U8, viewHeap } from "./heap.js";
import { setInputBuffer } from "./host.js";
import { core, limits } from "./instance.js";

const encoder = /* @__PURE__ */ new TextEncoder();

export function allocate(size: number): Address {
  const address = core.allocate(size);
  refreshViews();
  return address;
}

export function copyBytesToWasm(bytes: Uint8Array): Address {
  const address = allocate(bytes.length + PADDING_BYTES);
  U8.set(bytes, address);
  U8.fill(0, address + bytes.length, address + bytes.length + PADDING_BYTES);
  return address;
}

/** Copies well-formed text into WebAssembly memory as UTF-8. */
export function copyTextToWasm(
  text: string,
  firstCapacity = text.length,
): [address: Address, size: number] {
  // Most text is ASCII, which needs a third of the worst-case capacity.
  for (let capacity = firstCapacity; ; capacity *= 3) {
    const address = allocate(capacity + PADDING_BYTES);
    const { read, written } = encoder.encodeInto(text, viewHeap(address, capacity));
    if (read < text.length) continue;
    U8.fill(0, address + written, address + written + PADDING_BYTES);
    return [address, written];
  }
}

/** Checks `bytes` against `maxMessageBytes`, and makes them the input that C++ decodes. */
export function setMessageInput(bytes: Uint8Array): void {
  checkMessageSize(bytes.length, limits);
  setInputBuffer(bytes);
}

export function readText(address: Address, size: number): string {
  return decodeText(viewHeap(address, size));
}

export function readTextResult(result: TextAddress): string {
  const word = checkResult(result) >>> 2;
  return readText(U32[word], U32[word + 1]);
}

export function readJsonResult(result: TextAddress): unknown {
  return JSON.parse(readTextResult(result));
}

/** Returns a bound function's result, or throws the error that it recorded. */
export function checkResult<T extends Address | boolean>(result: T): T {
  refreshViews();
  if (result) return result;
  throw takeError();
}

/** Returns the error that the last bound function recorded. */
export function takeError(): TensorProtoError {
  const { code, reason, ...details } = readJsonResult(core.takeError()) as ErrorDetails & {
    code: ErrorCode;
    reason: string;
  };
  return new TensorProtoError(code, reason, details);
}

/** Returns the element of `names` that is nearest to `misspelledName`, if any is near. */
export function findNearestName(
  misspelledName: string,
  names: Iterable<string>,
): string | undefined {
  const candidates = [...names].filter((name) => !name.includes("\n"));
  const lines = [misspelledName.slice(0, 200).replaceAll("\n", " "), ...candidates, ""].join("\n");
  return readTextResult(core.nearestName(...copyTextToWasm(lines.toWellFormed()))) || undefined;
}

/** Returns "; did you mean …?" with the nearest of `names`, or "" if none is near. */
export function formatSuggestion(misspelledName: string, names: Iterable<string>): string {
  const nearest = findNearestName(misspelledName, names);
  return nearest === undefined ? "" : `; did you mean ${nearest}?`;
}
