export { writeCheckpoint } from "./write.js";
export type * from "./write-types.js";
