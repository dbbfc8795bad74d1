// Finds the license texts that were installed with the toolchain.
import { cpSync, existsSync, globSync, readFileSync } from "node:fs";
import path from "node:path";
import { installCondaEnvironment, isCondaAvailable } from "./conda.js";
import { SYSTEM_PREFIXES } from "./system.js";

/**
 * @param {string} directory
 * @returns {string[]} the contents of the license files in `directory`
 */
export function readLicenses(directory) {
  return globSync("*", { cwd: directory })
    .filter((name) => /^(licen[cs]e|copyright)/i.test(name))
    .sort()
    .map((name) => readFileSync(path.join(directory, name), "utf8"));
}

/**
 * @param {string} name a C++ library
 * @returns {Promise<string[]>} the contents of its license files
 */
export async function readLibraryLicenses(name) {
  const prefixes = isCondaAvailable("tools")
    ? [await installCondaEnvironment("tools")]
    : SYSTEM_PREFIXES;
  for (const prefix of prefixes) {
    const standard = path.join(prefix, "share/licenses", name);
    const debian = path.join(prefix, `share/doc/lib${name.replaceAll("_", "-")}-dev`);
    const homebrew = path.join(prefix, "opt", name);
    if (!existsSync(standard)) copyFromCondaCache(prefix, name, standard);
    const texts = [standard, debian, homebrew].flatMap(readLicenses);
    if (texts.length > 0) return texts;
  }
  return [];
}

/**
 * conda keeps a package's licenses only in its download cache, which can be cleared later.
 * @param {string} prefix
 * @param {string} name
 * @param {string} destination
 */
function copyFromCondaCache(prefix, name, destination) {
  for (const file of globSync(`conda-meta/${name}-[0-9]*.json`, { cwd: prefix })) {
    /** @type {unknown} */
    const record = JSON.parse(readFileSync(path.join(prefix, file), "utf8"));
    const cached = /** @type {{ extracted_package_dir: string }} */ (record).extracted_package_dir;
    const source = path.join(cached, "info/licenses");
    if (existsSync(source)) cpSync(source, destination, { recursive: true });
  }
}
