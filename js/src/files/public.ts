export { checkFile, type CheckOptions, type CheckResult } from "./check.js";
export { copyCheckpoint, copySavedModel } from "./copy.js";
export { decompress } from "./decompress.js";
export { diffFiles, type DiffFilesOptions } from "./diff.js";
export { type DiscoveredSource, discoverSources } from "./discover.js";
export { listWeights } from "./list-weights.js";
export { open } from "./open.js";
export type * from "./types.js";
