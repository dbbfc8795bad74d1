// Runs js/generator over the descriptor set.
import { mkdirSync, rmSync } from "node:fs";
import { buildBundle } from "../lib/bundle.js";
import { runIfChanged } from "../lib/incremental.js";
import { runNodeScript } from "../lib/process.js";
import { DESCRIPTORS, WELL_KNOWN_DESCRIPTORS } from "./descriptors.js";

const GENERATOR = "build/generated/generator.js";
const OUTPUT = "js/src/generated";

export async function generateSources() {
  await buildBundle({
    entryPoints: ["js/generator/main.ts"],
    outfile: GENERATOR,
    platform: "node",
  });
  const inputs = [GENERATOR, DESCRIPTORS, WELL_KNOWN_DESCRIPTORS];
  runIfChanged({ name: "generate", inputs, output: OUTPUT }, () => {
    console.log(`Generating ${OUTPUT}`);
    rmSync(OUTPUT, { recursive: true, force: true });
    mkdirSync(OUTPUT, { recursive: true });
    runNodeScript(GENERATOR, [DESCRIPTORS, WELL_KNOWN_DESCRIPTORS, OUTPUT]);
  });
}
