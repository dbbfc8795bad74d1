export { type CompileOptions, compileSchema, type SchemaSource } from "./compile-schema.js";
