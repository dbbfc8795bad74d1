// Converts a syntax tree to a descriptor whose type names are not resolved yet. protobufjs's own
// conversion needs all imports in one tree, and merges files by package.
import type * as Protobuf from "protobufjs";
import {
  type EnumDescriptor,
  type FieldDescriptor,
  type FileDescriptor,
  type MessageDescriptor,
  qualifyName,
} from "./descriptor.js";
import { escapeByte, type SourceFile } from "./source-file.js";

const SCALAR_TYPE = /^(double|float|bool|string|bytes|([us]?int|s?fixed)(32|64))$/;

export function createFileDescriptor(source: SourceFile): FileDescriptor {
  const { root, package: packageName } = source.tree;
  const namespace = packageName === undefined ? root : root.define(packageName);
  const { messages, ...declarations } = createDeclarations(source, namespace, "");
  const isEdition = !source.edition.startsWith("proto");
  return {
    package: packageName,
    dependency: [],
    syntax: isEdition ? "editions" : source.edition,
    edition: isEdition ? `EDITION_${source.edition}` : undefined,
    messageType: messages,
    ...declarations,
  };
}

function createDeclarations(source: SourceFile, parent: Protobuf.NamespaceBase, scope: string) {
  const messages: MessageDescriptor[] = [];
  const enumType: EnumDescriptor[] = [];
  const extension: FieldDescriptor[] = [];
  for (const member of parent.nestedArray) {
    if ("oneofsArray" in member)
      messages.push(createMessage(source, member as Protobuf.Type, scope));
    else if ("valuesById" in member) enumType.push(createEnum(member as Protobuf.Enum));
    else if ("extend" in member)
      extension.push(createField(source, member as Protobuf.Field, scope));
  }
  return { messages, enumType, extension };
}

function createMessage(source: SourceFile, type: Protobuf.Type, scope: string): MessageDescriptor {
  const name = qualifyName(scope, type.name);
  const { messages, ...declarations } = createDeclarations(source, type, name);
  // The tree also lists an extension among the fields of the message that it extends.
  const fields = type.fieldsArray.filter(({ declaringField }) => !declaringField);
  const mapFields = fields.filter(({ map }) => map) as unknown as Protobuf.MapField[];
  return {
    name: type.name,
    field: fields.map((field) => ({
      ...createField(source, field, name),
      oneofIndex: field.partOf ? type.oneofsArray.indexOf(field.partOf) : undefined,
    })),
    nestedType: [...messages, ...mapFields.map(createMapEntry)],
    oneofDecl: type.oneofsArray.map((oneof) => ({ name: oneof.name })),
    reservedName:
      (type.reserved as unknown[] | undefined)?.filter((x) => typeof x === "string") ?? [],
    options: createOptions(type, "message_set_wire_format"),
    ...declarations,
  };
}

function createEnum(type: Protobuf.Enum): EnumDescriptor {
  return {
    name: type.name,
    value: Object.entries(type.values).map(([name, number]) => ({ name, number })),
    options: createOptions(type, "allow_alias"),
  };
}

function createField(source: SourceFile, field: Protobuf.Field, scope: string): FieldDescriptor {
  const isGroup = isGroupField(field);
  const { rule } = field as { rule?: string };
  const jsonName: unknown = field.getOption("json_name");
  return {
    name: isGroup ? field.name.toLowerCase() : field.name,
    number: field.id,
    label: `LABEL_${(field.map ? "repeated" : (rule ?? "optional")).toUpperCase()}`,
    ...(field.map ? { typeName: getMapEntryName(field.name) } : createFieldType(field.type)),
    ...(isGroup && { type: "TYPE_GROUP" }),
    extendee: field.extend,
    defaultValue: formatDefault(field, source.defaultTokens.get(qualifyName(scope, field.name))),
    proto3Optional: field.getOption("proto3_optional") as boolean | undefined,
    jsonName: typeof jsonName === "string" ? decodeUtf8(jsonName) : undefined,
    options: createOptions(field, "packed"),
  };
}

/** A group is a type and a field, whose names differ only in the case of the first letter. */
function isGroupField({ parent, name, type }: Protobuf.Field): boolean {
  const sibling = parent?.nested?.[type] as { group?: boolean } | undefined;
  return sibling?.group === true && name.toLowerCase() === type.toLowerCase();
}

function createFieldType(name: string): Pick<FieldDescriptor, "type" | "typeName"> {
  return SCALAR_TYPE.test(name) ? { type: `TYPE_${name.toUpperCase()}` } : { typeName: name };
}

function getMapEntryName(fieldName: string): string {
  return `${toCamelCase(`_${fieldName}`)}Entry`;
}

function createMapEntry({ name, keyType, type }: Protobuf.MapField): MessageDescriptor {
  return {
    name: getMapEntryName(name),
    field: [
      { name: "key", number: 1, label: "LABEL_OPTIONAL", ...createFieldType(keyType) },
      { name: "value", number: 2, label: "LABEL_OPTIONAL", ...createFieldType(type) },
    ],
    nestedType: [],
    enumType: [],
    extension: [],
    options: { mapEntry: true },
  };
}

/** Returns the features that affect encoding, and the boolean option `flagName`. */
function createOptions(declaration: Protobuf.ReflectionObject, flagName: string): object {
  const features = (declaration.getOption("features") ?? {}) as Record<string, unknown>;
  return {
    [toCamelCase(flagName)]: declaration.getOption(flagName) as unknown,
    features: {
      fieldPresence: features.field_presence,
      enumType: features.enum_type,
      repeatedFieldEncoding: features.repeated_field_encoding,
      messageEncoding: features.message_encoding,
    },
  };
}

function formatDefault(field: Protobuf.Field, token = ""): string | undefined {
  const value = field.getOption("default") as string | number | boolean | undefined;
  if (value === undefined) return undefined;
  if (field.type === "string") return decodeUtf8(String(value));
  if (field.type === "bytes") return Array.from(toBytes(String(value)), escapeByte).join("");
  // The parser reads an enum value such as TRUE or INF as a literal.
  if (!SCALAR_TYPE.test(field.type)) return token;
  if (!field.type.endsWith("64")) return String(value).replace("Infinity", "inf").toLowerCase();
  const magnitude = BigInt(token.replace(/^-/, "").replace(/^0(?=\d)/, "0o"));
  return String(token.startsWith("-") ? -magnitude : magnitude);
}

function toCamelCase(name: string): string {
  return name.replace(/_+(.?)/g, (_, letter: string) => letter.toUpperCase());
}

function toBytes(byteString: string): Uint8Array {
  return Uint8Array.from(byteString, (character) => character.charCodeAt(0));
}

function decodeUtf8(byteString: string): string {
  return new TextDecoder().decode(toBytes(byteString));
}
