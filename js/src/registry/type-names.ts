import { throwArgumentError } from "../base/arguments.js";
import { runCall } from "../wasm/instance.js";
import { formatSuggestion } from "../wasm/transfer.js";
import { formatValue, TensorProtoError } from "../base/errors.js";

/** Returns the elements of `fullNames` that match a full name, a suffix or an `Any`'s type URL. */
export function matchTypeName(name: unknown, fullNames: readonly string[]): string[] {
  if (typeof name !== "string") throwArgumentError("a type's name", name);
  const requestedName = name.slice(name.lastIndexOf("/") + 1).replace(/^\./, "");
  if (fullNames.includes(requestedName)) return [requestedName];
  const matches = fullNames.filter((fullName) => fullName.endsWith(`.${requestedName}`));
  // tensorflow.SavedObject takes precedence over Keras's, as it does among the exports.
  return matches.includes(`tensorflow.${requestedName}`)
    ? [`tensorflow.${requestedName}`]
    : matches;
}

/** Returns the only result of `matchTypeName`, or throws UNKNOWN_TYPE. */
export function resolveTypeName(name: string, fullNames: readonly string[]): string {
  const matches = matchTypeName(name, fullNames);
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw new TensorProtoError(
      "UNKNOWN_TYPE",
      `${formatValue(name)} may be ${matches.join(" or ")}`,
    );
  }
  const getShortName = (fullName: string): string => fullName.replace(/^.*[./]/s, "");
  const suggestion = runCall(undefined, () =>
    formatSuggestion(getShortName(name), fullNames.map(getShortName)),
  );
  throw new TensorProtoError(
    "UNKNOWN_TYPE",
    `there is no message type ${formatValue(name)}${suggestion}`,
  );
}
