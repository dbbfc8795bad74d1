export type { FieldInfo, FieldType } from "./field.js";
