// npm run test:installs [-- VITEST ARGUMENTS]
import { runNpmTool } from "./lib/process.js";
import { findChromium } from "./setup/chromium.js";
import { setUpProject } from "./setup/index.js";
import { findFirefox, findRuntimes } from "./setup/runtimes.js";
import { buildPackage } from "./steps/package.js";

setUpProject(["emscripten", "tools", "gcc", "native", "runtimes", "firefox"]);
await buildPackage();
runNpmTool(
  "vitest",
  ["run", "--config", "tests/installs/vitest.config.js", ...process.argv.slice(2)],
  { CHROME_BIN: await findChromium(), ...(await findRuntimes()), ...(await findFirefox()) },
);
