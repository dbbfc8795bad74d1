// Builds dist/, the npm package.
import { copyFileSync } from "node:fs";
import { buildBundle } from "../lib/bundle.js";
import { listVendorEntryPoints } from "../lib/vendor.js";
import { buildCommandLine } from "./command-line.js";
import { generateConstants } from "./constants.js";
import { emitDeclarations } from "./declarations.js";
import { buildDescriptors } from "./descriptors.js";
import { generateSources } from "./generate.js";
import { buildNodeLibrary } from "./node-library.js";
import { writeNotices } from "./notices.js";
import { buildWasm } from "./wasm.js";

/** The conditions of package.json's "imports". Each of these gets the library as one file. */
const PLATFORMS = ["standalone", "browser", "workerd"];

export async function buildPackage() {
  buildDescriptors();
  await buildWasm();
  generateConstants();
  await generateSources();
  await bundleEntries();
  for (const file of ["small.wasm", "full.wasm"])
    copyFileSync(`build/wasm/${file}`, `dist/${file}`);
  emitDeclarations();
  await writeNotices(await bundleVendored());
}

async function bundleEntries() {
  await Promise.all([
    ...PLATFORMS.map((platform) =>
      buildBundle({
        entryPoints: ["js/src/index.ts"],
        outfile: `dist/index.${platform}.js`,
        conditions: [platform],
      }),
    ),
    buildBundle({
      entryPoints: ["js/src/worker.ts"],
      outfile: "dist/worker.js",
      conditions: ["node"],
    }),
    buildBundle({ entryPoints: ["js/src/descriptions.ts"], outfile: "dist/descriptions.js" }),
    buildCommandLine(),
  ]);
  await buildNodeLibrary();
}

/** Returns the directories of the packages that were bundled, with their dependencies. */
async function bundleVendored() {
  const { metafile } = await buildBundle({
    entryPoints: listVendorEntryPoints(),
    outdir: "dist/vendor",
    platform: "browser",
    packages: "bundle",
    metafile: true,
  });
  const getDirectory = (/** @type {string} */ input) =>
    /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [];
  return new Set(
    Object.keys(metafile?.inputs ?? {})
      .flatMap(getDirectory)
      .sort(),
  );
}
