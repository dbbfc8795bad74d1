// Emits the public exports: each type as a value and as a TypeScript type, with the comments of proto/.
import type { DescEnum, DescField, DescMessage } from "@bufbuild/protobuf";
import { FIELD_ARRAY_TYPES, isNumber } from "../src/schema/field.js";
import {
  type Catalog,
  type DescType,
  isOptional,
  listFields,
  listNestedTypes,
  getValueStorage,
} from "./catalog.js";
import { type Commented, getComment } from "./comment.js";

export function emitMessages(catalog: Catalog): string[] {
  return [
    'import { type Message, type MessageType, getMessageType } from "../message/message-type.js";',
    'import { type EnumObject, createEnumObject } from "../schema/builtin.js";',
    'import * as enums from "./enums.js";',
    'import * as models from "./models.js";',
    ...catalog.types
      .filter((type) => !type.parent)
      .flatMap((type) => [
        ...emitDeclaration(catalog, type),
        ...emitDocComment(type),
        `export const ${catalog.getPublicName(type)}: ${formatValueType(catalog, type)} =`,
        `  ${formatTypeValue(catalog, type)} as never;`,
      ]),
  ];
}

export function emitDocComment(item: Commented): string[] {
  const text = [getComment(item), item.deprecated ? "@deprecated" : ""].join(" ").trim();
  return text === "" ? [] : [`/** ${text} */`];
}

export function emitDeclaration(catalog: Catalog, type: DescType): string[] {
  const name = type.parent ? type.name : catalog.getPublicName(type);
  if (type.kind === "enum") {
    const names = type.values.map((member) => `"${member.name}"`);
    return [...emitDocComment(type), `export type ${name} = ${names.join(" | ")} | number;`];
  }
  const nested = listNestedTypes(type).flatMap((inner) => emitDeclaration(catalog, inner));
  return [
    ...emitDocComment(type),
    `export interface ${name} extends Message {`,
    ...indentLines(emitProperties(catalog, type)),
    "}",
    ...(nested.length === 0 ? [] : [`export namespace ${name} {`, ...indentLines(nested), "}"]),
  ];
}

function emitProperties(catalog: Catalog, type: DescMessage): string[] {
  return listFields(type).flatMap(([property, field]) => [
    ...emitDocComment(field),
    isOptional(field)
      ? `${property}?: ${formatFieldType(catalog, field)} | undefined;`
      : `${property}: ${formatFieldType(catalog, field)};`,
  ]);
}

function formatFieldType(catalog: Catalog, field: DescField): string {
  const storage = getValueStorage(field);
  const scalars = {
    string: "string",
    bool: "boolean",
    int64: "bigint",
    uint64: "bigint",
    bytes: "Uint8Array",
  };
  const named = field.message ?? field.enum;
  let element = storage in scalars ? scalars[storage as keyof typeof scalars] : "number";
  if (named) element = catalog.getPublicName(named);
  if (field.fieldKind === "map") return `Record<string, ${element}>`;
  if (field.fieldKind !== "list") return element;
  return isNumber(storage) ? FIELD_ARRAY_TYPES[storage].name : `${element}[]`;
}

function formatValueType(catalog: Catalog, type: DescType): string {
  if (type.kind === "enum") return formatEnumType(type);
  const members = listNestedTypes(type).map((inner) =>
    [...emitDocComment(inner), `readonly ${inner.name}: ${formatValueType(catalog, inner)};`].join(
      "\n",
    ),
  );
  const own = `MessageType<${catalog.getPublicName(type)}>`;
  return members.length === 0 ? own : `${own} & {\n${members.join("\n")}\n}`;
}

function formatEnumType(type: DescEnum): string {
  const members = type.values.flatMap((member) => [
    ...emitDocComment(member),
    `${member.name}: ${String(member.number)};`,
  ]);
  return `EnumObject<{\n${indentLines(members).join("\n")}\n}>`;
}

function formatTypeValue(catalog: Catalog, type: DescType): string {
  const name = catalog.getIdentifier(type);
  if (type.kind === "enum") return `/* @__PURE__ */ createEnumObject(enums.${name}$values)`;
  const members = listNestedTypes(type).map(
    (inner) => `${inner.name}: ${formatTypeValue(catalog, inner)}`,
  );
  return `/* @__PURE__ */ getMessageType(models.${name}${members.length === 0 ? "" : `, { ${members.join(", ")} }`})`;
}

export function indentLines(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
