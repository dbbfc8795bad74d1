import type { Address } from "../wasm/bindings.js";
import { checkOptions } from "../wasm/check-options.js";
import { I32 } from "../wasm/heap.js";
import { takeOutput } from "../wasm/host.js";
import { core, runCall } from "../wasm/instance.js";
import { checkResult } from "../wasm/transfer.js";
import { allocateOrThrow } from "../base/errors.js";
import { readResult } from "../marshal/read.js";
import {
  throwValueError,
  throwTypeMismatchError,
  prependErrorPath,
} from "../marshal/value-errors.js";
import type { Consumer } from "../marshal/slot-writer.js";
import { requireFieldBytes, type MessageWriter, runWithWriter } from "../marshal/write.js";
import type { TensorProto } from "../generated/messages.js";
import * as models from "../generated/models.js";
import {
  MAX_MESSAGE_BYTES,
  TENSOR_REQUEST_ALLOWS_OVERFLOW,
  TENSOR_REQUEST_ARE_BITS,
  TENSOR_REQUEST_ARRAY_DTYPE,
  TENSOR_REQUEST_DTYPE,
  TENSOR_REQUEST_IS_ENCODED,
  TENSOR_REQUEST_SHAPE,
  TENSOR_REQUEST_USES_TYPED_FIELD,
  TENSOR_REQUEST_VALUES,
  TENSOR_REQUEST_WORDS,
} from "../constants.js";
import { createMessageModel, createValueModel } from "../schema/value-model.js";
import { type Dtype, dtypes } from "./dtypes.js";
import { type CheckedTensor, checkTensor, getArrayDtype } from "./init.js";
import type { EncodeTensorOptions, TensorInit, TensorValues } from "./types.js";

const INT64 = /* @__PURE__ */ createValueModel("int64");
const UINT64 = /* @__PURE__ */ createValueModel("uint64");

/** Returns the bytes of a TensorProto. */
export function encodeTensor(
  tensor: TensorInit | TensorValues,
  options?: EncodeTensorOptions,
): Uint8Array<ArrayBuffer> {
  return runCall(checkOptions(options), () => {
    buildTensor(tensor, "encoder", true, options);
    return takeOutput() as Uint8Array<ArrayBuffer>;
  });
}

/** Returns a TensorProto to put into a request. It shares no memory with `tensor`. */
export function toTensorProto(
  tensor: TensorInit | TensorValues,
  options?: EncodeTensorOptions,
): TensorProto {
  return runCall(checkOptions(options), () => {
    // String elements become bytes, so only message elements have strings to keep in JavaScript.
    const dtype = (tensor as Partial<TensorInit> | null)?.dtype;
    const holdsMessages = dtype === "resource" || dtype === "variant";
    const { message, writer } = buildTensor(
      tensor,
      holdsMessages ? "javascript" : "encoder",
      false,
      options,
    );
    return readResult(models.TensorProto.read, message, writer) as TensorProto;
  });
}

function buildTensor(
  init: unknown,
  consumer: Consumer,
  isEncoded: boolean,
  options?: EncodeTensorOptions,
): { message: Address; writer: MessageWriter } {
  const tensor = checkTensor(init);
  const { request, writer } = runWithWriter(consumer, tensor, undefined, (writer) => ({
    request: writeRequest(writer, tensor, options),
    writer,
  }));
  I32[(request >>> 2) + TENSOR_REQUEST_IS_ENCODED] = Number(isEncoded);
  return {
    message: checkResult(core.buildTensor(models.TensorProto.getAddress(), request)),
    writer,
  };
}

function writeRequest(
  writer: MessageWriter,
  tensor: CheckedTensor,
  options?: EncodeTensorOptions,
): Address {
  const request = writer.allocate(TENSOR_REQUEST_WORDS);
  I32.fill(0, request, request + TENSOR_REQUEST_WORDS);
  let property = "shape";
  try {
    writer.writeList(INT64, request + TENSOR_REQUEST_SHAPE, tensor.shape, 0);
    property = tensor.areBits ? "bits" : "data";
    const writtenDtype = writeValues(writer, request + TENSOR_REQUEST_VALUES, tensor, options);
    I32[request + TENSOR_REQUEST_ARRAY_DTYPE] = dtypes.indexOf(writtenDtype) + 1;
  } catch (error) {
    throw prependErrorPath(property, error);
  }
  I32[request + TENSOR_REQUEST_DTYPE] = dtypes.indexOf(tensor.dtype) + 1;
  I32[request + TENSOR_REQUEST_ARE_BITS] = Number(tensor.areBits);
  I32[request + TENSOR_REQUEST_USES_TYPED_FIELD] = Number(options?.typedFields === true);
  I32[request + TENSOR_REQUEST_ALLOWS_OVERFLOW] = Number(options?.allowOverflow === true);
  return request * 4;
}

/** Returns the dtype that the values were written as. C++ converts them from there. */
function writeValues(
  writer: MessageWriter,
  slot: number,
  { dtype, values }: CheckedTensor,
  options?: EncodeTensorOptions,
): Dtype {
  const arrayDtype = getArrayDtype(values);
  if (dtype === "string") {
    writeStrings(writer, slot, values);
  } else if (dtype === "resource" || dtype === "variant") {
    const message =
      dtype === "resource" ? models.ResourceHandleProto : models.VariantTensorDataProto;
    writer.writeList(createMessageModel(message), slot, values, 0);
  } else if (!arrayDtype && (dtype === "int64" || dtype === "uint64")) {
    writer.writeList(dtype === "int64" ? INT64 : UINT64, slot, values, 0);
  } else {
    const bytes = requireFieldBytes(arrayDtype ? values : toDoubles(values, dtype, options));
    if (bytes.length > MAX_MESSAGE_BYTES) {
      throwValueError(`array size (${bytes.length} bytes) exceeds 4 GiB`, "LIMIT_EXCEEDED");
    }
    // After conversion, a value takes at least one byte.
    writer.writeBytes(slot, bytes, true, arrayDtype === dtype ? bytes.length : values.length);
    return arrayDtype ?? "float64";
  }
  return dtype;
}

function writeStrings(writer: MessageWriter, slot: number, values: ArrayLike<unknown>): void {
  const count = values.length;
  const first = writer.allocateSlice(slot, 8 * count);
  for (let i = 0; i < count; i++) {
    const value = values[i];
    try {
      if (typeof value === "string") writer.writeString(first + 2 * i, value);
      else writer.writeBytes(first + 2 * i, requireFieldBytes(value), true);
    } catch (error) {
      throw prependErrorPath(`[${String(i)}]`, error);
    }
  }
}

function toDoubles(
  values: ArrayLike<unknown>,
  dtype: Dtype,
  options?: EncodeTensorOptions,
): Float64Array {
  const doubles = allocateOrThrow(() => new Float64Array(values.length));
  let i = 0;
  try {
    for (; i < doubles.length; i++) {
      const value = values[i];
      doubles[i] = typeof value === "number" ? value : convertToDouble(value, dtype, options);
    }
  } catch (error) {
    throw prependErrorPath(`[${i}]`, error);
  }
  return doubles;
}

function convertToDouble(value: unknown, dtype: Dtype, options?: EncodeTensorOptions): number {
  if (typeof value !== "bigint" && (typeof value !== "boolean" || dtype !== "bool")) {
    throwTypeMismatchError("a number", value);
  }
  const double = Number(value);
  if (!Number.isFinite(double) && options?.allowOverflow !== true) {
    throwValueError(`a bigint of over 1023 bits is out of range for ${dtype}`);
  }
  return double;
}
