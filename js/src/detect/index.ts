export { detectMessage } from "./message.js";
export { checkSupportedFormat } from "./probe.js";
export { detectRecords } from "./records.js";
export type { DetectedMessage, DetectedType, DetectOptions } from "./types.js";
