import createFull from "@wasm/full.js";
import fullText from "@wasm/full.wasm?inline";
import createSmall from "@wasm/small.js";
import smallText from "@wasm/small.wasm?inline";
import { decodeModule } from "./inline.js";
import type { WasmModule } from "./modules.node.js";

/** Returns a module that is embedded in the bundle as `text`, so that it needs no request. */
function createInlineModule(create: WasmModule["create"], text: string): WasmModule {
  let compiled: WebAssembly.Module | undefined;
  return { create, compile: () => (compiled ??= new WebAssembly.Module(decodeModule(text))) };
}

export const small = /* @__PURE__ */ createInlineModule(createSmall, smallText);
export const full = /* @__PURE__ */ createInlineModule(createFull, fullText);
