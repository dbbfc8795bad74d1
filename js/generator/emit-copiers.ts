// Emits a function that checks a partial config and completes it in one literal, with no call to C++.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { type Catalog, getValueStorage, isOptional, listFields } from "./catalog.js";
import { isConfigType } from "./common-types.js";
import { formatAbsentValue } from "./emit-readers.js";
import { formatCheck } from "./emit-writers.js";

export function emitCopier(catalog: Catalog, type: DescMessage): string[] {
  if (!isConfigType(type)) return [];
  if (type.oneofs.length > 0 || type.fields.some(({ scalar }) => scalar === ScalarType.BYTES))
    throw new Error(`${type.typeName} has a oneof or bytes, which no generated copier supports`);
  const name = catalog.getIdentifier(type);
  const fields = listFields(type);
  const fallback = `out.copyMessage(${name}, input, depth)`;
  return [
    `function ${name}$copy(input: unknown, depth: number): object {`,
    "  const message = input as out.Properties | undefined;",
    `  if (message?.constructor !== Object) return ${fallback};`,
    "  let value: unknown, fieldCount = 0;",
    "  const copy = {",
    ...fields.map(([property, field]) => {
      const absent = isOptional(field)
        ? `void (fieldCount += +("${property}" in message))`
        : formatAbsentValue(field);
      const present = formatFieldCopy(catalog, property, field);
      return `    ${property}: (value = message.${property}) == null ? ${absent} : (fieldCount++, ${present}),`;
    }),
    "  };",
    `  return out.countKeys(message) === fieldCount ? copy : ${fallback};`,
    "}",
  ];
}

function formatFieldCopy(catalog: Catalog, property: string, field: DescField): string {
  const storage = getValueStorage(field);
  const generic = `out.copyField(${catalog.getIdentifier(field.parent)}, "${property}", value, depth)`;
  if (field.fieldKind === "message") {
    const child = catalog.getIdentifier(field.message);
    return isConfigType(field.message)
      ? `${child}$copy(value, depth + 1)`
      : `out.copyMessage(${child}, value, depth + 1)`;
  }
  if (field.fieldKind === "map") return storage === "int32" ? "out.copyInt32Map(value)" : generic;
  if (field.fieldKind === "list") {
    if (storage === "string") return "out.copyStrings(value)";
    return storage === "message"
      ? `out.requireArray(value).length === 0 ? [] : ${generic}`
      : generic;
  }
  const checked = formatCheck(catalog, field, "value");
  if (field.enum) return `out.getEnumName(${checked}, ${catalog.getIdentifier(field.enum)}$names)`;
  return storage === "int64" || storage === "uint64" ? `BigInt(${checked})` : checked;
}
