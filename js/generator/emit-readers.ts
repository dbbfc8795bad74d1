// Emits a function that makes a type's objects in one literal, so that they have few shapes.
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { MAP_ENTRY_KEY, MAP_ENTRY_VALUE } from "../src/constants.js";
import { ARRAY_CLASSES, FIELD_ARRAY_TYPES, isNumber, type Storage } from "../src/schema/field.js";
import {
  capitalize,
  type Catalog,
  listFields,
  listSlotOffsets,
  getScalarStorage,
  getValueStorage,
  hasOneMember,
  isOptional,
} from "./catalog.js";
import { isCommonType } from "./common-types.js";

export function emitReader(catalog: Catalog, type: DescMessage): string[] {
  const name = catalog.getIdentifier(type);
  const fields = listFields(type);
  const slots = listSlotOffsets(type);
  const formatPresenceTest = (index: number): string =>
    `presence${String(index >> 5)} & ${String(1 << index)}`;
  const formatSlot = (index: number): string => `start + ${String(slots[index])}`;
  const values = fields.map(([, field], i) => formatFieldRead(catalog, field, formatSlot(i)));
  const oneMember = [
    "  const message =",
    ...fields.map(
      ([property], i) => `    ${formatPresenceTest(i)} ? { ${property}: ${values[i]} } :`,
    ),
    "    {};",
  ];
  const allFields = [
    "  const message = {",
    ...fields.map(
      ([property, field], i) =>
        `    ${property}: ${formatPresenceTest(i)} ? ${values[i]} : ${formatAbsentValue(field)},`,
    ),
    "  };",
  ];
  return [
    `function ${name}$read(start: number): object {`,
    ...Array.from(
      { length: (fields.length >> 5) + 1 },
      (_, i) => `  const presence${String(i)} = flat.readInt32(start + ${String(i)});`,
    ),
    ...(hasOneMember(type) ? oneMember : allFields),
    `  return ${formatPresenceTest(fields.length)} ? flat.addUnknownFields(message, ${formatSlot(fields.length)}) : message;`,
    "}",
    ...fields.flatMap(([, field]) => emitCollectionReader(catalog, field)),
  ];
}

function getScalarReaderName(storage: Storage): string {
  return `flat.read${capitalize(storage)}`;
}

function getCollectionReaderName(catalog: Catalog, field: DescField): string {
  return `${catalog.getIdentifier(field.parent)}$${field.name}$read`;
}

/** A shared loop calls its element's reader indirectly, so the common types have their own loops. */
function hasOwnLoop(field: DescField): boolean {
  if (!isCommonType(field.parent)) return false;
  const isSlotList = ["message", "string", "bytes"].includes(getValueStorage(field));
  return field.fieldKind === "map" || (field.fieldKind === "list" && isSlotList);
}

function emitCollectionReader(catalog: Catalog, field: DescField): string[] {
  const name = getCollectionReaderName(catalog, field);
  if (!hasOwnLoop(field)) {
    return field.fieldKind === "map"
      ? [`const ${name} = (start: number): unknown => ${formatValueRead(catalog, field, "start")};`]
      : [];
  }
  const entry = "flat.readPointer(first + 2 * i)";
  const [creation, insertion] =
    field.fieldKind === "map"
      ? [
          "flat.createMap(count)",
          `const entry = ${entry}, key = flat.readString(entry + ${String(MAP_ENTRY_KEY)}); ` +
            `flat.setEntry(items, key, ${formatValueRead(catalog, field, `entry + ${String(MAP_ENTRY_VALUE)}`)})`,
        ]
      : [
          "flat.allocateList(count)",
          `items[i] = ${formatValueRead(catalog, field, "first + 2 * i")}`,
        ];
  return [
    `function ${name}(slot: number): object {`,
    `  const first = flat.readPointer(slot), count = flat.readSize(slot) >>> 3, items = ${creation};`,
    `  for (let i = 0; i < count; i++) { flat.countItem(); ${insertion}; }`,
    "  return items;",
    "}",
  ];
}

/** `slice` costs twice as much as a loop for the one or two values of most lists. */
export function emitListReaders(): string[] {
  return Object.entries(FIELD_ARRAY_TYPES).flatMap(([storage, { name, BYTES_PER_ELEMENT }]) => [
    `function ${storage}$readList(slot: number): object {`,
    `  const count = flat.readSize(slot) >>> ${String(Math.log2(BYTES_PER_ELEMENT))};`,
    `  if (count > 8) return flat.readNumberList(slot, ${name});`,
    `  const first = flat.readPointer(slot), items = new ${name}(count);`,
    `  for (let i = 0; i < count; i++) items[i] = ${getScalarReaderName(storage as Storage)}(first + ${String(BYTES_PER_ELEMENT / 4)} * i);`,
    "  return items;",
    "}",
  ]);
}

function formatValueRead(catalog: Catalog, field: DescField, slot: string): string {
  if (field.message)
    return `${catalog.getIdentifier(field.message)}$read(flat.readPointer(${slot}))`;
  if (field.enum) return `flat.readEnum(${slot}, ${catalog.getIdentifier(field.enum)}$names)`;
  return `${getScalarReaderName(getValueStorage(field))}(${slot})`;
}

function formatFieldRead(catalog: Catalog, field: DescField, slot: string): string {
  if (hasOwnLoop(field)) return `${getCollectionReaderName(catalog, field)}(${slot})`;
  if (field.fieldKind === "map") {
    return `flat.readMap(${slot}, ${getScalarReaderName(getScalarStorage(field.mapKey))}, ${getCollectionReaderName(catalog, field)})`;
  }
  if (field.fieldKind !== "list") return formatValueRead(catalog, field, slot);
  if (field.message)
    return `flat.readMessageList(${slot}, ${catalog.getIdentifier(field.message)}$read)`;
  if (field.enum) return `flat.readEnumList(${slot}, ${catalog.getIdentifier(field.enum)}$names)`;
  const storage = getValueStorage(field);
  if (isNumber(storage)) return `${storage}$readList(${slot})`;
  return storage === "bool"
    ? `flat.readBoolList(${slot})`
    : `flat.readList(${slot}, ${getScalarReaderName(storage)})`;
}

function formatEmptyArray(type: unknown): string {
  return `flat.getEmptyArray(${String(ARRAY_CLASSES.indexOf(type))})`;
}

export function formatAbsentValue(field: DescField): string {
  const storage = getValueStorage(field);
  if (field.fieldKind === "map") return "{}";
  if (field.fieldKind === "list")
    return isNumber(storage) ? formatEmptyArray(FIELD_ARRAY_TYPES[storage]) : "[]";
  if (isOptional(field)) return "undefined";
  if (field.enum) return `"${field.enum.values[0].name}"`;
  const zeros = {
    string: '""',
    bool: "false",
    int64: "0n",
    uint64: "0n",
    bytes: formatEmptyArray(Uint8Array),
  };
  return storage in zeros ? zeros[storage as keyof typeof zeros] : "0";
}
