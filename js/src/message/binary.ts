import { requireBytes } from "../base/bytes.js";
import type { Address } from "../wasm/bindings.js";
import { copyHeap, U32, viewHeap } from "../wasm/heap.js";
import { takeOutput } from "../wasm/host.js";
import { core, runCall } from "../wasm/instance.js";
import { checkResult, setMessageInput } from "../wasm/transfer.js";
import { readResult } from "../marshal/read.js";
import { writeMessage } from "../marshal/write.js";
import type { Options } from "../base/options.js";
import type { TypeModel } from "../schema/model.js";

export function decodeMessage(type: TypeModel, input: unknown, options?: Options): object {
  const bytes = requireBytes(input);
  const mode = { viewsInput: true, dropsUnknown: options?.ignoreUnknown };
  return runCall(options, () => {
    setMessageInput(bytes);
    return readResult(type.read, checkResult(core.decode(type.getAddress(), bytes.length)), mode);
  });
}

export function encodeMessage(
  type: TypeModel,
  message: unknown,
  options?: Options,
): Uint8Array<ArrayBuffer> {
  return runCall(options, () =>
    encodeFlatForm(type, writeMessage(type, message, "encoder", options)),
  );
}

/** Encodes the flat form at `address`. Call it inside `runCall`. */
export function encodeFlatForm(type: TypeModel, address: Address): Uint8Array<ArrayBuffer> {
  return takeEncoding(type, address, copyHeap);
}

/** Like `encodeFlatForm`, but the result may be a view of the heap. */
export function viewEncoding(type: TypeModel, address: Address): Uint8Array {
  return takeEncoding(type, address, viewHeap);
}

function takeEncoding(
  type: TypeModel,
  address: Address,
  readHeap: typeof viewHeap,
): Uint8Array<ArrayBuffer> {
  const slice = checkResult(core.encode(type.getAddress(), address)) >>> 2;
  const size = U32[slice + 1];
  return size === 0 ? (takeOutput() as Uint8Array<ArrayBuffer>) : readHeap(U32[slice], size);
}

export function getEncodedSize(type: TypeModel, message: unknown, options?: Options): number {
  return runCall(options, () => {
    const address = writeMessage(type, message, "encoder", options);
    const size = core.byteLength(type.getAddress(), address);
    checkResult(size >= 0);
    return size;
  });
}

export function haveEqualEncoding(
  type: TypeModel,
  a: unknown,
  b: unknown,
  options?: Options,
): boolean {
  return runCall(options, () => {
    const left = writeMessage(type, a, "comparer", options);
    const right = writeMessage(type, b, "comparer", options);
    return core.equals(type.getAddress(), left, right);
  });
}
