import {
  ARRAY_CLASSES,
  FIELD_ARRAY_TYPES,
  type FieldType,
  isNumber,
  type Storage,
  STORAGE_TYPES,
} from "./field.js";
import type { EnumModel, EnumNames, TypeModel, ValueModel } from "./model.js";

/** All models have one hidden class, because the writer reads one for every value. */
export function createValueModel(
  type: FieldType,
  isPacked = false,
  message?: TypeModel,
  enumeration?: EnumModel,
): ValueModel {
  const storage = STORAGE_TYPES[type];
  const array = isNumber(storage) ? FIELD_ARRAY_TYPES[storage] : undefined;
  const otherWidths: Partial<Record<Storage, number>> = { bool: 1, enum: 4 };
  const width = array?.BYTES_PER_ELEMENT ?? otherWidths[storage] ?? 0;
  const isSameOnWire = isPacked && /float|double|fixed/.test(type);
  const classIndex = ARRAY_CLASSES.indexOf(array);
  return {
    type,
    storage,
    array,
    classIndex,
    width,
    isSameOnWire,
    message,
    enumeration,
  } as ValueModel;
}

export function createMessageModel(message: TypeModel): ValueModel {
  return createValueModel("message", false, message);
}

type EnumValues = readonly (readonly [name: string, number: number])[];

export function createEnumModel(
  typeName: string,
  values: EnumValues,
  isClosed: boolean,
): ValueModel {
  const enumeration = {
    typeName,
    names: createEnumNames(values),
    numbers: new Map(values),
    isClosed,
  };
  return createValueModel("enum", false, undefined, enumeration);
}

/** Where several names share a number, the first one is used. */
export function createEnumNames(values: EnumValues): EnumNames {
  const names: Partial<Record<number, string>> = {};
  for (const [name, number] of values) names[number] ??= name;
  return names;
}
