// Checks formatting, then runs ESLint and clang-tidy.
import { runNpmTool } from "../lib/process.js";
import { selectFiles } from "../lib/selection.js";
import { formatFiles } from "./format.js";
import { runClangTidy } from "./tidy.js";

/** @param {string[]} entries files and directories; an empty list selects the entire project */
export async function checkFormatAndScripts(entries) {
  const { scripts } = selectFiles(entries);
  console.log("Checking formatting");
  await formatFiles(entries, "check");
  if (scripts.length > 0) {
    console.log("Running ESLint");
    runNpmTool("eslint", ["--max-warnings=0", "--no-warn-ignored", ...scripts]);
  }
}

/** @param {string[]} entries as for `checkFormatAndScripts` */
export async function lintFiles(entries) {
  await checkFormatAndScripts(entries);
  await runClangTidy(selectFiles(entries).cpp);
}
