// npm run build:package
import { setUpProject } from "./setup/index.js";
import { buildPackage } from "./steps/package.js";

setUpProject();
await buildPackage();
