import { throwOptionError } from "../base/arguments.js";
import type { JsonOptions } from "../base/options.js";
import { writeMessage } from "../marshal/write.js";
import type { TypeModel } from "../schema/model.js";
import type { Address } from "../wasm/bindings.js";
import { core, runCall } from "../wasm/instance.js";
import { readTextResult } from "../wasm/transfer.js";

/** `JSON.stringify` has the same limit. */
const MAX_INDENT = 10;

export function toJson(type: TypeModel, message: unknown, options?: JsonOptions): string {
  return runCall(options, () =>
    printJson(type, writeMessage(type, message, "printer", options), options),
  );
}

/** Prints the resident flat form at `address`. Call it inside `runCall`. */
export function printJson(type: TypeModel, address: Address, options?: JsonOptions): string {
  const indent = options?.indent ?? 0;
  if (!Number.isInteger(indent) || indent < 0 || indent > MAX_INDENT) {
    throwOptionError(`indent must be 0 to ${MAX_INDENT} spaces`, indent);
  }
  return readTextResult(
    core.toJson(
      type.getAddressWithAny(),
      address,
      indent,
      options?.protoNames === true,
      options?.emitDefaults === true,
      options?.ignoreUnknown === true,
    ),
  );
}
