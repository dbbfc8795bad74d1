// npm run build:wasm
import { setUpProject } from "./setup/index.js";
import { buildWasm } from "./steps/wasm.js";

setUpProject();
await buildWasm();
