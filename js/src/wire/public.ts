export { type FieldSpan, fieldSpans } from "./field-spans.js";
