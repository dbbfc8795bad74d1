// Builds a type's `Layout` from the field descriptions that C++ returns.
import { SLOT_WORDS } from "../constants.js";
import { getHeapView, I32, U32, U8, viewHeap } from "../wasm/heap.js";
import { copyBytes } from "../wasm/host.js";
import { core } from "../wasm/instance.js";
import { readJsonResult, readTextResult } from "../wasm/transfer.js";
import { type FieldInfo, getPropertyNames, isSingleOneof, type Storage } from "./field.js";
import {
  FieldForm,
  type FieldModel,
  type Layout,
  type SchemaModel,
  type TypeModel,
  type ValueModel,
} from "./model.js";
import { getHeaderWords } from "./slots.js";
import { createEnumModel, createMessageModel, createValueModel } from "./value-model.js";

interface FieldDescription extends Omit<FieldInfo, "property" | "default" | "enumValues"> {
  defaultAt: number;
  slotIndex: number;
  isPacked?: boolean;
  isClosed?: boolean;
  values?: [name: string, number: number][];
}

export function createLayout(type: TypeModel): Layout {
  const descriptions = readJsonResult(core.describeFields(type.getAddress())) as FieldDescription[];
  const properties = getPropertyNames(descriptions.map(({ name }) => name));
  const oneofs = new Map<string, Oneof>();
  const fields = descriptions.map((description, index): FieldModel => {
    const { label, oneof, keyType } = description;
    const value = resolveValueModel(description, type.schema);
    const property = internString(properties[index]);
    const info = createFieldInfo(description, property, value);
    const group = oneof === undefined ? undefined : getOrCreateOneof(oneofs, oneof);
    const field = {
      info,
      property,
      index,
      slot: SLOT_WORDS * description.slotIndex,
      isRepeated: label === "repeated",
      oneofBit: group?.bit ?? 0,
      members: group?.members ?? [],
      form: getFieldForm(info, value),
      implicitDefault:
        label !== "singular"
          ? null
          : typeof info.default === "string"
            ? internString(info.default)
            : info.default,
      value,
      key: keyType && createValueModel(keyType),
    };
    group?.members.push(field);
    return field;
  });
  return {
    fields,
    properties: fields.map(({ property }) => property),
    byProperty: new Map(fields.map((field) => [field.property, field])),
    infos: Object.freeze(fields.map(({ info }) => info)),
    isSingleOneof: isSingleOneof(fields.map(({ property, info }) => [property, info.oneof])),
    headerWords: getHeaderWords(fields.length),
    unknownSlot: SLOT_WORDS + (fields.at(-1)?.slot ?? 0),
  };
}

/** Engines intern property keys, and compare interned strings by identity. */
function internString(text: string): string {
  return Object.keys({ [text]: 0 })[0];
}

function getFieldForm({ label }: FieldInfo, { storage, array }: ValueModel): FieldForm {
  if (label === "map") return FieldForm.Map;
  if (label === "repeated") return array ? FieldForm.TypedArray : FieldForm.Array;
  const forms: Partial<Record<Storage, FieldForm>> = {
    message: FieldForm.Message,
    string: FieldForm.String,
    enum: FieldForm.Enum,
    bool: FieldForm.Bool,
    int64: FieldForm.Long,
    uint64: FieldForm.Long,
    bytes: FieldForm.Bytes,
  };
  return forms[storage] ?? FieldForm.Number;
}

interface Oneof {
  readonly bit: number;
  readonly members: FieldModel[];
}

function getOrCreateOneof(oneofs: Map<string, Oneof>, name: string): Oneof {
  const oneof = oneofs.get(name) ?? { bit: 1 << oneofs.size, members: [] };
  oneofs.set(name, oneof);
  return oneof;
}

function resolveValueModel(description: FieldDescription, schema: SchemaModel): ValueModel {
  const { type, typeName = "", values = [], isClosed = false, isPacked } = description;
  if (type === "message") return createMessageModel(schema.findType(typeName));
  return type === "enum"
    ? createEnumModel(typeName, values, isClosed)
    : createValueModel(type, isPacked);
}

function createFieldInfo(
  description: FieldDescription,
  property: string,
  value: ValueModel,
): FieldInfo {
  const { name, number, jsonName, label, type, typeName, keyType, oneof, values } = description;
  const info = { name, number, property, jsonName, label, type, typeName, keyType, oneof };
  return Object.freeze({
    ...info,
    default: label === "repeated" || label === "map" ? undefined : getDefault(description, value),
    enumValues: values && Object.freeze(Object.fromEntries(values)),
  });
}

/** Reads the default that a proto2 field declares from the slot at `address`. */
function readDeclaredDefault(address: number, value: ValueModel): FieldInfo["default"] {
  const slot = address >>> 2;
  if (value.array) return getHeapView(value.array)[address / value.width];
  if (value.storage === "enum") return value.enumeration.names[I32[slot]];
  if (value.storage === "bool") return U8[address] !== 0;
  if (value.storage === "string") return readTextResult(address);
  return copyBytes(viewHeap(U32[slot], U32[slot + 1]));
}

function getDefault(description: FieldDescription, value: ValueModel): FieldInfo["default"] {
  if (description.defaultAt !== 0) return readDeclaredDefault(description.defaultAt, value);
  switch (value.storage) {
    case "message":
      return undefined;
    case "enum":
      return description.values?.[0][0];
    case "bytes":
      return new Uint8Array(0);
    case "string":
      return "";
    case "bool":
      return false;
    case "int64":
    case "uint64":
      return 0n;
    default:
      return 0;
  }
}
