// Converts between encodings through the flat form, without creating message objects.
import { throwOptionError } from "../base/arguments.js";
import { type BytesLike, requireBytes } from "../base/bytes.js";
import type { JsonOptions, Limits, ParseOptions } from "../base/options.js";
import { printJson } from "../json/to-json.js";
import { decodeMessage, encodeMessage } from "../message/binary.js";
import { getTypeModel, type MessageType } from "../message/message-type.js";
import type { TypeModel } from "../schema/model.js";
import { parseSourceWith, putSource } from "../syntax/parse-source.js";
import { printText } from "../text/to-text.js";
import type { Address } from "../wasm/bindings.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { encodeFlatForm } from "../message/binary.js";
import { core } from "../wasm/instance.js";
import { checkResult, setMessageInput } from "../wasm/transfer.js";

export type MessageEncoding = "binary" | "text" | "json";

export interface ConvertOptions extends ParseOptions, JsonOptions {
  /** By default, bytes are binary, and a string is JSON if it starts with `{`, or else text. */
  from?: MessageEncoding | undefined;
  to: MessageEncoding;
}

/**
 * Converts one message between binary, text format and JSON. The result and the errors are those
 * of reading and then writing it with the functions of `type`, but no objects are created.
 */
export function convertMessage<T extends object>(
  type: MessageType<T>,
  input: string | BytesLike,
  options: ConvertOptions & { to: "binary" },
): Uint8Array<ArrayBuffer>;
export function convertMessage<T extends object>(
  type: MessageType<T>,
  input: string | BytesLike,
  options: ConvertOptions & { to: "text" | "json" },
): string;
export function convertMessage<T extends object>(
  type: MessageType<T>,
  input: string | BytesLike,
  options: ConvertOptions,
): Uint8Array<ArrayBuffer> | string;
export function convertMessage(
  type: unknown,
  input: unknown,
  userOptions: ConvertOptions,
): Uint8Array | string {
  const options = checkOptions(userOptions);
  const model = getTypeModel(type);
  const to = requireEncoding("to", options?.to);
  const from = requireEncoding("from", options?.from ?? getDefaultEncoding(input));
  const writeResult = (address: Address) =>
    to === "binary"
      ? encodeFlatForm(model, address)
      : (to === "text" ? printText : printJson)(model, address, options);
  if (from !== "binary") return parseSourceWith(from, model, input, options, writeResult);

  const bytes = requireBytes(input);
  return runFullCall(options, () => {
    if (to !== "binary") {
      const typeAddress = model.getAddressWithAny();
      return writeResult(
        checkResult(getFullCore().decodeResident(typeAddress, ...putSource(bytes))),
      );
    }
    const address = decodeInput(model, bytes);
    return options?.ignoreUnknown && getFullCore().hasUnknownFields()
      ? encodeMessage(model, decodeMessage(model, bytes, options), options)
      : writeResult(address);
  });
}

/** Decodes `bytes` to find whether a field at any depth is not in the schema. */
export function hasUnknownFields(type: TypeModel, bytes: Uint8Array, limits: Limits): boolean {
  return runFullCall(limits, () => {
    decodeInput(type, bytes);
    return getFullCore().hasUnknownFields();
  });
}

export function decodeInput(type: TypeModel, bytes: Uint8Array): Address {
  const typeAddress = type.getAddress();
  setMessageInput(bytes);
  return checkResult(core.decode(typeAddress, bytes.length));
}

function getDefaultEncoding(input: unknown): MessageEncoding {
  if (typeof input !== "string") return "binary";
  return /^\s*\{/.test(input) ? "json" : "text";
}

function requireEncoding(optionName: string, value: unknown): MessageEncoding {
  if (value === "binary" || value === "text" || value === "json") return value;
  throwOptionError(`${optionName} must be "binary", "text" or "json"`, value);
}
