// What generated writers and copiers call. Where one throws, the call is repeated without them.
import { limits } from "../wasm/instance.js";
import { throwValueError } from "./value-errors.js";

export { setPointer, setPresence } from "./slot-writer.js";
export * from "./check-scalar.js";
export * from "./copy.js";
export { getEnumName } from "./read.js";
export * from "./write-scalar.js";
export {
  checkMap,
  countKeys,
  type MessageWriter,
  type Properties,
  requireFieldBytes,
} from "./write.js";

export function isWithinDepth(depth: number): boolean {
  return depth <= limits.maxDepth;
}

/** `bits` are the presence bits of the members of one oneof. */
export function checkOneofUnset(bits: number): void {
  if (bits !== 0) throwValueError("two members of a oneof are set");
}
