// npm run test:browsers [-- VITEST ARGUMENTS]
import { runNpmTool } from "./lib/process.js";
import { setUpProject } from "./setup/index.js";
import { findFirefox } from "./setup/runtimes.js";
import { buildPackage } from "./steps/package.js";
import { buildPage } from "./steps/page.js";

setUpProject();
await buildPackage();
buildPage();
runNpmTool(
  "vitest",
  ["run", "--config", "tests/browsers/vitest.config.js", ...process.argv.slice(2)],
  await findFirefox(),
);
