// npm run build
import { setUpProject } from "./setup/index.js";
import { buildPackage } from "./steps/package.js";
import { buildPage } from "./steps/page.js";

setUpProject();
await buildPackage();
buildPage();
