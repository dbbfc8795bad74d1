// npm run typecheck [-- DIRECTORIES]
import { setUpProject } from "./setup/index.js";
import { buildPackage } from "./steps/package.js";
import { checkTypes } from "./steps/types.js";

setUpProject();
await buildPackage();
checkTypes(process.argv.slice(2));
