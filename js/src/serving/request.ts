// Builds a PredictRequest that matches a signature.
import { throwArgumentError, throwOptionError } from "../base/arguments.js";
import { type BytesLike, viewBytes } from "../base/bytes.js";
import { getTypeTag } from "../base/errors.js";
import { pickLimits } from "../base/options.js";
import { type ModelSpec, PredictRequest, TensorProto } from "../generated/messages.js";
import type { MessageInit } from "../message/message-type.js";
import type { TensorSummary } from "../model/summarize.js";
import { decodeTensor } from "../tensor/decode.js";
import { ARRAY_TYPES, type Dtype } from "../tensor/dtypes.js";
import { toTensorProto } from "../tensor/encode.js";
import { getComponentCount, getDtype, getElementCount, getShape } from "../tensor/facts.js";
import { getArrayDtype } from "../tensor/init.js";
import { getDtypeNumber } from "../tensor/normalize.js";
import type { EncodeTensorOptions, NestedArray, TensorInit } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import {
  checkDtype,
  checkInputNames,
  checkShape,
  requireDtype,
  resolveSignature,
  runWithTensorPath,
  type Signature,
} from "./signature.js";

type Scalar = number | bigint | boolean | string | BytesLike;
type Values = NestedArray<Scalar> | ArrayLike<Scalar>;

/** A value or a nested array takes the signature's dtype, and a typed array its shape. */
export type PredictInput =
  | Scalar
  | Values
  | TensorInit
  | { readonly shape?: ArrayLike<number | bigint>; readonly data: Values }
  | MessageInit<TensorProto>;

export interface PredictRequestOptions extends EncodeTensorOptions {
  /** The model's name and version. `signatureName` defaults to the name in a summarized signature. */
  modelSpec?: MessageInit<ModelSpec> | undefined;
}

export interface SampleRequestOptions extends PredictRequestOptions {
  /** The size of an unknown first dimension: 1 by default. Other unknown dimensions have size 1. */
  batchSize?: number | undefined;
}

/** Returns a request, or throws if a name, dtype or shape of `inputs` differs from the signature. */
export function createPredictRequest(
  signature: Signature,
  inputs: Readonly<Record<string, PredictInput>> | ReadonlyMap<string, PredictInput>,
  options?: PredictRequestOptions,
): PredictRequest {
  const { modelSpec } = checkOptions(options) ?? {};
  const resolved = resolveSignature(signature);
  const tag = getTypeTag(inputs);
  if (tag !== "Object" && tag !== "Map") throwArgumentError("an object of named inputs", inputs);
  const entries =
    tag === "Map"
      ? [...(inputs as Map<string, unknown>)]
      : Object.entries<unknown>(inputs as Record<string, unknown>);
  const values = new Map(entries.filter(([, value]) => value !== undefined));
  checkInputNames(resolved, [...values.keys()]);
  const tensors = resolved.inputs
    .filter(({ name }) => values.has(name))
    .map((declared) => {
      const convert = () => convertInput(declared, values.get(declared.name), options);
      return [declared.name, runWithTensorPath("inputs", declared.name, convert)] as const;
    });
  const hasSpec = modelSpec !== undefined || resolved.name !== "";
  const spec = { ...modelSpec, signatureName: modelSpec?.signatureName ?? resolved.name };
  const request = PredictRequest.create(hasSpec ? { modelSpec: spec } : {});
  return Object.assign(request, { inputs: Object.fromEntries(tensors) });
}

/** Returns a request of zeros and empty strings. An empty string is also a valid Example. */
export function createSampleRequest(
  signature: Signature,
  options?: SampleRequestOptions,
): PredictRequest {
  const { batchSize = 1 } = checkOptions(options) ?? {};
  if (!Number.isSafeInteger(batchSize) || batchSize < 1) {
    throwOptionError("batchSize must be an integer from 1", batchSize);
  }
  const inputs = resolveSignature(signature).inputs.map((declared) => {
    const dim = (declared.shape ?? [-1]).map((size, axis) => ({
      size: size >= 0 ? size : axis === 0 ? batchSize : 1,
    }));
    const empty = { dtype: getDtypeNumber(requireDtype(declared)), tensorShape: { dim } };
    const createZeros = () => decodeTensor(empty, pickLimits(options ?? {}));
    return [declared.name, runWithTensorPath("inputs", declared.name, createZeros)] as const;
  });
  return createPredictRequest(signature, new Map(inputs), options);
}

function convertInput(
  declared: TensorSummary,
  input: unknown,
  options: EncodeTensorOptions | undefined,
): TensorProto {
  const isObject = getTypeTag(input) === "Object";
  const isProto =
    isObject && ["data", "bits", "shape", "offsets"].every((key) => !(key in (input as object)));
  const tensor = isProto
    ? TensorProto.create(input as MessageInit<TensorProto>)
    : toTensorProto(completeTensor(declared, input), options);
  checkDtype(declared, getDtype(tensor.dtype));
  checkShape(declared, getShape(tensor.tensorShape));
  // Decoding validates the values.
  if (isProto) decodeTensor(tensor, { ...pickLimits(options ?? {}), copy: false });
  return tensor;
}

/** Adds the dtype and the shape that `input` leaves to the signature. */
function completeTensor(declared: TensorSummary, input: unknown): TensorInit {
  const dtype = requireDtype(declared);
  const isScalar =
    typeof input !== "object" || input === null || (dtype === "string" && viewBytes(input));
  if (isScalar) return { dtype, shape: [], data: [input] } as TensorInit;
  const isTensor = getTypeTag(input) === "Object" && !("offsets" in input);
  const tensor = (isTensor ? input : { data: input }) as {
    dtype?: Dtype;
    shape?: unknown;
    data?: unknown;
    bits?: unknown;
  };
  const arrayDtype = getArrayDtype(tensor.data);
  // A Float32Array also holds the values of smaller floats, and of complex64.
  if (!tensor.dtype && arrayDtype && getTypeTag(tensor.data) !== ARRAY_TYPES[dtype]?.name) {
    checkDtype(declared, arrayDtype);
  }
  const flatValues = tensor.data ?? tensor.bits;
  const count = ArrayBuffer.isView(flatValues) ? (flatValues as Uint8Array).length : undefined;
  const shape = tensor.shape ?? (count === undefined ? undefined : inferShape(declared, count));
  return { ...tensor, dtype: tensor.dtype ?? dtype, shape } as TensorInit;
}

/** Returns the only shape that matches the signature and has `valueCount` values, if there is one. */
function inferShape({ dtype, shape }: TensorSummary, valueCount: number): number[] | undefined {
  if (!shape || shape.filter((size) => size < 0).length > 1) return undefined;
  const count = valueCount / getComponentCount(dtype);
  const unknownSize = count / getElementCount(shape.filter((size) => size >= 0));
  const inferred = shape.map((size) => (size < 0 ? unknownSize : size));
  return inferred.every(Number.isInteger) && getElementCount(inferred) === count
    ? inferred
    : undefined;
}
