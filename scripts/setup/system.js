// Lists what the system must provide instead of each conda-forge environment.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { findExecutable, hasVersion } from "../lib/process.js";

/** The prefixes that are searched for system libraries. */
export const SYSTEM_PREFIXES = [
  ...(process.env.CMAKE_PREFIX_PATH ?? "").split(path.delimiter),
  process.env.CONDA_PREFIX ?? "",
  "/opt/homebrew",
  "/usr/local",
  "/usr",
].filter((prefix) => prefix !== "");

/** @param {string} header */
const hasHeader = (header) =>
  SYSTEM_PREFIXES.some((prefix) => existsSync(path.join(prefix, "include", header)));

/** @param {string} names the operand of Python's import statement */
const hasPythonModules = (names) => spawnSync("python3", ["-c", `import ${names}`]).status === 0;

/** @type {Record<import("./conda.js").EnvironmentName, Record<string, () => boolean>>} */
const REQUIREMENTS = {
  emscripten: { "Emscripten 4.0.9 or later": () => hasVersion("emcc", "4.0.9") },
  // An Emscripten SDK includes its own Binaryen.
  binaryen: {},
  tools: {
    "CMake 4.4 or later": () => hasVersion("cmake", "4.4"),
    Ninja: () => findExecutable("ninja") !== undefined,
    fmt: () => hasHeader("fmt/format.h"),
    fast_float: () => hasHeader("fast_float/fast_float.h"),
  },
  gcc: { "g++ 16 or later": () => hasVersion("g++", "16") },
  native: {
    GoogleTest: () => hasHeader("gtest/gtest.h"),
    libprotobuf: () => hasHeader("google/protobuf/message.h"),
    SIMDe: () => hasHeader("simde/wasm/simd128.h"),
    zlib: () => hasHeader("zlib.h"),
    Snappy: () => hasHeader("snappy.h"),
  },
  lint: {
    "clang-format 22 or later": () => hasVersion("clang-format", "22"),
    "clang-tidy 22 or later": () => hasVersion("clang-tidy", "22"),
  },
  fuzz: { "clang++ 22 or later": () => hasVersion("clang++", "22") },
  glibc: { "glibc 2.38 or later": () => process.platform !== "linux" || hasVersion("ldd", "2.38") },
  runtimes: {
    "Deno 2.8 or later": () => hasVersion("deno", "2.8"),
    "Bun 1.3 or later": () => hasVersion("bun", "1.3"),
  },
  firefox: { Firefox: () => findExecutable("firefox") !== undefined },
  tensorflow: {
    "python3 with tensorflow, tf-keras, tensorboardX and safetensors": () =>
      hasPythonModules("tensorflow, tf_keras, tensorboardX, safetensors"),
  },
  dataframes: {
    "python3 with pyarrow, duckdb and pyspark": () => hasPythonModules("pyarrow, duckdb, pyspark"),
    Java: () => findExecutable("java") !== undefined,
  },
};

/**
 * @param {import("./conda.js").EnvironmentName} name
 * @returns {string[]} the requirements that the system does not satisfy
 */
export function listMissingRequirements(name) {
  return Object.entries(REQUIREMENTS[name])
    .filter(([, isSatisfied]) => !isSatisfied())
    .map(([requirement]) => requirement);
}
