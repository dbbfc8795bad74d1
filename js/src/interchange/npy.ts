// NumPy's .npy files. src/interchange implements the format.
import { type BytesLike, requireBytes } from "../base/bytes.js";
import { allocateOrThrow, TensorProtoError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/options.js";
import { decodeTensor } from "../tensor/decode.js";
import { getElementCount } from "../tensor/facts.js";
import { getDtypeNumber, viewArrayBytes } from "../tensor/normalize.js";
import { getElementSize } from "../tensor/read-chunks.js";
import type { StringList } from "../tensor/string-list.js";
import type { Tensor, TensorInit } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { allowOutputView, setInputBuffer, takeOutput } from "../wasm/host.js";
import { checkResult, copyBytesToWasm, readJsonResult } from "../wasm/transfer.js";
import type { Chunk } from "./chunks.js";
import { type PreparedTensor, prepareTensor } from "./prepared-tensor.js";

/** Offsets in an in-memory input have 32 bits. */
const MAX_FILE_BYTES = 0xffff_0000;

/** Decodes a .npy file. The result shares no memory with `file`. */
export function fromNpy(file: BytesLike, userLimits?: Limits): Tensor {
  checkOptions(userLimits);
  return decodeNpy(requireBytes(file), userLimits, "copy");
}

/** With `mode` "view", the result may share memory with `bytes`. */
export function decodeNpy(
  bytes: Uint8Array,
  userLimits: Limits | undefined,
  mode: "copy" | "view",
): Tensor {
  if (bytes.length > MAX_FILE_BYTES) {
    const reason = `.npy file size (${bytes.length} bytes) exceeds the limit of ${MAX_FILE_BYTES}`;
    const details = { expected: String(MAX_FILE_BYTES), actual: String(bytes.length) };
    throw new TensorProtoError("LIMIT_EXCEEDED", reason, details);
  }
  // A float16 array doubles in size when it is decoded.
  const limits = extendDefaultLimits(userLimits, 2 * bytes.length);
  const { dtype, shape, tensorContent } = runFullCall(limits, () => {
    setInputBuffer(bytes);
    allowOutputView(true);
    const header = readJsonResult(getFullCore().readNpy()) as { dtype: number; shape: number[] };
    return { ...header, tensorContent: takeOutput() };
  });
  return decodeTensor(
    { dtype, tensorShape: { dim: shape.map((size) => ({ size })) }, tensorContent },
    { ...limits, bits: false, copy: mode === "copy" && tensorContent.buffer === bytes.buffer },
  );
}

/** Encodes a .npy file. A dtype that NumPy lacks is saved as that of its decoded `data`. */
export function toNpy(tensor: TensorInit, limits?: Limits): Uint8Array<ArrayBuffer> {
  checkOptions(limits);
  const { size, segments } = encodeNpy(prepareTensor(tensor, limits), limits);
  return joinSegments(segments, size);
}

export function joinSegments(segments: Iterable<Chunk>, size: number): Chunk {
  const file = allocateOrThrow(() => new Uint8Array(size));
  let offset = 0;
  for (const segment of segments) {
    file.set(segment, offset);
    offset += segment.length;
  }
  return file;
}

/** Returns the size and the segments of a .npy file. A segment may be a view of the tensor. */
export function encodeNpy(
  tensor: PreparedTensor,
  limits: Limits | undefined,
): { size: number; segments: Iterable<Chunk> } {
  if ("encodeValues" in tensor) {
    const keepsBits = tensor.dtype === "float16";
    const header = encodeHeader(tensor, 0, limits);
    const valueBytes = getElementSize(tensor.dtype, keepsBits) * getElementCount(tensor.shape);
    const segments = prependSegment(header, tensor.encodeValues(keepsBits));
    return { size: header.length + valueBytes, segments };
  }
  if (tensor.dtype !== "string") {
    throw new TensorProtoError("INVALID_VALUE", `NumPy cannot hold a ${tensor.dtype} tensor`);
  }
  const itemSize = getStringItemSize(tensor.data);
  const paddingLimits = extendDefaultLimits(limits, tensor.data.bytes.length);
  const header = encodeHeader(tensor, itemSize, paddingLimits);
  const values = padStrings(tensor.data, itemSize);
  return { size: header.length + values.length, segments: [header, values] };
}

function* prependSegment(first: Chunk, rest: Iterable<Chunk>): Generator<Chunk> {
  yield first;
  yield* rest;
}

/** Raises the default size limits by `existingBytes`, so that they restrict only expansion. */
export function extendDefaultLimits(limits: Limits | undefined, existingBytes: number): Limits {
  const { maxMessageBytes, maxTensorBytes } = resolveLimits(undefined);
  return {
    ...limits,
    maxMessageBytes: limits?.maxMessageBytes ?? maxMessageBytes + existingBytes,
    maxTensorBytes: limits?.maxTensorBytes ?? maxTensorBytes + existingBytes,
  };
}

function encodeHeader(
  { dtype, shape }: PreparedTensor,
  stringItemSize: number,
  limits: Limits | undefined,
): Chunk {
  return runFullCall(limits, () => {
    const sizes = copyBytesToWasm(viewArrayBytes(BigInt64Array.from(shape, BigInt)));
    checkResult(
      getFullCore().writeNpyHeader(getDtypeNumber(dtype), sizes, shape.length, stringItemSize),
    );
    return takeOutput() as Chunk;
  });
}

function getStringItemSize({ bytes, offsets }: StringList): number {
  let itemSize = 1;
  for (let i = 0; i + 1 < offsets.length; i++) {
    const size = offsets[i + 1] - offsets[i];
    if (size > 0 && bytes[offsets[i + 1] - 1] === 0) {
      const reason = "the string ends with a zero byte, which NumPy would drop as padding";
      throw new TensorProtoError("INVALID_VALUE", reason, { path: `data[${i}]` });
    }
    itemSize = Math.max(itemSize, size);
  }
  return itemSize;
}

function padStrings(strings: StringList, itemSize: number): Chunk {
  const padded = allocateOrThrow(() => new Uint8Array(strings.length * itemSize));
  let index = 0;
  for (const element of strings) padded.set(element, itemSize * index++);
  return padded;
}
