import {
  DECODED_TENSOR_DTYPE,
  DECODED_TENSOR_MESSAGES,
  DECODED_TENSOR_RANK,
  DECODED_TENSOR_SHAPE,
} from "../constants.js";
import { throwArgumentError } from "../base/arguments.js";
import { type BytesLike, viewBytes } from "../base/bytes.js";
import { checkOptions } from "../wasm/check-options.js";
import { I32, U32 } from "../wasm/heap.js";
import { allowOutputView, copyBytes, takeOutput } from "../wasm/host.js";
import { core, runCall } from "../wasm/instance.js";
import { checkResult, setMessageInput } from "../wasm/transfer.js";
import { getTypeTag } from "../base/errors.js";
import { readPointer, readMessageList, readResult, type ReadMode } from "../marshal/read.js";
import { writeMessageForReading } from "../marshal/write.js";
import type { TensorProto } from "../generated/messages.js";
import * as models from "../generated/models.js";
import type { MessageInit } from "../message/message-type.js";
import { getBitsArrayType, ARRAY_TYPES, dtypes } from "./dtypes.js";
import { getElementCount } from "./facts.js";
import { StringList } from "./string-list.js";
import type { BitsTensor, DecodeTensorOptions, Tensor } from "./types.js";

type TensorSource = BytesLike | MessageInit<TensorProto>;

/** Reads the dtype, shape and values of a TensorProto, or of its bytes, by TensorFlow's rules. */
export function decodeTensor(
  source: TensorSource,
  options?: DecodeTensorOptions & { bits?: false },
): Tensor;
export function decodeTensor(
  source: TensorSource,
  options: DecodeTensorOptions,
): Tensor | BitsTensor;
export function decodeTensor(source: unknown, options?: DecodeTensorOptions): object {
  checkOptions(options);
  const bytes = viewBytes(source);
  if (!bytes && getTypeTag(source) !== "Object")
    throwArgumentError("a TensorProto or its bytes", source);
  const keepsBits = options?.bits === true;
  const allowsView = options?.copy === false;
  return runCall(options, () => {
    const written = bytes ? undefined : writeMessageForReading(models.TensorProto, source);
    if (bytes) setMessageInput(bytes);
    allowOutputView(allowsView);
    const decoded = checkResult(
      core.decodeTensor(models.TensorProto.getAddress(), written?.address ?? 0, keepsBits),
    );
    return readTensor(decoded, keepsBits, written);
  });
}

function readTensor(address: number, keepsBits: boolean, mode: ReadMode = {}): object {
  const start = address >>> 2;
  const dtype = dtypes[I32[start + DECODED_TENSOR_DTYPE] - 1];
  const shape = new Array<number>(I32[start + DECODED_TENSOR_RANK]);
  for (
    let i = 0, dim = readPointer(start + DECODED_TENSOR_SHAPE);
    i < shape.length;
    i++, dim += 2
  ) {
    shape[i] = U32[dim] + U32[dim + 1] * 0x1_0000_0000;
  }
  const bitsArray = keepsBits && getBitsArrayType(dtype);
  if (bitsArray) return { dtype, shape, bits: takeOutputArray(bitsArray) };
  const array = ARRAY_TYPES[dtype];
  if (array) return { dtype, shape, data: takeOutputArray(array) };
  if (dtype === "string") return { dtype, shape, data: takeOutputStrings(shape) };
  const type = dtype === "resource" ? models.ResourceHandleProto : models.VariantTensorDataProto;
  return {
    dtype,
    shape,
    data: readResult(
      (slot) => readMessageList(slot + DECODED_TENSOR_MESSAGES, type.read),
      address,
      mode,
    ),
  };
}

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): ArrayBufferView;
}

function takeOutputArray(type: ArrayType): ArrayBufferView {
  let bytes = takeOutput();
  if (bytes.byteOffset % type.BYTES_PER_ELEMENT !== 0) bytes = copyBytes(bytes);
  return new type(
    bytes.buffer as ArrayBuffer,
    bytes.byteOffset,
    bytes.length / type.BYTES_PER_ELEMENT,
  );
}

function takeOutputStrings(shape: number[]): StringList {
  const output = takeOutput();
  const offsets = new Uint32Array(output.buffer, 0, getElementCount(shape) + 1);
  return new StringList(output.subarray(offsets.byteLength), offsets);
}
