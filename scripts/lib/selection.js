// Groups the path arguments of `lint` and `format` by the tool that processes them.
import { existsSync } from "node:fs";
import path from "node:path";
import { listFiles } from "./files.js";
import { exitWithError } from "./process.js";

/** @param {string} file */
const isCpp = (file) => /\.(cc|h)$/.test(file);

/**
 * @param {string[]} entries files and directories; an empty list selects the entire project
 * @returns {{ cpp: string[], scripts: string[], others: string[] }} paths for the clang tools, for
 *   ESLint and for Prettier
 */
export function selectFiles(entries) {
  if (entries.length === 0) {
    const cpp = ["src", "tests"].flatMap(listFiles).filter(isCpp);
    return { cpp, scripts: ["."], others: ["."] };
  }
  const files = entries.flatMap((entry) => {
    const resolved = path.resolve(process.env.INIT_CWD ?? ".", entry);
    if (!existsSync(resolved)) exitWithError(`No such file or directory: ${entry}`);
    return listFiles(path.relative(".", resolved) || ".");
  });
  return {
    cpp: files.filter(isCpp),
    scripts: files.filter((file) => /\.[jt]sx?$/.test(file)),
    others: files.filter((file) => !isCpp(file)),
  };
}
