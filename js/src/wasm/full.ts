// Files and tools run in the full module. A bundle that does not import this file omits it.
import { full } from "#modules";
import type { Limits } from "../base/options.js";
import type { FullBindings } from "./bindings.js";
import { core, runCallInModule } from "./instance.js";

/** Runs `operation` as `runCall` does, in an instance of the full module. */
export function runFullCall<T>(options: Limits | undefined, operation: () => T): T {
  return runCallInModule(full, options, operation);
}

/** Returns the current instance. Call it only inside `runFullCall`. */
export function getFullCore(): FullBindings {
  return core as FullBindings;
}
