// The libraries that the package loads on demand. They ship inside it and are imported by path,
// because a browser without a bundler cannot resolve a package's name.
import { readdirSync } from "node:fs";

const VENDORED = [
  "client-zip",
  "fast-png",
  "image-dimensions",
  "pako",
  "papaparse",
  "simple-ascii-chart",
  "snappyjs",
];

/** Each of these files selects the parts of large libraries that one format needs. */
const SELECTIONS = "js/src/vendor";

/** The generated descriptors that only the compiler of .proto sources needs. */
const IMPORTABLE_FILES = "generated/importable-files.js";

/** Returns the entry point of each file in dist/vendor. */
export const listVendorEntryPoints = () =>
  Object.fromEntries([
    ...VENDORED.map((name) => /** @type {const} */ ([name, name])),
    /** @type {const} */ (["importable-files", `./js/src/${IMPORTABLE_FILES}`]),
    ...readdirSync(SELECTIONS).map(
      (file) => /** @type {const} */ ([file.replace(/\.ts$/, ""), `${SELECTIONS}/${file}`]),
    ),
  ]);

/** @type {import("esbuild").Plugin} */
export const importVendored = {
  name: "import-vendored",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${VENDORED.join("|")})$`) }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path: `./vendor/${path}.js`, external: true },
    );
    build.onResolve({ filter: /^\.\.\/vendor\// }, ({ path }) => ({
      path: path.slice(1),
      external: true,
    }));
    build.onResolve({ filter: new RegExp(`^\\.\\./${IMPORTABLE_FILES}$`) }, () => ({
      path: "./vendor/importable-files.js",
      external: true,
    }));
    // The parser never generates code, but edge platforms reject a bundle that could.
    build.onLoad({ filter: /protobufjs.src.util.codegen\.js$/ }, () => ({ contents: "" }));
  },
};
