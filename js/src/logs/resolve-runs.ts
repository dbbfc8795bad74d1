// Validates the runs that a caller passes back to the library.
import { throwArgumentError } from "../base/arguments.js";
import type { LogRun } from "./types.js";

/** The key is a method, so that `{ ...run, name }` still identifies its run. */
const runsByMethod = /* @__PURE__ */ new WeakMap<object, LogRun>();

export function registerRun(run: LogRun): LogRun {
  runsByMethod.set(run.readScalarSeries, run);
  return run;
}

/** Returns the current state of each run, under the name that the caller has given it. */
export function resolveRuns(runs: unknown): LogRun[] {
  if (!Array.isArray(runs)) throwArgumentError("an array of the runs of a log directory", runs);
  return Array.from(runs as (Partial<LogRun> | undefined)[], (item) => {
    const run = item?.readScalarSeries && runsByMethod.get(item.readScalarSeries);
    if (run && typeof item.name === "string") return { ...run, name: item.name };
    throwArgumentError("a run of a log directory", item);
  });
}
