import createFull from "@wasm/full.js";
import createSmall from "@wasm/small.js";

/** A WebAssembly build of the core. */
export interface WasmModule {
  /** Creates an instance, and returns its bound functions and memory. C++ calls `host`. */
  create: (options: { module: WebAssembly.Module; host: object }) => { memory: WebAssembly.Memory };
  /** Returns the `module` option of `create`. The first call compiles it. */
  compile: () => WebAssembly.Module;
}

function createFileModule(create: WasmModule["create"], getUrl: () => URL): WasmModule {
  let compiled: WebAssembly.Module | undefined;
  // Importing "node:fs" would load its streams and promises too, which slows start-up.
  const readBytes = () => process.getBuiltinModule("node:fs").readFileSync(getUrl());
  return { create, compile: () => (compiled ??= new WebAssembly.Module(readBytes())) };
}

export const full = createFileModule(createFull, () => new URL("full.wasm", import.meta.url));
export let small = createFileModule(createSmall, () => new URL("small.wasm", import.meta.url));

/** Makes the first call start the full module, so that a program that needs it starts only one. */
export function skipSmallModule(): void {
  small = full;
}
