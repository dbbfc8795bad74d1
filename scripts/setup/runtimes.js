// Finds or installs Deno, Bun and Firefox, for the install and browser tests.
import path from "node:path";
import { findExecutable } from "../lib/process.js";
import { installCondaEnvironment, isCondaAvailable } from "./conda.js";

/** @typedef {import("../lib/process.js").Environment} Environment */

/** @returns {Promise<Environment>} the paths of Deno and Bun */
export async function findRuntimes() {
  if (!isCondaAvailable("runtimes")) {
    return { DENO_BIN: findExecutable("deno"), BUN_BIN: findExecutable("bun") };
  }
  const prefix = await installCondaEnvironment("runtimes");
  return { DENO_BIN: path.join(prefix, "bin/deno"), BUN_BIN: path.join(prefix, "bin/bun") };
}

/** @returns {Promise<Environment>} the paths of Firefox and its WebDriver server */
export async function findFirefox() {
  if (!isCondaAvailable("firefox")) {
    return {
      FIREFOX_BIN: findExecutable("firefox"),
      GECKODRIVER_BIN: findExecutable("geckodriver"),
    };
  }
  const prefix = await installCondaEnvironment("firefox");
  return {
    FIREFOX_BIN: path.join(prefix, "bin/FirefoxApp/firefox"),
    GECKODRIVER_BIN: path.join(prefix, "bin/geckodriver"),
    // Its own libraries go before the environment's of the same names.
    FIREFOX_LIBRARY_PATH: ["bin/FirefoxApp", "lib"]
      .map((directory) => path.join(prefix, directory))
      .join(path.delimiter),
  };
}
