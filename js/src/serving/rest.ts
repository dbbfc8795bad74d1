// The JSON of the Predict method of TensorFlow Serving's REST API. src/serving implements it.
import { requireString, throwArgumentError, throwOptionError } from "../base/arguments.js";
import type { BytesLike } from "../base/bytes.js";
import { formatName, getTypeTag, TensorProtoError } from "../base/errors.js";
import { type Limits, pickLimits } from "../base/options.js";
import { decodeText } from "../base/utf8.js";
import { type PredictRequest, PredictResponse, type TensorProto } from "../generated/messages.js";
import type { MessageInit } from "../message/message-type.js";
import type { TensorSummary } from "../model/summarize.js";
import { putSource } from "../syntax/parse-source.js";
import { decodeTensor } from "../tensor/decode.js";
import { DTYPE_TRAITS } from "../tensor/dtypes.js";
import { toTensorProto } from "../tensor/encode.js";
import { getDtypeNumber, viewArrayBytes } from "../tensor/normalize.js";
import { StringList } from "../tensor/string-list.js";
import type { Tensor, TensorInit } from "../tensor/types.js";
import type { Address } from "../wasm/bindings.js";
import { checkOptions } from "../wasm/check-options.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { createItemReader } from "../wasm/text-column.js";
import { copyBytesToWasm, copyTextToWasm, readTextResult } from "../wasm/transfer.js";
import { createPredictRequest, type PredictRequestOptions } from "./request.js";
import { requireDtype, resolveSignature, runWithTensorPath } from "./signature.js";
import type { Side, Signature } from "./signature.js";

export interface RestOptions extends Limits {
  /** `"row"` writes `instances` or `predictions`. `"column"`, the default, writes `inputs` or `outputs`. */
  form?: "row" | "column" | undefined;
}

/** Returns the body of a request to `/v1/models/NAME:predict`. */
export function toRestRequest(request: MessageInit<PredictRequest>, options?: RestOptions): string {
  return printBody("inputs", request, options);
}

/** Returns the body that Serving would respond with. */
export function toRestResponse(
  response: MessageInit<PredictResponse>,
  options?: RestOptions,
): string {
  return printBody("outputs", response, options);
}

/** Parses a request in row or column form, and checks it as `createPredictRequest` does. */
export function fromRestRequest(
  json: string | BytesLike,
  signature: Signature,
  options?: PredictRequestOptions,
): PredictRequest {
  const { modelSpec } = checkOptions(options) ?? {};
  const { tensors, signatureName } = parseBody("inputs", json, signature, options);
  const { name } = resolveSignature(signature);
  if (name !== "" && signatureName !== "" && name !== signatureName) {
    const [expected, actual] = [name, signatureName].map(formatName);
    const reason = `expected signature ${expected}, but the request names ${actual}`;
    throw new TensorProtoError("INVALID_VALUE", reason, {
      path: "signature_name",
      expected,
      actual,
    });
  }
  const namedSpec = signatureName === "" ? modelSpec : { ...modelSpec, signatureName };
  return createPredictRequest(signature, tensors, { ...options, modelSpec: namedSpec });
}

/** Parses a response in row or column form. The signature gives the dtypes, which JSON lacks. */
export function fromRestResponse(
  json: string | BytesLike,
  signature: Signature,
  limits?: Limits,
): PredictResponse {
  const { tensors } = parseBody("outputs", json, signature, checkOptions(limits));
  const outputs = Array.from(
    tensors,
    ([name, tensor]) =>
      [name, runWithTensorPath("outputs", name, () => toTensorProto(tensor, limits))] as const,
  );
  return Object.assign(PredictResponse.create(), { outputs: Object.fromEntries(outputs) });
}

