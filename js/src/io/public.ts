export type * from "./types.js";
export { type NamedChunks, writeFiles } from "./write-files.js";
