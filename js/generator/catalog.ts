import {
  type DescEnum,
  type DescField,
  type DescMessage,
  type DescFile,
  ScalarType,
} from "@bufbuild/protobuf";
import { FeatureSet_FieldPresence as Presence } from "@bufbuild/protobuf/wkt";
import {
  type FieldType,
  getPropertyNames,
  isSingleOneof,
  type Storage,
  STORAGE_TYPES,
} from "../src/schema/field.js";
import { getHeaderWords } from "../src/schema/slots.js";
import { SLOT_WORDS } from "../src/constants.js";

export type DescType = DescMessage | DescEnum;

/** Every message and enum of some files and their imports, and their names in generated code. */
export class Catalog {
  readonly files: DescFile[];
  /** Nested types come before their parents. */
  readonly types: DescType[];

  constructor(files: readonly DescFile[]) {
    const listWithImports = (file: DescFile): DescFile[] => [
      ...file.dependencies.flatMap(listWithImports),
      file,
    ];
    this.files = [...new Set(files.flatMap(listWithImports))];
    const flattenType = (type: DescType): DescType[] => [
      ...listNestedTypes(type).flatMap(flattenType),
      type,
    ];
    this.types = this.files.flatMap((file) =>
      [...file.enums, ...file.messages].flatMap(flattenType),
    );
  }

  /** Returns a name such as `GPUOptions.Experimental`. Keras's types yield their names to TensorFlow's. */
  getPublicName(type: DescType): string {
    if (type.parent) return `${this.getPublicName(type.parent)}.${type.name}`;
    const isTaken = this.types.some(
      (other) => other !== type && other.typeName === `tensorflow.${type.name}`,
    );
    if (!isTaken) return type.name;
    if (!type.typeName.includes(".keras.")) throw new Error(`Two types are named ${type.name}`);
    return `Keras${type.name}`;
  }

  getIdentifier(type: DescType): string {
    return this.getPublicName(type).replaceAll(".", "_");
  }
}

export function listNestedTypes(type: DescType): DescType[] {
  return type.kind === "message" ? [...type.nestedEnums, ...type.nestedMessages] : [];
}

/** Returns each field with its property name, in the order of the flat form. */
export function listFields(message: DescMessage): [property: string, field: DescField][] {
  const fields = message.fields.toSorted((a, b) => a.number - b.number);
  return getPropertyNames(fields.map(({ name }) => name)).map((property, i) => [
    property,
    fields[i],
  ]);
}

export function getScalarStorage(scalar: ScalarType): Storage {
  return STORAGE_TYPES[ScalarType[scalar].toLowerCase() as FieldType];
}

/** Returns the storage of a singular field, a list's element or a map's value. */
export function getValueStorage(field: DescField): Storage {
  if (field.scalar !== undefined) return getScalarStorage(field.scalar);
  return field.enum ? "enum" : "message";
}

export function isOptional(field: DescField): boolean {
  return (
    field.fieldKind !== "list" && field.fieldKind !== "map" && field.presence !== Presence.IMPLICIT
  );
}

/** See `isSingleOneof`. */
export function hasOneMember(type: DescMessage): boolean {
  return isSingleOneof(listFields(type).map(([property, field]) => [property, field.oneof?.name]));
}

export function capitalize(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}

/** Returns the word offset of each field's slot, of the unknown fields' slot, and of the message's end. */
export function listSlotOffsets(type: DescMessage): number[] {
  const fields = listFields(type).map(([, field]) => field);
  let offset = getHeaderWords(fields.length) - SLOT_WORDS;
  const offsets = fields.map(({ oneof }, i) =>
    oneof && i > 0 && oneof === fields[i - 1].oneof ? offset : (offset += SLOT_WORDS),
  );
  return [...offsets, offset + SLOT_WORDS, offset + 2 * SLOT_WORDS];
}
