// npm pack and npm publish. It prints to stderr, because callers read the tarball's name from stdout.
import { rmSync } from "node:fs";
import { setUpProject } from "./setup/index.js";
import { buildPackage } from "./steps/package.js";

setUpProject();
// All of dist/ is packed, so it must contain no output of an earlier build.
rmSync("dist", { recursive: true, force: true });
await buildPackage();
