export * from "../generated/ecosystem.js";
export { messageType, messageTypeNames } from "./builtin-types.js";
export { loadSchema, type Schema } from "./load-schema.js";
