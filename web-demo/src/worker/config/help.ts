// The completions and descriptions for one nesting level of a message.
import { type AnyMessageType, type FieldInfo, type Schema, TensorProtoError } from "tensorproto";
import { describe } from "tensorproto/descriptions";
import { formatDeclaredType } from "../message/scalars.ts";

export interface Help {
  readonly name: string;
  readonly description: string | undefined;
}

export interface FieldHelp extends Help {
  readonly type: string;
  readonly valueSyntax: "block" | "string" | "word";
  /** The names of an enum's values, or true and false. */
  readonly values: readonly Help[];
}

interface Scope {
  readonly typeName: string;
  readonly fields: readonly FieldInfo[];
}

export function listFieldHelp(
  schema: Schema,
  root: AnyMessageType,
  path: readonly string[],
): FieldHelp[] {
  let scope: Scope | undefined = root;
  for (const name of path) scope &&= enterField(schema, scope, name);
  if (!scope) return [];
  const { typeName, fields } = scope;
  return fields.map((field) => createFieldHelp(typeName, field));
}

function enterField(schema: Schema, { fields }: Scope, name: string): Scope | undefined {
  const field = fields.find((other) => other.name === name);
  if (field?.label === "map") {
    const key = { name: "key", number: 1, property: "key", jsonName: "key" };
    const entry: FieldInfo[] = [
      { ...key, label: "singular", type: field.keyType ?? "string" },
      { ...field, name: "value", number: 2, label: "singular" },
    ];
    return { typeName: "", fields: entry };
  }
  // An Any is written as [host/its.type.Name] { … }.
  const typeName = field ? field.typeName : /\/([\w.]+)\]$/.exec(name)?.[1];
  try {
    return typeName === undefined ? undefined : schema.messageType(typeName);
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}

function createFieldHelp(owner: string, field: FieldInfo): FieldHelp {
  const { name, type, typeName = "", label, enumValues = {} } = field;
  const isBlock = type === "message" || label === "map";
  const values = type === "bool" ? ["true", "false"] : Object.keys(enumValues);
  return {
    name,
    description: describe(owner, name) ?? describe(typeName),
    type: formatDeclaredType(field),
    valueSyntax: isBlock ? "block" : type === "string" || type === "bytes" ? "string" : "word",
    values: isBlock
      ? []
      : values.map((value) => ({ name: value, description: describe(typeName, value) })),
  };
}
