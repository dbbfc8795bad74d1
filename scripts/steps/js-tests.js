// Runs the vitest suites against the built package.
import { runNpmTool } from "../lib/process.js";
import { findChromium } from "../setup/chromium.js";

/** @param {string[]} args for vitest, such as the files to run */
export async function runJsTests(args) {
  runNpmTool("vitest", ["run", ...args], { CHROME_BIN: await findChromium() });
}
