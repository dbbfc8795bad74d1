// The caller's input and result stay outside WebAssembly. C++ reaches them through `host`.
import { allocateUninitializedBytes } from "#buffers";
import { allocateOrThrow, TensorProtoError, createOutOfMemoryError } from "../base/errors.js";
import { throwTextTooLongError } from "../base/utf8.js";
import { refreshViews, U8, viewHeap } from "./heap.js";

/** Arrays that C++ reads as one concatenated input. */
export interface InputSegments {
  readonly arrays: Uint8Array[];
  readonly starts: number[];
  size: number;
}

const EMPTY_BYTES = /* @__PURE__ */ new Uint8Array(0);

let input: Uint8Array = EMPTY_BYTES;
/** Reading an array's `buffer` is a call, so it is done once. */
let inputBuffer: ArrayBufferLike | undefined;
let inputOffset = 0;
let inputSegments: InputSegments | undefined;
let output: Uint8Array | undefined;
let outputSize = 0;
let writtenBytes = 0;
let allowsOutputView = false;

export function setInputBuffer(bytes: Uint8Array): void {
  input = bytes;
  inputBuffer = undefined;
  inputSegments = undefined;
}

export function setInputSegments(segments: InputSegments | undefined): void {
  setInputBuffer(EMPTY_BYTES);
  inputSegments = segments;
}

/** Drops the references to the caller's arrays, so that they can be collected. */
export function releaseArrays(): void {
  setInputBuffer(EMPTY_BYTES);
  output = undefined;
  allowsOutputView = false;
}

/** Returns a view of a range of the input, truncated at the end of its first segment. */
export function viewInput(position: number, size: number): Uint8Array {
  if (inputSegments) return viewSegment(inputSegments, position, size);
  if (!inputBuffer) ({ buffer: inputBuffer, byteOffset: inputOffset } = input);
  return new Uint8Array(inputBuffer, inputOffset + position, size);
}

function viewSegment(
  { arrays, starts }: InputSegments,
  position: number,
  size: number,
): Uint8Array {
  let low = 0;
  for (let high = starts.length; high - low > 1;) {
    const middle = (low + high) >>> 1;
    if (starts[middle] <= position) low = middle;
    else high = middle;
  }
  const { buffer, byteOffset, length } = arrays[low];
  const segmentOffset = position - starts[low];
  return new Uint8Array(buffer, byteOffset + segmentOffset, Math.min(size, length - segmentOffset));
}

/** Sets whether the output may be a view of the input, if it equals one range of the input. */
export function allowOutputView(isAllowed: boolean): void {
  allowsOutputView = isAllowed;
}

/** Returns the output of C++. Bytes that it did not write are zero. */
export function takeOutput(): Uint8Array {
  if (output === undefined) return allocateOrThrow(() => new Uint8Array(outputSize));
  return writtenBytes < outputSize ? output.fill(0, writtenBytes) : output;
}

/** Returns a copy in its own buffer. Unlike `slice`, this does not zero the buffer first. */
export function copyBytes(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(bytes);
  } catch (cause) {
    throw createOutOfMemoryError(cause);
  }
}

function appendOutput(bytes: Uint8Array): void {
  if (bytes.length === outputSize) output = copyBytes(bytes);
  else
    (output ??= allocateOrThrow(() => allocateUninitializedBytes(outputSize))).set(
      bytes,
      writtenBytes,
    );
  writtenBytes += bytes.length;
}

export const host = {
  inputSize(): number {
    return inputSegments ? inputSegments.size : input.length;
  },
  readInput(position: number, size: number, to: number): void {
    refreshViews();
    // C++ reads ahead, so unlike a field's own range, this one may span segments.
    for (let copiedBytes = 0; copiedBytes < size;) {
      const chunk =
        size === input.length ? input : viewInput(position + copiedBytes, size - copiedBytes);
      U8.set(chunk, to + copiedBytes);
      copiedBytes += chunk.length;
    }
  },
  beginOutput(size: number): void {
    output = undefined;
    outputSize = size;
    writtenBytes = 0;
  },
  writeOutput(from: number, size: number): void {
    refreshViews();
    appendOutput(viewHeap(from, size));
  },
  copyInput(position: number, size: number): void {
    const bytes = viewInput(position, size);
    if (allowsOutputView && size === outputSize) [output, writtenBytes] = [bytes, size];
    else appendOutput(bytes);
  },
  outOfMemory(): never {
    throw new TensorProtoError(
      "OUT_OF_MEMORY",
      "the call needs more memory than WebAssembly can allocate",
    );
  },
  textTooLong: throwTextTooLongError,
};
