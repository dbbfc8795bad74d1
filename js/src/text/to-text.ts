import type { Options } from "../base/options.js";
import { writeMessage } from "../marshal/write.js";
import type { TypeModel } from "../schema/model.js";
import type { Address } from "../wasm/bindings.js";
import { core, runCall } from "../wasm/instance.js";
import { readTextResult } from "../wasm/transfer.js";

export function toText(type: TypeModel, message: unknown, options?: Options): string {
  return runCall(options, () =>
    printText(type, writeMessage(type, message, "printer", options), options),
  );
}

/** Prints the resident flat form at `address`. Call it inside `runCall`. */
export function printText(type: TypeModel, address: Address, options?: Options): string {
  const ignoresUnknown = options?.ignoreUnknown === true;
  return readTextResult(core.toText(type.getAddressWithAny(), address, ignoresUnknown));
}
