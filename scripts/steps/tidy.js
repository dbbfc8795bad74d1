// Runs clang-tidy through Ninja, which skips the sources that passed and have not changed.
import { existsSync } from "node:fs";
import { buildPreset } from "../lib/cmake.js";
import { getNativeToolchain, getWasmToolchain } from "../setup/toolchain.js";

/**
 * A header is checked through the source with the same name, or else through all sources.
 * @param {string[]} files
 * @returns {string[]} Ninja arguments, with which it continues after a failure
 */
function getNinjaArguments(files) {
  const sources = files.map((file) => file.replace(/\.h$/, ".cc"));
  const stamps = sources.map((source) => `tidy/${source}.ok`);
  return ["-k0", ...(sources.every(existsSync) ? stamps : ["tidy"])];
}

/**
 * @param {string} file
 * @returns the build that compiles `file`; tests/cpp-library is a separate CMake project
 */
function getBuildName(file) {
  if (/^(src\/(api|include)|tests\/(native|fuzz))\//.test(file)) return "native";
  return file.startsWith("src/") ? "wasm" : "none";
}

/** @param {string[]} files C++ sources and headers */
export async function runClangTidy(files) {
  const { wasm, native } = Object.groupBy(files, getBuildName);
  if (wasm) buildPreset("wasm", await getWasmToolchain("lint"), getNinjaArguments(wasm));
  if (native)
    buildPreset("sanitizers", await getNativeToolchain("lint"), getNinjaArguments(native));
}
