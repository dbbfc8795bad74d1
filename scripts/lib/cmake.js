// Configures and builds a preset of CMakePresets.json.
import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { runIfChanged } from "./incremental.js";
import { runProgram } from "./process.js";

/**
 * Configures build/<preset> if necessary, and builds targets in it.
 * @param {"wasm" | "sanitizers" | "fuzz"} preset
 * @param {import("../setup/toolchain.js").Toolchain} toolchain
 * @param {string[]} [ninjaArguments] the targets; the default is all
 */
export function buildPreset(preset, { cmakeArguments, environment }, ninjaArguments = []) {
  const buildDirectory = `build/${preset}`;
  const step = {
    name: `configure-${preset}`,
    inputs: ["CMakePresets.json"],
    settings: [process.cwd(), ...cmakeArguments],
    output: `${buildDirectory}/build.ninja`,
  };
  runIfChanged(step, () => {
    // CMake cannot move a configured build directory to another compiler or path.
    rmSync(buildDirectory, { recursive: true, force: true });
    runProgram("cmake", ["--preset", preset, ...cmakeArguments], environment);
  });
  const jobs = `-j${String(availableParallelism())}`;
  runProgram("ninja", ["-C", buildDirectory, jobs, ...ninjaArguments], environment);
}
