import { escapeText, type FieldInfo } from "tensorproto";
import { getLineWidth } from "../io/stdout.js";
import { quoteEscaped } from "./tensor.js";
import { indentLines, wrapWords } from "./text.js";

/** An enum with more values than this is listed only when it is requested by name. */
const MAX_INLINE_VALUES = 12;
const BODY_INDENT = "    ";

export interface MessageDescription {
  readonly type: string;
  readonly description: string | undefined;
  readonly fields: readonly (FieldInfo & { readonly description: string | undefined })[];
}

export interface EnumDescription {
  readonly type: string;
  readonly description: string | undefined;
  readonly values: readonly { name: string; number: number; description: string | undefined }[];
}

export function formatDescription(described: MessageDescription | EnumDescription): string[] {
  const isEnum = "values" in described;
  const members = isEnum
    ? described.values.flatMap(({ name, number, description }) => [
        `${name} = ${number}`,
        ...formatParagraph(description, BODY_INDENT),
      ])
    : described.fields.flatMap(formatField);
  return [
    `${isEnum ? "enum" : "message"} ${described.type}`,
    ...formatParagraph(described.description, ""),
    "",
    ...indentLines(members.length > 0 ? members : ["no fields"]),
  ];
}

function formatField(field: MessageDescription["fields"][number]): string[] {
  const { name, number, label, keyType, oneof, enumValues } = field;
  const valueType = field.typeName ?? field.type;
  const type = label === "map" ? `map<${keyType ?? ""}, ${valueType}>` : valueType;
  const isLabeled = label === "repeated" || label === "required";
  const remarks = [oneof !== undefined && `oneof ${oneof}`, formatDefault(field)].filter(Boolean);
  const values = Object.keys(enumValues ?? {});
  return [
    `${name} = ${number}: ${isLabeled ? `${label} ` : ""}${[type, ...remarks].join(", ")}`,
    ...formatParagraph(field.description, BODY_INDENT),
    ...(values.length > MAX_INLINE_VALUES ? [] : formatParagraph(values.join(" | "), BODY_INDENT)),
  ];
}

/** Formats the default value of a field, unless it is the zero value of its type. */
function formatDefault({ default: value, enumValues = {} }: FieldInfo): string | false {
  const isEmpty = value instanceof Uint8Array && value.length === 0;
  if (!value || isEmpty || value === Object.keys(enumValues)[0]) return false;
  if (typeof value !== "string" && typeof value !== "object") return `default ${String(value)}`;
  const isName = typeof value === "string" && Object.hasOwn(enumValues, value);
  return `default ${isName ? value : quoteEscaped(escapeText(value))}`;
}

function formatParagraph(text: string | undefined, margin: string): string[] {
  return text
    ? indentLines(wrapWords(text.split(/\s+/), getLineWidth() - margin.length - 2), margin)
    : [];
}
