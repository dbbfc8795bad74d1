// npm run bench [-- [SUITE] ARGUMENTS]. A suite is a script in tests/bench; docs/speed.md lists them.
import { existsSync } from "node:fs";
import { runNodeScript } from "./lib/process.js";
import { setUpProject } from "./setup/index.js";
import { buildPackage } from "./steps/package.js";
import { buildPage } from "./steps/page.js";

const args = process.argv.slice(2);
const suite = existsSync(`tests/bench/${args[0]}.js`) ? args.splice(0, 1)[0] : "run";

setUpProject();
await buildPackage();
if (suite === "page") buildPage();
runNodeScript(`tests/bench/${suite}.js`, args);
