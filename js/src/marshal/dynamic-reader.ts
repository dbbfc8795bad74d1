// Creates at run time, without `eval`, the reader that the generator writes for a built-in type.
import type { Storage } from "../schema/field.js";
import type { FieldModel, Reader, TypeModel, ValueModel } from "../schema/model.js";
import * as flat from "./read.js";

const SCALAR_READERS: Record<Exclude<Storage, "enum" | "message">, Reader> = {
  double: flat.readDouble,
  float: flat.readFloat,
  int32: flat.readInt32,
  uint32: flat.readUint32,
  int64: flat.readInt64,
  uint64: flat.readUint64,
  bool: flat.readBool,
  string: flat.readString,
  bytes: flat.readBytes,
};

function createValueReader(value: ValueModel): Reader {
  if (value.storage === "message")
    return (wordIndex) => value.message.read(flat.readPointer(wordIndex));
  if (value.storage === "enum")
    return (wordIndex) => flat.readEnum(wordIndex, value.enumeration.names);
  return SCALAR_READERS[value.storage];
}

function createFieldReader({ value, key, info }: FieldModel): Reader {
  const readValue = createValueReader(value);
  if (key) {
    const readKey = createValueReader(key);
    return (wordIndex) => flat.readMap(wordIndex, readKey, readValue);
  }
  if (info.label !== "repeated") return readValue;
  const { storage, array } = value;
  if (array) return (wordIndex) => flat.readNumberList(wordIndex, array);
  if (value.storage === "enum")
    return (wordIndex) => flat.readEnumList(wordIndex, value.enumeration.names);
  return storage === "bool"
    ? flat.readBoolList
    : (wordIndex) => flat.readList(wordIndex, readValue);
}

function createDefaultFactory({
  value: { storage, array, classIndex },
  info,
}: FieldModel): () => unknown {
  if (info.label === "map") return () => ({});
  if (info.label === "repeated") {
    return array ? () => flat.getEmptyArray(classIndex) : () => [];
  }
  if (info.label !== "singular") return () => undefined;
  return storage === "bytes" ? () => flat.getEmptyArray(0) : () => info.default;
}

export function createDynamicReader(type: TypeModel): Reader<object> {
  const { fields, unknownSlot, isSingleOneof } = type.getLayout();
  const fieldReaders = fields.map(createFieldReader);
  const defaultFactories = fields.map(createDefaultFactory);
  // Copying a template is faster than adding properties one by one.
  const template = Object.fromEntries(
    isSingleOneof ? [] : fields.map((field) => [field.property, undefined]),
  );
  const isPresent = (wordIndex: number, index: number): boolean =>
    (flat.readInt32(wordIndex + (index >> 5)) & (1 << index)) !== 0;
  return (wordIndex) => {
    const message: Record<string, unknown> = { ...template };
    for (let i = 0; i < fields.length; i++) {
      const value = isPresent(wordIndex, i)
        ? fieldReaders[i](wordIndex + fields[i].slot)
        : defaultFactories[i]();
      if (value !== undefined) message[fields[i].property] = value;
    }
    return isPresent(wordIndex, fields.length)
      ? flat.addUnknownFields(message, wordIndex + unknownSlot)
      : message;
  };
}
