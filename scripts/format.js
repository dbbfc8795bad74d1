// npm run format [-- FILES]
import { setUpProject } from "./setup/index.js";
import { formatFiles } from "./steps/format.js";

setUpProject([]);
await formatFiles(process.argv.slice(2), "write");
