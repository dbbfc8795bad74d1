// Usage: node write-seeds.js OUTPUT_DIRECTORY
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { findings } from "./findings.js";
import { seeds } from "./seeds.js";

const [root] = process.argv.slice(2);
rmSync(root, { recursive: true, force: true });
for (const [target, createSeeds] of Object.entries(seeds)) {
  mkdirSync(`${root}/${target}`, { recursive: true });
  for (const [name, input] of Object.entries({ ...createSeeds(), ...findings[target] })) {
    writeFileSync(`${root}/${target}/${name.replaceAll(/\W+/g, "-")}`, input);
  }
}
