// Calls the detector in C++, and converts its result to types and errors.
import { copyError } from "../base/error-context.js";
import type { TensorProtoError } from "../base/errors.js";
import type { MessageEncoding } from "../convert/convert-message.js";
import { listEcosystemSchemas } from "../generated/ecosystem-schemas.js";
import { Any } from "../generated/models.js";
import { type AnyMessageType, getTypeModel } from "../message/message-type.js";
import { messageType } from "../registry/builtin-types.js";
import type { Schema } from "../registry/load-schema.js";
import type { Address, TextAddress } from "../wasm/bindings.js";
import { getFullCore } from "../wasm/full.js";
import { generation } from "../wasm/instance.js";
import { copyBytesToWasm, copyTextToWasm, readJsonResult, takeError } from "../wasm/transfer.js";
import { getCheckpointIndexPath, removeCompressionSuffix } from "./file-names.js";
import type { DetectedType, DetectOptions } from "./types.js";

/** src/detect/identify.h describes the members. */
export interface DetectionResult {
  readonly encoding: MessageEncoding;
  readonly types: string[];
  /** The first type belongs to the user's schema. */
  readonly isUserType?: true;
  readonly isCertain?: true;
  readonly needsBuiltins?: true;
  readonly needsEcosystem?: true;
  readonly hasError?: true;
  error?: TensorProtoError;
}

/** The caller's options, with `type` resolved. */
export interface DetectionRequest extends DetectOptions {
  readonly type: AnyMessageType | undefined;
}

export function createRequest(options: DetectOptions): DetectionRequest {
  const { type, schema } = options;
  return { ...options, type: typeof type === "string" ? findType(type, schema) : type };
}

function findType(name: string, schema: Schema | undefined): AnyMessageType {
  if (!schema) return messageType(name);
  try {
    return schema.messageType(name);
  } catch (schemaError) {
    try {
      return messageType(name);
    } catch {
      throw schemaError;
    }
  }
}

let builtins: Address = 0;
let builtinsGeneration = 0;

function openBuiltins(): Address {
  // An Any may hold every type, so this loads all of them.
  Any.getAddressWithAny();
  builtins = Any.schema.open(Any);
  builtinsGeneration = generation;
  return builtins;
}

let ecosystemGeneration = 0;

function openEcosystem(): Uint32Array {
  const addresses = Uint32Array.from(listEcosystemSchemas(), (schema) => schema.open());
  ecosystemGeneration = generation;
  return addresses;
}

function openSchema(schema: Schema): Address {
  const model = getTypeModel(schema.messageType(schema.messageTypeNames()[0]));
  return model.schema.open(model);
}

/** `detect` sets the input and calls a detector function. For use inside `runFullCall`. */
export function runDetector(
  { type, schema, name = "" }: DetectionRequest,
  detect: (hints: Address) => TextAddress,
): DetectionResult {
  const runWith = (builtinSchema: Address, ecosystem: Uint32Array): DetectionResult => {
    const hints = getFullCore().createDetectionHints(
      builtinSchema,
      copyBytesToWasm(new Uint8Array(ecosystem.buffer)),
      ecosystem.length,
      schema ? openSchema(schema) : 0,
      type ? getTypeModel(type).getAddress() : 0,
      ...copyTextToWasm(removeCompressionSuffix(name).toWellFormed()),

      getCheckpointIndexPath(name) !== undefined,
    );
    return readJsonResult(detect(hints)) as DetectionResult;
  };
  const ecosystem = ecosystemGeneration === generation ? openEcosystem() : new Uint32Array();
  let result = runWith(builtinsGeneration === generation ? builtins : 0, ecosystem);
  if (result.needsBuiltins) result = runWith(openBuiltins(), ecosystem);
  if (result.needsEcosystem) result = runWith(builtins, openEcosystem());
  if (result.hasError) {
    const error = takeError();
    result.error =
      error.hint === "showUnknown" ? copyError(error, { readWith: error.hint }) : error;
  }
  return result;
}

/** `result` must have at least one type. */
export function getDetectedType(
  { types: [name, ...alternatives], isUserType, isCertain }: DetectionResult,
  { type, schema }: DetectionRequest,
): DetectedType {
  return {
    type: type ?? (schema && isUserType ? schema.messageType(name) : messageType(name)),
    alternatives,
    certain: isCertain === true,
  };
}
