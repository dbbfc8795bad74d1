import createFull from "@wasm/full.js";
import createSmall from "@wasm/small.js";
// workerd cannot compile bytes. These imports stay external, and resolve to files in dist.
import fullModule from "./full.wasm";
import smallModule from "./small.wasm";
import type { WasmModule } from "./modules.node.js";

export const small: WasmModule = { create: createSmall, compile: () => smallModule };
export const full: WasmModule = { create: createFull, compile: () => fullModule };
