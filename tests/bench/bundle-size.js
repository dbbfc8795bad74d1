import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

/** Returns the source `contents` as a minified browser bundle, with its WebAssembly inlined. */
export function buildBrowserBundle(contents, resolveDir = ".") {
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    tsconfigRaw: "{}",
  });
  return outputFiles[0].text;
}

export const measureBundleSize = (...program) =>
  gzipSync(buildBrowserBundle(...program), { level: 9 }).length;
