// Reinstalls node_modules when it differs from the lock file.
import { readOptionalFile } from "../lib/files.js";
import { runProgram } from "../lib/process.js";

/** @typedef {Partial<Record<string, { version?: string, optional?: boolean }>>} Packages */

/** @param {string} lockFile */
function readLockedPackages(lockFile) {
  /** @type {unknown} */
  const lock = JSON.parse(readOptionalFile(lockFile) ?? "{}");
  return /** @type {{ packages?: Packages }} */ (lock).packages ?? {};
}

export function installDependencies() {
  const installed = readLockedPackages("node_modules/.package-lock.json");
  const isCurrent = Object.entries(readLockedPackages("package-lock.json")).every(
    ([directory, expected]) =>
      directory === "" ||
      installed[directory]?.version === expected?.version ||
      (expected?.optional === true && !installed[directory]),
  );
  if (!isCurrent) runProgram("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]);
}