function printBody(side: Side, message: unknown, options: RestOptions | undefined): string {
  const { form = "column" }: { form?: string | undefined } = checkOptions(options) ?? {};
  if (form !== "row" && form !== "column") throwOptionError('form must be "row" or "column"', form);
  const { [side]: protos, modelSpec } = (message ?? {}) as Partial<
    PredictRequest & PredictResponse
  >;
  if (!/^(Object|Map)$/.test(getTypeTag(protos))) {
    throwArgumentError(side === "inputs" ? "a PredictRequest" : "a PredictResponse", message);
  }
  const limits = pickLimits(options ?? {});
  const entries =
    protos instanceof Map
      ? [...(protos as Map<string, TensorProto>)]
      : Object.entries(protos ?? {});
  const tensors = entries.map(([name, proto]) => ({
    name,
    ...runWithTensorPath(side, name, () => decodeTensor(proto, { ...limits, copy: false })),
  }));
  const signatureName =
    side === "inputs" ? requireString(modelSpec?.signatureName ?? "", "a signature name") : "";
  return runFullCall(limits, () =>
    readTextResult(
      getFullCore().printRestBody(
        copyTensorArguments(tensors),
        tensors.length,
        ...copyTextToWasm(signatureName.toWellFormed()),
        side === "outputs",
        form === "row",
      ),
    ),
  );
}

/** Writes an array of `TensorArgument`, which src/bindings/full/serving.cc defines. */
function copyTensorArguments(
  tensors: readonly ({ name: string } & Pick<Tensor, "dtype"> &
    Partial<Pick<Tensor, "shape" | "data">>)[],
): Address {
  const copyArray = (array: unknown) =>
    ArrayBuffer.isView(array) ? copyBytesToWasm(viewArrayBytes(array)) : 0;
  const words = tensors.flatMap(({ name, dtype, shape = [], data }) => [
    ...copyTextToWasm(name.toWellFormed()),
    getDtypeNumber(dtype),
    copyArray(BigInt64Array.from(shape, BigInt)),
    shape.length,
    ...(data instanceof StringList ? [data.bytes, data.offsets] : [data, undefined]).map(copyArray),
  ]);
  return copyArray(Uint32Array.from(words));
}

function parseBody(side: Side, json: unknown, signature: Signature, limits: Limits | undefined) {
  const declared = resolveSignature(signature)[side];
  const specs = declared.map((tensor) => ({ name: tensor.name, dtype: requireDtype(tensor) }));
  const [bytes, ends] = runFullCall(limits, () => {
    const result = getFullCore().parseRestBody(
      ...putSource(json),
      copyTensorArguments(specs),
      specs.length,
      side === "outputs",
    );
    return readColumns(result, [Uint8Array, Uint32Array]);
  });
  const readItem = createItemReader(bytes, ends);
  const signatureName = decodeText(readItem());
  const tensors = new Map<string, TensorInit>();
  for (const tensor of declared) {
    const [counts, shape, values, strings] = Array.from(
      { length: 4 },
      () => readItem().slice().buffer,
    );
    if (new Uint32Array(counts)[0] === 0) continue;
    tensors.set(tensor.name, createTensor(tensor, [...new Uint32Array(shape)], values, strings));
  }
  return { signatureName, tensors };
}

/** `ParsedTensor` in src/serving/rest.h describes `values` and `strings`. */
function createTensor(
  declared: TensorSummary,
  shape: number[],
  values: ArrayBuffer,
  strings: ArrayBuffer,
): TensorInit {
  const dtype = requireDtype(declared);
  // An empty list does not show the dimensions inside it.
  if (shape.at(-1) === 0) {
    shape.push(...(declared.shape?.slice(shape.length).map((size) => Math.max(size, 0)) ?? []));
  }
  const { family } = DTYPE_TRAITS[dtype];
  if (family === "string") {
    const offsets = Uint32Array.from([0n, ...new BigUint64Array(values)], Number);
    return { dtype: "string", shape, data: new StringList(new Uint8Array(strings), offsets) };
  }
  const arrayType =
    family === "signed" ? BigInt64Array : family === "unsigned" ? BigUint64Array : Float64Array;
  return { dtype, shape, data: new arrayType(values) } as TensorInit;
}
