// The build generates the signatures from src/bindings.
import type { MainModule as FullModule } from "#bindings/full";
import type { MainModule as SmallModule } from "#bindings/small";
import { CACHED_STRING_COUNT } from "../constants.js";

/** A byte offset in WebAssembly memory. A function that returns an address returns 0 on failure. */
export type Address = number;

/** The address of a `Slice` of UTF-8 text. */
export type TextAddress = Address;

/** The functions of src/bindings, which both modules have. @internal */
export type Bindings = ReturnType<typeof createBindings>;

/** `Bindings` and the functions of src/bindings/full. @internal */
export type FullBindings = Bindings & FullModule;

/**
 * Adds the conversions that embind would make to the `DIRECT_EXPORT` functions, whose parameters
 * and results are all signed numbers.
 * @internal
 */
export function createBindings(instance: { memory: WebAssembly.Memory }) {
  const module = instance as typeof instance & SmallModule;
  return {
    ...module,
    /** This instance decides what it holds; see CachedString in src/base/string_table.h. */
    cachedStrings: new Array<string>(CACHED_STRING_COUNT),
    allocate: (size: number) => module._allocateBytes(size) >>> 0,
    reset: () => {
      module._resetSession();
    },
    decode: (type: Address, size: number) => module._decodeInput(type, size) >>> 0,
    encode: (type: Address, message: Address) => module._encodeOutput(type, message) >>> 0,
    exportStrings: () => module._exportStrings() >>> 0,
    importStrings: (last: Address, text: Address, size: number, isAscii: boolean) =>
      module._importStrings(last, text, size, Number(isAscii)) !== 0,
    decodeTensor: (type: Address, message: Address, keepsBits: boolean) =>
      module._decodeTensor(type, message, Number(keepsBits)) >>> 0,
    buildTensor: (type: Address, request: Address) => module._buildTensor(type, request) >>> 0,
  };
}
