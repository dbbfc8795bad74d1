// A field's value as text.
import { escapeText, type FieldInfo, formatNumber } from "tensorproto";
import type { Content } from "./node.ts";

export type Scalar = number | bigint | boolean | string | Uint8Array;

export function quoteText(value: string | Uint8Array, maxLength: number): string {
  return `"${escapeText(value, { maxLength })}"`;
}

export function createScalarContent({ type }: FieldInfo, value: Scalar): Content {
  if (type === "enum" || typeof value === "boolean") {
    return { token: "word", formatText: () => String(value) };
  }
  if (typeof value === "string" || typeof value === "object") {
    return { token: "string", formatText: (maxLength) => quoteText(value, maxLength) };
  }
  if (type === "float" || type === "double") {
    const dtype = type === "float" ? "float32" : "float64";
    return { token: "number", formatText: () => formatNumber(value, dtype) };
  }
  return { token: "number", formatText: () => String(value) };
}

/** Whether a message holds the field, so that it would be written. */
export function isSet(field: FieldInfo, value: unknown): boolean {
  if (value === undefined) return false;
  if (field.label === "map") return Object.keys(value as object).length > 0;
  if (field.label === "repeated") return (value as ArrayLike<unknown>).length > 0;
  if (field.label !== "singular") return true;
  return value instanceof Uint8Array ? value.length > 0 : !Object.is(value, field.default);
}

/** Formats the field's type as a .proto file declares it. */
export function formatDeclaredType({
  label,
  type,
  typeName,
  keyType = "string",
}: FieldInfo): string {
  const name = typeName ?? type;
  if (label === "map") return `map<${keyType}, ${name}>`;
  return label === "repeated" ? `repeated ${name}` : name;
}
