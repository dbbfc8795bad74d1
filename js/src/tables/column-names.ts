import { throwOptionError } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { runCall } from "../wasm/instance.js";
import { formatSuggestion } from "../wasm/transfer.js";

/** Distinguishes the column of a feature list from that of a context feature of the same name. */
export const FEATURE_LIST_PREFIX = "featureLists/";

/** Validates the option `columns`, and removes repeated names. */
export function requireColumnNames(columns: unknown): string[] | undefined {
  if (columns === undefined || columns === null) return undefined;
  const isValid =
    Array.isArray(columns) &&
    columns.length > 0 &&
    Array.from(columns).every((name) => typeof name === "string" && name.isWellFormed());
  if (!isValid) throwOptionError("columns must be a non-empty array of names", columns);
  return [...new Set(columns as string[])];
}

export function checkColumnsExist(
  names: Iterable<string>,
  available: ReadonlySet<string> | ReadonlyMap<string, unknown>,
): void {
  for (const name of names) {
    if (available.has(name)) continue;
    const suggestion = runCall(undefined, () => formatSuggestion(name, available.keys()));
    const reason = `there is no column ${formatName(name)}${suggestion}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
}
