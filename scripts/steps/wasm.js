// Builds the WebAssembly modules, their glue code and their binding types in build/wasm.
import { buildPreset } from "../lib/cmake.js";
import { getWasmToolchain } from "../setup/toolchain.js";

export async function buildWasm() {
  buildPreset("wasm", await getWasmToolchain());
}
