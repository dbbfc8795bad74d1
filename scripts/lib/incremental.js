// Skips a step whose inputs are the same as when it last succeeded.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { listFiles, readOptionalFile } from "./files.js";

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {string} output a file or directory that the step writes
 * @property {string[]} [inputs] files and directories that the step reads
 * @property {string[]} [settings] other values that affect the output
 */

/**
 * @param {Step} step
 * @param {() => void} action
 */
export function runIfChanged({ name, output, inputs = [], settings = [] }, action) {
  const hash = createHash("sha256").update(JSON.stringify(settings));
  for (const file of inputs.flatMap(listFiles)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest("hex");

  const stamp = path.join("build", "stamps", name);
  if (existsSync(output) && readOptionalFile(stamp) === digest) return;
  rmSync(stamp, { force: true });
  action();
  mkdirSync(path.dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}
