// Prevents two checkouts from installing into the same directory concurrently.
import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readOptionalFile } from "../lib/files.js";

/**
 * @param {string} file contains the ID of the process that holds the lock
 * @param {() => void} action
 */
export async function runWithLock(file, action) {
  for (let attempt = 0; !tryLock(file); attempt++) {
    if (attempt === 1) console.log(`Waiting for the install that holds ${file}`);
    await sleep(1000);
    if (!isRunning(Number(readOptionalFile(file)))) rmSync(file, { force: true });
  }
  try {
    action();
  } finally {
    rmSync(file, { force: true });
  }
}

/** @param {string} file */
function tryLock(file) {
  try {
    writeFileSync(file, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "EEXIST") return false;
    throw error;
  }
}

/** @param {number} pid */
function isRunning(pid) {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === "EPERM";
  }
}
