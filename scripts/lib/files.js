// Lists and reads files. Paths are relative to the project directory, where npm runs its scripts.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

/**
 * @param {string} entry a file or a directory
 * @returns {string[]} that file, or every file under that directory, sorted by path
 */
export function listFiles(entry) {
  if (!existsSync(entry)) return [];
  if (statSync(entry).isFile()) return [entry];
  return readdirSync(entry)
    .sort()
    .flatMap((name) => listFiles(path.join(entry, name)));
}

/**
 * @param {string} file
 * @returns {string | undefined} the contents of `file`, if it exists
 */
export function readOptionalFile(file) {
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}
