// Writes the fuzz targets' seeds and regression inputs as files, in a directory for each target.
import { runNodeScript } from "../lib/process.js";
import { buildDescriptors } from "./descriptors.js";

export const SEEDS = "build/generated/seeds";

export function buildSeeds() {
  buildDescriptors();
  runNodeScript("tests/fuzz/write-seeds.js", [SEEDS]);
}
