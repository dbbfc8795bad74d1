// Writes dist/types, and the CommonJS entry points.
//
// Most settings of TypeScript let ESM import CommonJS, but not the reverse. So the declarations are
// CommonJS, and each entry point has an ESM declaration file that re-exports them.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { listFiles } from "../lib/files.js";
import { runIfChanged } from "../lib/incremental.js";
import { runNpmTool } from "../lib/process.js";

const OUTPUT = "dist/types";

/** Maps each entry point to the module that Node.js runs for it. */
const ENTRIES = { index: "index.node.js", descriptions: "descriptions.js" };

export function emitDeclarations() {
  const configs = ["tsconfig.json", "tsconfig.build.json", "package-lock.json"];
  const inputs = ["js/src", ...configs, import.meta.filename];
  runIfChanged({ name: "declarations", inputs, output: OUTPUT }, () => {
    console.log("Writing the type declarations");
    rmSync(OUTPUT, { recursive: true, force: true });
    runNpmTool("tsc", ["--project", "tsconfig.build.json"]);
    removeUnreachableDeclarations();
    writeFileSync(`${OUTPUT}/package.json`, '{ "type": "commonjs" }\n');
  });
  for (const [name, module] of Object.entries(ENTRIES)) {
    writeFileSync(`${OUTPUT}/${name}.d.mts`, `export * from "./${name}.js";\n`);
    writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${module}");\n`);
  }
}

/** tsc emits declarations for every source, including those that no public type references. */
function removeUnreachableDeclarations() {
  const reached = new Set(Object.keys(ENTRIES).map((name) => path.join(OUTPUT, `${name}.d.ts`)));
  for (const file of reached) {
    for (const [, module] of readFileSync(file, "utf8").matchAll(/"(\.\.?\/[\w./-]+)\.js"/g)) {
      reached.add(path.join(path.dirname(file), `${module}.d.ts`));
    }
  }
  for (const file of listFiles(OUTPUT)) if (!reached.has(file)) rmSync(file);
}
