// npm run test:interop [-- VITEST ARGUMENTS]
import { runNpmTool } from "./lib/process.js";
import { setUpProject } from "./setup/index.js";
import { installEnvironments } from "./setup/toolchain.js";
import { buildPackage } from "./steps/package.js";

const PYTHON_ENVIRONMENTS = /** @type {const} */ (["tensorflow", "dataframes"]);

setUpProject(["emscripten", "tools", ...PYTHON_ENVIRONMENTS]);
await buildPackage();
// Installed in advance, so that the download does not count against the timeout of a test.
await installEnvironments(...PYTHON_ENVIRONMENTS);
runNpmTool("vitest", [
  "run",
  "--config",
  "tests/interop/vitest.config.js",
  ...process.argv.slice(2),
]);
