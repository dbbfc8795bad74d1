import type { Finding } from "tensorproto";
import { printError } from "./io/stderr.js";
import { escapeLineFeeds } from "./view/text.js";

/** Prints `file:line:column: warning: reason [rule]`, as editors and CI systems expect, and the fix. */
export function printFinding(name: string, finding: Finding, severity: "warning" | "error"): void {
  const { rule, reason, fix, file, path, line, column = 1 } = finding;
  const location = line === undefined ? name : `${name}:${line}:${column}`;
  const subject = file ?? (line === undefined ? path : undefined);
  const suffix = subject === undefined ? "" : ` (in ${subject})`;
  printError(escapeLineFeeds(`${location}: ${severity}: ${reason}${suffix} [${rule}]`));
  printError(escapeLineFeeds(`  fix: ${fix}`));
}

/** Returns the `warnings` member of a JSON result. It omits `edits`, whose values need not be JSON. */
export function createWarningsJson(findings: readonly Finding[]): object {
  const warnings = findings.map(({ rule, reason, fix, file, path, line, column }) => {
    return { rule, message: reason, fix, file, path, line, column };
  });
  return warnings.length === 0 ? {} : { warnings };
}
