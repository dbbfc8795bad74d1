// Every command calls `setUpProject` first. No npm package can be imported before it returns.
import { exitWithError } from "../lib/process.js";
import { installDependencies } from "./dependencies.js";
import { checkRequirements } from "./toolchain.js";

const MIN_NODE_VERSION = 26;

/** @param {import("./conda.js").EnvironmentName[]} environments those that the command uses */
export function setUpProject(environments = ["emscripten", "tools"]) {
  if (Number.parseInt(process.versions.node) < MIN_NODE_VERSION) {
    exitWithError(
      `tensorproto requires Node.js ${String(MIN_NODE_VERSION)} or later; ` +
        `${process.execPath} is Node.js ${process.versions.node}.`,
    );
  }
  checkRequirements(environments);
  installDependencies();
}
