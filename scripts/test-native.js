// npm run test:native [-- GOOGLETEST ARGUMENTS]
import { setUpProject } from "./setup/index.js";
import { runNativeTests } from "./steps/native-tests.js";

setUpProject(["tools", "gcc", "native"]);
await runNativeTests(process.argv.slice(2));
