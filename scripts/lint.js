// npm run lint [-- FILES]
import { setUpProject } from "./setup/index.js";
import { lintFiles } from "./steps/lint.js";
import { buildPackage } from "./steps/package.js";

const entries = process.argv.slice(2);
setUpProject(["emscripten", "tools", "gcc", "native", "lint"]);
// ESLint reads the types of the generated files. A check of a few files takes the last build's.
if (entries.length === 0) await buildPackage();
await lintFiles(entries);
