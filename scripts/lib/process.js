// Finds and runs programs.
import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import path from "node:path";

/** @typedef {Record<string, string | undefined>} Environment variables to add to `process.env` */

/**
 * Prints `message` without a stack trace, and exits with status 1.
 * @param {string} message
 * @returns {never}
 */
export function exitWithError(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/**
 * Runs `program` with inherited standard streams, and exits if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Environment} [environment]
 */
export function runProgram(program, args, environment = {}) {
  const env = { ...process.env, ...environment };
  const { status, signal, error } = spawnSync(program, args, { stdio: "inherit", env });
  if (status === 0) return;
  const name = path.basename(program === process.execPath ? args[0] : program);
  exitWithError(`${name} failed: ${error?.message ?? signal ?? `exit status ${String(status)}`}`);
}

/**
 * Runs `script` with the current Node.js executable.
 * @param {string} script
 * @param {string[]} args
 * @param {Environment} [environment]
 */
export function runNodeScript(script, args, environment) {
  runProgram(process.execPath, [script, ...args], environment);
}

/**
 * Runs the executable `command` of an npm dependency.
 * @param {string} command
 * @param {string[]} args
 * @param {Environment} [environment]
 */
export function runNpmTool(command, args, environment) {
  runNodeScript(path.join("node_modules", ".bin", command), args, environment);
}

/**
 * @param {string} program
 * @returns {string | undefined} the absolute path of `program`, if it is on PATH
 */
export function findExecutable(program) {
  const directories = (process.env.PATH ?? "").split(path.delimiter);
  return directories.map((directory) => path.resolve(directory, program)).find(isExecutable);
}

/** @param {string} file */
export function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns whether `program` is on PATH and reports at least `minVersion`.
 * @param {string} program
 * @param {string} minVersion
 */
export function hasVersion(program, minVersion) {
  if (!findExecutable(program)) return false;
  const { stdout } = spawnSync(program, ["--version"], { encoding: "utf8" });
  const version = /\d+\.\d+(\.\d+)?/.exec(stdout)?.[0];
  return version !== undefined && version.localeCompare(minVersion, "en", { numeric: true }) >= 0;
}

/**
 * @param {string[]} directories
 * @returns {Environment} a PATH that starts with `directories`
 */
export function prependToPath(directories) {
  return { PATH: [...directories, process.env.PATH].join(path.delimiter) };
}
