export { readScalars, readSummaries } from "./events.js";
export type { Bucket, LoggedScalar, LoggedValue } from "./types.js";
