// npm start [-- VITE ARGUMENTS]
import { setUpProject } from "./setup/index.js";
import { buildPackage } from "./steps/package.js";
import { buildPage, servePage } from "./steps/page.js";

setUpProject();
await buildPackage();
buildPage();
servePage(process.argv.slice(2));
