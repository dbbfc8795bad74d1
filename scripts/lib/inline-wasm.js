// Replaces an import of a .wasm file with the encoded text that js/src/platform/inline.ts describes.
import { readFileSync } from "node:fs";

/** @type {import("esbuild").Plugin} */
export const inlineWasm = {
  name: "inline-wasm",
  setup(build) {
    build.onLoad({ filter: /\.wasm$/ }, async ({ path }) => {
      const source = readFileSync("js/src/platform/inline.ts");
      const { code } = await build.esbuild.transform(source, { loader: "ts" });
      /** @type {unknown} */
      const inline = await import(`data:text/javascript,${encodeURIComponent(code)}`);
      const { encodeModule } = /** @type {{ encodeModule: (bytes: Uint8Array) => string }} */ (
        inline
      );
      return { contents: encodeModule(readFileSync(path)), loader: "text" };
    });
  },
};
