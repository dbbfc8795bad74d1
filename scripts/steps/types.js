// Checks the types of all source. It needs the built package, for the generated files.
import { runNpmTool } from "../lib/process.js";

/** @param {string[]} projects directories that hold a tsconfig.json; an empty list selects all */
export function checkTypes(projects) {
  for (const project of projects.length > 0 ? projects : [".", "web-demo"]) {
    console.log(`Checking types: ${project}`);
    runNpmTool("tsc", ["--project", project, "--noEmit"]);
  }
}
