// Applies or checks formatting, with clang-format and Prettier.
import { runProgram, runNpmTool } from "../lib/process.js";
import { selectFiles } from "../lib/selection.js";
import { addPrefixesToPath, installEnvironments } from "../setup/toolchain.js";

/**
 * @param {string[]} entries files and directories; an empty list selects the entire project
 * @param {"write" | "check"} mode
 */
export async function formatFiles(entries, mode) {
  const { cpp, others } = selectFiles(entries);
  if (cpp.length > 0) {
    const environment = addPrefixesToPath(await installEnvironments("lint"));
    const flags = mode === "write" ? ["-i"] : ["--dry-run", "--Werror"];
    runProgram("clang-format", [...flags, ...cpp], environment);
  }
  if (others.length > 0) {
    runNpmTool("prettier", [
      `--${mode}`,
      "--cache",
      "--ignore-unknown",
      "--log-level=warn",
      ...others,
    ]);
  }
}
