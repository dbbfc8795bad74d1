import { requireIterable, requireString } from "../base/arguments.js";
import { runCall } from "../wasm/instance.js";
import { findNearestName } from "../wasm/transfer.js";

/** Returns the member of `candidates` that is closest to the misspelled `name`, if any is close. */
export function nearestName(name: string, candidates: readonly string[]): string | undefined {
  requireString(name, "a name");
  requireIterable(candidates, "a list of names");
  const names = Array.from(candidates, (candidate) => requireString(candidate, "a name"));
  return runCall(undefined, () => findNearestName(name, names));
}
