// Collects the license of each library that is compiled or bundled into the package.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { exitWithError } from "../lib/process.js";
import { readLibraryLicenses, readLicenses } from "../setup/licenses.js";
import { getWasmToolchain } from "../setup/toolchain.js";

const HEADER_LIBRARIES = ["fmt", "fast_float"];

/** The libraries that Emscripten links, with their source directories. */
const RUNTIME = {
  Emscripten: ".",
  musl: "system/lib/libc/musl",
  "libc++": "system/lib/libcxx",
  "libc++abi": "system/lib/libcxxabi",
  "compiler-rt": "system/lib/compiler-rt",
};

/** @param {Iterable<string>} packageDirectories those of the bundled npm packages */
export async function writeNotices(packageDirectories) {
  const sections = ["tensorproto contains the following software, under these licenses.\n"];
  for (const name of HEADER_LIBRARIES)
    sections.push(formatSection(name, await readLibraryLicenses(name)));
  const { emscriptenRoot } = await getWasmToolchain();
  for (const [name, directory] of Object.entries(RUNTIME)) {
    sections.push(formatSection(name, readLicenses(path.join(emscriptenRoot, directory))));
  }
  for (const directory of packageDirectories) {
    sections.push(
      formatSection(directory.replace(/.*node_modules\//, ""), readLicenses(directory)),
    );
  }
  sections.push(formatSection("zlib, as ported in pako", [readZlibLicense()]));
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", sections.join("\n"));
}

/**
 * @param {string} name
 * @param {string[]} texts
 */
function formatSection(name, texts) {
  if (texts.length === 0)
    exitWithError(`The license of ${name} is not installed with it: see docs/building.md.`);
  return `######## ${name} ########\n\n${texts.map((text) => text.trimEnd()).join("\n\n")}\n`;
}

/** pako's package has zlib's license only as a comment in its source map. */
function readZlibLicense() {
  const map = readFileSync("node_modules/pako/dist/pako.mjs.map", "utf8");
  const comment = /\(C\) [\d-]+ Jean-loup Gailly.*?from any source distribution\./.exec(map);
  if (!comment) exitWithError("pako no longer contains the license of zlib in its source map.");
  return comment[0].replaceAll(/\\n\/\/ ?/g, "\n");
}
