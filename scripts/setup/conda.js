// Installs pinned conda-forge packages into a cache that all checkouts share.
import { hash } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { findExecutable, runProgram } from "../lib/process.js";
import { runWithLock } from "./lock.js";

const PACKAGES = {
  emscripten: ["emscripten=4.0.9"],
  // The emscripten package depends on Binaryen 117, which rejects the options that it passes.
  binaryen: ["binaryen=121"],
  tools: ["cmake=4.4.4", "ninja=1.13.2", "fmt=12.2.0", "fast_float=8.1.0"],
  gcc: ["gxx=16.2.0"],
  native: ["gtest=1.18.0", "libprotobuf=7.35.1", "simde=0.8.2", "zlib=1.3.2", "snappy=1.2.2"],
  // clang-tidy needs the built-in headers of the compiler.
  lint: ["clang-tools=22.1.0", "clang-22=22.1.0"],
  fuzz: ["clangxx=22.1.0", "compiler-rt=22.1.0"],
  glibc: ["sysroot_linux-64=2.39", "libstdcxx=15.2.0", "libgcc=15.2.0"],
  runtimes: ["deno=2.8.0", "bun=1.3.11"],
  firefox: [
    "firefox=157.0",
    "geckodriver=0.37.1",
    // The firefox package does not declare these dependencies.
    ...(process.platform === "linux" ? ["gtk3=3.24.43", "alsa-lib=1.2.16.1"] : []),
  ],
  tensorflow: [
    "tensorflow-cpu=2.19.1",
    "python=3.12",
    "safetensors=0.8.0",
    "tensorboardx=2.6.2.2",
    "crc32c=2.8",
    "tf-keras=2.19.0",
  ],
  // Spark 4.1 runs on Java 17 or 21.
  dataframes: ["pyarrow=25.0.0", "python-duckdb=1.5.1", "pyspark=4.1.2", "openjdk=21"],
};

/** @typedef {keyof typeof PACKAGES} EnvironmentName */

const CACHE_DIRECTORY = path.resolve(
  process.env.TENSORPROTO_CACHE ||
    path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "tensorproto"),
);

/**
 * The prefix contains a hash of the package list, so a changed version creates a new environment.
 * @param {EnvironmentName} name
 */
const getPrefix = (name) =>
  path.join(CACHE_DIRECTORY, `${name}-${hash("sha256", PACKAGES[name].join()).slice(0, 8)}`);

/**
 * The marker is written last, so an environment without it is incomplete.
 * @param {EnvironmentName} name
 */
const getMarkerPath = (name) => path.join(getPrefix(name), ".complete");

/**
 * Returns whether the environment is installed or can be installed.
 * @param {EnvironmentName} name
 */
export function isCondaAvailable(name) {
  return existsSync(getMarkerPath(name)) || findExecutable("micromamba") !== undefined;
}

/**
 * Installs the environment unless it is already installed.
 * @param {EnvironmentName} name
 * @returns {Promise<string>} the prefix of the environment
 */
export async function installCondaEnvironment(name) {
  const prefix = getPrefix(name);
  if (existsSync(getMarkerPath(name))) return prefix;

  mkdirSync(CACHE_DIRECTORY, { recursive: true });
  await runWithLock(`${prefix}.lock`, () => {
    if (existsSync(getMarkerPath(name))) return;
    console.log(`Installing ${PACKAGES[name].join(", ")} into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    const flags = ["--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
    runProgram("micromamba", ["create", ...flags, ...PACKAGES[name]]);
    writeFileSync(getMarkerPath(name), "");
  });
  return prefix;
}
