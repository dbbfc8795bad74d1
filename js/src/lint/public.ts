export { lintFile } from "./lint-file.js";
export { applyFix, lintMessage, lintText } from "./lint-message.js";
export { listLintRules } from "./rules.js";
export type { FieldEdit, Finding, LintOptions, LintRule } from "./types.js";
export { suggestTextFixes, type TextFixOptions } from "./fixes/suggest-fixes.js";
export type { TextFix } from "./fixes/types.js";
