import { join } from "node:path";
import { installCondaEnvironment, isCondaAvailable } from "../../scripts/setup/conda.js";

/** Installs the environment of scripts/setup/conda.js. Without micromamba, it is the system's. */
export async function getPythonPath(environment = "tensorflow") {
  if (!isCondaAvailable(environment)) return "python3";
  return join(await installCondaEnvironment(environment), "bin", "python3");
}
