// Selects the compilers and C++ libraries, and installs those that are missing.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { exitWithError, prependToPath } from "../lib/process.js";
import { installCondaEnvironment, isCondaAvailable } from "./conda.js";
import { listMissingRequirements, SYSTEM_PREFIXES } from "./system.js";

/**
 * @typedef {import("./conda.js").EnvironmentName} EnvironmentName
 * @typedef {object} Toolchain
 * @property {string[]} cmakeArguments the arguments that configure a build directory
 * @property {import("../lib/process.js").Environment} environment for the toolchain's programs
 *   only: its PATH can contain Emscripten's own Node.js, which must not run the tests
 */

/**
 * Exits with one message that lists everything that can be neither found nor installed.
 * @param {EnvironmentName[]} names
 */
export function checkRequirements(names) {
  const missing = names.filter((name) => !isCondaAvailable(name)).flatMap(listMissingRequirements);
  if (missing.length === 0) return;
  exitWithError(
    "Install micromamba (https://mamba.readthedocs.io) and run this command again, " +
      `or install these requirements:\n${missing.map((item) => `  - ${item}`).join("\n")}`,
  );
}

/**
 * @param {EnvironmentName[]} names
 * @returns {Promise<string[]>} the prefixes of those that the system does not have to provide
 */
export async function installEnvironments(...names) {
  checkRequirements(names);
  const prefixes = [];
  for (const name of names.filter(isCondaAvailable)) {
    prefixes.push(await installCondaEnvironment(name));
  }
  return prefixes;
}

/** @param {string[]} prefixes */
export const addPrefixesToPath = (prefixes) =>
  prependToPath(prefixes.map((prefix) => path.join(prefix, "bin")));

/** @param {string[]} prefixes */
const formatPrefixPath = (prefixes) =>
  `-DCMAKE_PREFIX_PATH=${(prefixes.length > 0 ? prefixes : SYSTEM_PREFIXES).join(";")}`;

/**
 * @param {EnvironmentName[]} extraPrograms further environments for PATH
 * @returns {Promise<Toolchain & { emscriptenRoot: string }>}
 */
export async function getWasmToolchain(...extraPrograms) {
  const tools = await installEnvironments("tools");
  const programs = await installEnvironments("emscripten", ...extraPrograms);
  const environment = addPrefixesToPath([...tools, ...programs]);
  if (isCondaAvailable("binaryen")) {
    environment.EM_BINARYEN_ROOT = await installCondaEnvironment("binaryen");
  }
  const emscriptenRoot = execFileSync("em-config", ["EMSCRIPTEN_ROOT"], {
    env: { ...process.env, ...environment },
    encoding: "utf8",
  }).trim();
  const cmakeArguments = [
    formatPrefixPath(tools),
    `--toolchain=${emscriptenRoot}/cmake/Modules/Platform/Emscripten.cmake`,
    `-DTENSORPROTO_PROFILE=${process.env.TENSORPROTO_PROFILE || "OFF"}`,
  ];
  return { cmakeArguments, environment, emscriptenRoot };
}

/**
 * Uses the system's GCC if it is recent enough.
 * @param {EnvironmentName[]} extraPrograms further environments for PATH
 * @returns {Promise<Toolchain>}
 */
export async function getNativeToolchain(...extraPrograms) {
  const libraries = await installEnvironments("tools", "native");
  const compiler =
    listMissingRequirements("gcc").length > 0 ? await installEnvironments("gcc") : [];
  const programs = await installEnvironments(...extraPrograms);
  return {
    cmakeArguments: [formatPrefixPath(libraries)],
    environment: { ...addPrefixesToPath([...libraries, ...compiler, ...programs]), CXX: "g++" },
  };
}
