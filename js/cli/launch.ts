#!/usr/bin/env node
// Node's compile cache applies only to the modules that are loaded after it is enabled.
const { createRequire, enableCompileCache } = process.getBuiltinModule("node:module");
enableCompileCache();
const main = createRequire(import.meta.url)("./cli-main.cjs") as typeof import("./main.js");
await main.runCommandLine(process.argv.slice(2));
