// The esbuild settings that every bundle shares.
import { inlineWasm } from "./inline-wasm.js";
import { exitWithError } from "./process.js";
import { importVendored } from "./vendor.js";

/** The statements that make a Node.js bundle start with the full WebAssembly module. */
export const SKIP_SMALL_MODULE = `import { skipSmallModule } from "./js/src/platform/modules.node.ts";
skipSmallModule();`;

/** @param {import("esbuild").BuildOptions} options */
export async function buildBundle(options) {
  const { build, stop } = await import("esbuild");
  return build({
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2024",
    // This inlines constants, which an engine would otherwise load and check at each use.
    minifySyntax: true,
    // A literal with \p{...} has its Unicode tables built when the file is parsed, used or not.
    supported: { "regexp-unicode-property-escapes": false },
    packages: "external",
    external: ["tensorproto", "tensorproto/*", "./small.wasm", "./full.wasm"],
    alias: { "@wasm": "./build/wasm" },

    logLevel: "warning",
    ...options,
    plugins: [inlineWasm, importVendored, ...(options.plugins ?? [])],
  }).catch(async () => {
    // esbuild prints a goroutine dump if the process exits during another build.
    await stop();
    return exitWithError("esbuild failed");
  });
}
