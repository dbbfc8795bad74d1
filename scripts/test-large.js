// npm run test:large [-- VITEST ARGUMENTS]
import { setUpProject } from "./setup/index.js";
import { runJsTests } from "./steps/js-tests.js";
import { buildPackage } from "./steps/package.js";

setUpProject();
await buildPackage();
await runJsTests(["--config=vitest.large.config.js", ...process.argv.slice(2)]);
