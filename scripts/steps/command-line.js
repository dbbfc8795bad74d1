// Builds the command line. It has its own copy of the library, because one cached CommonJS file loads
// much faster than the library's chunks.
import { buildBundle, SKIP_SMALL_MODULE } from "../lib/bundle.js";

export async function buildCommandLine() {
  await buildBundle({ entryPoints: ["js/cli/launch.ts"], outfile: "dist/cli.js" });
  await buildBundle({
    entryPoints: ["js/cli/main.ts"],
    outfile: "dist/cli-main.cjs",
    format: "cjs",
    platform: "node",
    // Node reads and hashes the source on every start, also where it has the bytecode.
    minifyWhitespace: true,
    // The banner precedes esbuild's own directive, so it must repeat it.
    banner: {
      js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;',
    },
    define: { "import.meta.url": "moduleUrl" },
    plugins: [
      {
        name: "include-library",
        setup(build) {
          build.onResolve({ filter: /^tensorproto$/ }, ({ path }) => ({
            namespace: "library",
            path,
          }));
          build.onLoad({ filter: /./, namespace: "library" }, () => ({
            contents: `export * from "./js/src/index.ts"; ${SKIP_SMALL_MODULE}`,
            resolveDir: ".",
          }));
        },
      },
    ],
  });
}
