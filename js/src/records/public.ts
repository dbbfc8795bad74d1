export { writeRecords } from "./write.js";
export type * from "./types.js";
