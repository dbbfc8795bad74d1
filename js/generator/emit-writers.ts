// Emits a function that reads a type's properties by name, and moves their values to the flat form.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { MAP_ENTRY_KEY, MAP_ENTRY_VALUE } from "../src/constants.js";
import { ARRAY_CLASSES, FIELD_ARRAY_TYPES, isNumber, type Storage } from "../src/schema/field.js";
import {
  capitalize,
  type Catalog,
  getValueStorage,
  hasOneMember,
  isOptional,
  listFields,
  listSlotOffsets,
} from "./catalog.js";
import { isCommonType } from "./common-types.js";
import { formatAbsentValue } from "./emit-readers.js";

const NUMBER_TYPES = ["double", "float", "int32", "uint32", "int64", "uint64"] as const;
/** A longer typed array is copied faster by `set`. */
const MAX_LOOP_COUNT = 8;

/** Each type of list has its own function, so that each property read in it meets few shapes. */
export function emitListWriters(): string[] {
  return [
    ...[...NUMBER_TYPES, "bool"].map(
      (type) => `const ${type}$model = /* @__PURE__ */ createValueModel("${type}", true);`,
    ),
    ...NUMBER_TYPES.flatMap((type) => {
      const { name, BYTES_PER_ELEMENT: width } = FIELD_ARRAY_TYPES[type];
      return [
        `function ${type}$writeList(writer: out.MessageWriter, slot: number, value: unknown): void {`,
        `  const list = value as ArrayLike<unknown>;`,
        `  if (ArrayBuffer.isView(value) ? value.constructor === ${name} && list.length <= ${String(MAX_LOOP_COUNT)} : Array.isArray(value)) {`,
        "    const count = list.length >>> 0;",
        `    if (count === 0) writer.isEmptyView(value, ${String(ARRAY_CLASSES.indexOf(FIELD_ARRAY_TYPES[type]))});`,
        `    const first = writer.allocateSlice(slot, ${String(width)} * count);`,
        "    let i = 0;",
        // A NaN's bits may change when it is read as a number.
        `    for (let item; i < count && (item = list[i]) === item; i++) ${formatStore(type, `first + ${String(width / 4)} * i`, `out.require${capitalize(type)}(item)`)};`,
        "    if (i === count) return;",
        "  }",
        `  writer.writeList(${type}$model, slot, value, 0);`,
        "}",
      ];
    }),
  ];
}

export function emitWriter(catalog: Catalog, type: DescMessage): string[] {
  if (!isCommonType(type)) return [];
  checkSupported(type);
  const name = catalog.getIdentifier(type);
  const fields = listFields(type);
  const slots = listSlotOffsets(type);
  const fallback = `return writer.writeProperties(${name}, message, depth);`;
  const allocation = `  const start = writer.allocate(${String(slots[fields.length + 1])});`;
  const writes = fields.map(([, field], index) =>
    formatFieldWrite(catalog, field, `start + ${String(slots[index])}`),
  );
  const head = [
    `function ${name}$write(writer: out.MessageWriter, input: unknown, depth: number): number {`,
    "  const message = input as out.Properties | undefined;",
    `  if (message?.constructor !== Object || !out.isWithinDepth(depth)) ${fallback}`,
    "  let value: unknown;",
  ];
  // Such objects have a shape for each member, and a loop reads any shape quickly.
  if (hasOneMember(type)) {
    return [
      ...head,
      '  let member = "";',
      "  for (const key in message) {",
      "    const next = message[key];",
      "    if (next == null) continue;",
      `    if (value !== undefined) ${fallback}`,
      "    member = key;",
      "    value = next;",
      "  }",
      allocation,
      "  switch (member) {",
      ...fields.map(
        ([property], index) =>
          `    case "${property}": { ${writes[index]}; } return out.setPresence(start, ${String(1 << index)}, 0);`,
      ),
      "  }",
      `  ${fallback}`,
      "}",
    ];
  }
  // Members share a slot, which may be linked into the list of pending strings, so none is overwritten.
  const formatOneofCheck = ({ oneof }: DescField, index: number): string => {
    const earlierBits = fields
      .slice(0, index)
      .reduce((bits, [, other], i) => (oneof && other.oneof === oneof ? bits | (1 << i) : bits), 0);
    return earlierBits === 0 ? "" : `out.checkOneofUnset(bits0 & ${String(earlierBits)}); `;
  };
  const words = fields.length > 32 ? ["bits0", "bits1"] : ["bits0"];
  return [
    ...head,
    allocation,
    `  let fieldCount = ${String(fields.length)}, ${words.map((word) => `${word} = 0`).join(", ")};`,
    ...fields.flatMap(([property, field], index) => [
      // A complete message has a key for each absent field too.
      `  if ((value = message.${property}) == null) ${isOptional(field) ? `fieldCount -= +!("${property}" in message)` : "fieldCount--"};`,
      `  else ${formatValueTest(field)}{ ${formatOneofCheck(field, index)}${writes[index]}; ${words[index >> 5]} |= ${String(1 << index)}; }`,
    ]),
    `  return writer.finishMessage(${name}, message, fieldCount, start, ${words.join(", ")});`,
    "}",
  ];
}

