import { type RegisteredOptions, validateOptions } from "../base/option-types.js";
import { runCall } from "./instance.js";
import { findNearestName } from "./transfer.js";

/**
 * Returns `options`, or throws if one is misspelled or has the wrong type. Every public function
 * calls this first, with the caller's own object.
 */
export function checkOptions<T extends object>(
  options: RegisteredOptions<T> | undefined,
): T | undefined {
  if (options !== undefined) validateOptions(options, suggestName);
  return options;
}

function suggestName(name: string, candidates: string[]): string | undefined {
  return runCall(undefined, () => findNearestName(name, candidates));
}
