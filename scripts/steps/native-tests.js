// Builds and runs the GoogleTest suites, with ASan and UBSan.
import { buildPreset } from "../lib/cmake.js";
import { runProgram } from "../lib/process.js";
import { getNativeToolchain } from "../setup/toolchain.js";
import { buildSeeds } from "./seeds.js";

/** @param {string[]} args for GoogleTest, such as --gtest_filter */
export async function runNativeTests(args) {
  buildSeeds();
  const toolchain = await getNativeToolchain();
  buildPreset("sanitizers", toolchain);
  runProgram("build/sanitizers/tests/native/native_tests", args, {
    UBSAN_OPTIONS: process.env.UBSAN_OPTIONS ?? "print_stacktrace=1",
    ...toolchain.environment,
  });
}