function checkSupported({ typeName, fields, oneofs }: DescMessage): void {
  const isSupported = (field: DescField): boolean =>
    field.enum?.open !== false &&
    (field.fieldKind !== "map" || field.mapKey === ScalarType.STRING) &&
    (field.fieldKind !== "list" || field.packed || !isNumber(getValueStorage(field)));
  if (fields.length >= (oneofs.length > 0 ? 32 : 64) || !fields.every(isSupported))
    throw new Error(
      `${typeName} has too many fields, or a field that no generated writer supports`,
    );
}

/** Returns the test that `value` is not a default, which need not be written. */
function formatValueTest(field: DescField): string {
  const storage = getValueStorage(field);
  if (field.fieldKind === "map" || isOptional(field)) return "";
  if (field.fieldKind === "list") {
    return isNumber(storage)
      ? `if (value !== writer.emptyArrays[${String(ARRAY_CLASSES.indexOf(FIELD_ARRAY_TYPES[storage]))}]) `
      : "if (out.requireArray(value).length !== 0) ";
  }
  if (storage === "bytes") return "if (!writer.isEmptyView(value, 0)) ";
  // -0 is not the default.
  if (storage === "float" || storage === "double") return "if (!Object.is(value, 0)) ";
  return `if (value !== ${formatAbsentValue(field)}) `;
}

function formatFieldWrite(catalog: Catalog, field: DescField, slot: string): string {
  if (field.fieldKind === "map") {
    return [
      "out.checkMap(value); let entry = 0, count = 0;",
      "for (const key in value) if (Object.prototype.hasOwnProperty.call(value, key)) { count++;",
      `writer.writeString((entry = writer.addEntry(entry, depth)) + ${String(MAP_ENTRY_KEY)}, key);`,
      `${formatValueWrite(catalog, field, `entry + ${String(MAP_ENTRY_VALUE)}`, "value[key]", 2)}; }`,
      `writer.finishMap(${slot}, entry, count)`,
    ].join(" ");
  }
  if (field.fieldKind !== "list") return formatValueWrite(catalog, field, slot, "value", 1);
  const storage = getValueStorage(field);
  if (storage === "bool") return `writer.writeList(bool$model, ${slot}, value, 0)`;
  if (isNumber(storage)) return `${storage}$writeList(writer, ${slot}, value)`;
  const words = storage === "enum" ? 1 : 2;
  return [
    `const list = value as unknown[], count = list.length >>> 0, first = writer.allocateSlice(${slot}, ${String(4 * words)} * count);`,
    `for (let i = 0; i < count; i++) ${formatValueWrite(catalog, field, `first + ${String(words)} * i`, "list[i]", 1)}`,
  ].join(" ");
}

function formatValueWrite(
  catalog: Catalog,
  field: DescField,
  slot: string,
  value: string,
  depthStep: number,
): string {
  if (field.message) {
    const child = catalog.getIdentifier(field.message);
    const call = isCommonType(field.message)
      ? `${child}$write(writer`
      : `writer.writeProperties(${child}`;
    return `out.setPointer(${slot}, ${call}, ${value}, depth + ${String(depthStep)}))`;
  }
  const storage = getValueStorage(field);
  if (storage === "string") return `writer.writeString(${slot}, ${value})`;
  if (storage === "bytes")
    return `writer.writeBytes(${slot}, out.requireFieldBytes(${value}), true)`;
  return formatStore(storage, slot, formatCheck(catalog, field, value));
}

/** Returns an expression that checks `value` against a number, bool, enum or string field. */
export function formatCheck(catalog: Catalog, field: DescField, value: string): string {
  return field.enum
    ? `out.requireEnum(${value}, ${catalog.getIdentifier(field.enum)}$values)`
    : `out.require${capitalize(getValueStorage(field))}(${value})`;
}

function formatStore(storage: Storage, slot: string, value: string): string {
  if (storage === "float" || storage === "double")
    return `out.store${capitalize(storage)}(${slot}, ${value})`;
  if (storage === "bool") return `out.storeInt32(${slot}, ${value} ? 1 : 0)`;
  return `out.storeInt${storage.endsWith("64") ? "64" : "32"}(${slot}, ${value})`;
}
