import { copyError } from "../base/error-context.js";
import { TensorProtoError } from "../base/errors.js";
import { getTypeModel } from "../message/message-type.js";
import { parseSourceWith } from "../syntax/parse-source.js";
import type { Address } from "../wasm/bindings.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { takeOutput } from "../wasm/host.js";
import { setMessageInput } from "../wasm/transfer.js";
import { createRequest, type DetectionResult, getDetectedType, runDetector } from "./result.js";
import type { DetectedMessage, DetectOptions } from "./types.js";
import { ValidatedMessage } from "./validated-message.js";

/** src/detect/detect_message.h describes the members. */
interface MessageResult extends DetectionResult {
  readonly literal?: string;
  readonly message?: Address;
}

/** Validates one complete message in any encoding, or throws an error that identifies the input. */
export function detectMessage(input: Uint8Array, options: DetectOptions = {}): DetectedMessage {
  const request = createRequest(options);
  const { result, bytes, decoded } = runFullCall(request, () => {
    const result: MessageResult = runDetector(request, (hints) => {
      setMessageInput(input);
      return getFullCore().detectMessage(hints);
    });
    const bytes = result.literal === undefined ? input : takeOutput();
    if (result.message === undefined) return { result, bytes };
    const model = getTypeModel(getDetectedType(result, request).type);
    return {
      result,
      bytes,
      decoded: new ValidatedMessage(model, "binary", bytes, options, result.message),
    };
  });
  const { encoding, literal, error } = result;
  if (error && result.types.length === 0) throw error;
  const { type, alternatives, certain } = getDetectedType(result, request);
  try {
    if (error) throw error;
    const model = getTypeModel(type);
    const content =
      decoded ??
      parseSourceWith(
        encoding as "text" | "json",
        model,
        bytes,
        options,
        (address) => new ValidatedMessage(model, encoding, bytes, options, address),
      );
    return { type, alternatives, certain, encoding, literal, content };
  } catch (cause) {
    const readAs = { type: type.typeName, encoding };
    throw cause instanceof TensorProtoError ? copyError(cause, { readAs }) : cause;
  }
}
