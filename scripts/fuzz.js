// npm run fuzz [-- [TARGET] [SECONDS]]
import { mkdirSync, readdirSync } from "node:fs";
import { buildPreset } from "./lib/cmake.js";
import { exitWithError, runProgram } from "./lib/process.js";
import { setUpProject } from "./setup/index.js";
import { getNativeToolchain } from "./setup/toolchain.js";
import { buildSeeds, SEEDS } from "./steps/seeds.js";

const args = process.argv.slice(2);
const seconds = /^[1-9]\d*$/.test(args.at(-1) ?? "") ? args.splice(-1)[0] : "60";

setUpProject(["tools", "native", "fuzz"]);
buildSeeds();
const known = readdirSync(SEEDS);
const unknown = args.find((target) => !known.includes(target));
if (unknown !== undefined)
  exitWithError(`Unknown fuzz target ${unknown}: expected one of ${known.join(", ")}.`);

const toolchain = await getNativeToolchain("fuzz");
buildPreset("fuzz", toolchain, ["fuzzer"]);

for (const target of args.length > 0 ? args : known) {
  console.log(`\nFuzzing ${target} for ${seconds} s`);
  const corpus = `build/corpus/${target}`;
  mkdirSync(corpus, { recursive: true });
  const flags = [
    `-max_total_time=${seconds}`,
    `-artifact_prefix=${corpus}-`,
    "-timeout=20",
    // Without this flag, the few long seeds take most of the time.
    "-entropic_scale_per_exec_time=1",
  ];
  runProgram("build/fuzz/tests/native/fuzzer", [...flags, corpus, `${SEEDS}/${target}`], {
    TENSORPROTO_FUZZ_TARGET: target,
    UBSAN_OPTIONS: process.env.UBSAN_OPTIONS ?? "print_stacktrace=1",
    ...toolchain.environment,
  });
}
