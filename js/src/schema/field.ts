// Field rules that the runtime and the generator share.

/** How each type of a .proto file is held in JavaScript and in the flat form. */
export const STORAGE_TYPES = {
  double: "double",
  float: "float",
  int32: "int32",
  sint32: "int32",
  sfixed32: "int32",
  uint32: "uint32",
  fixed32: "uint32",
  int64: "int64",
  sint64: "int64",
  sfixed64: "int64",
  uint64: "uint64",
  fixed64: "uint64",
  bool: "bool",
  string: "string",
  bytes: "bytes",
  enum: "enum",
  message: "message",
} as const;

/** A field's type as a .proto file spells it. */
export type FieldType = keyof typeof STORAGE_TYPES;
export type Storage = (typeof STORAGE_TYPES)[FieldType];

/** The typed array of each repeated number. */
export const FIELD_ARRAY_TYPES = {
  double: Float64Array,
  float: Float32Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
} as const;

export type NumberStorage = keyof typeof FIELD_ARRAY_TYPES;

export function isNumber(storage: Storage): storage is NumberStorage {
  return storage in FIELD_ARRAY_TYPES;
}

/** One field of a message type. */
export interface FieldInfo {
  /** As in the .proto file and in text format. An extension's is `[its.full.name]`. */
  readonly name: string;
  readonly number: number;
  /** The property of a message that holds it. */
  readonly property: string;
  readonly jsonName: string;
  /** A `singular` field always has a value. An `optional` one is `undefined` when it is absent. */
  readonly label: "singular" | "optional" | "required" | "repeated" | "map";
  /** For a map, the type of its values. */
  readonly type: FieldType;
  /** The full name of the message or enum. */
  readonly typeName?: string;
  readonly keyType?: FieldType;
  /** The name of the oneof that it is a member of. */
  readonly oneof?: string;
  /** The value of the field when it is absent. Messages, lists and maps have no default. */
  readonly default?: number | bigint | boolean | string | Uint8Array;
  /** An enum's numbers, by name. */
  readonly enumValues?: Readonly<Record<string, number>>;
}

/**
 * Whether a type consists of one oneof, as AttrValue and Feature do. Its objects have only the
 * member that is set, which takes a third of the memory.
 */
export function isSingleOneof(
  fields: readonly (readonly [property: string, oneof: string | undefined])[],
): boolean {
  // An omitted member such as `valueOf` would be inherited.
  return fields.every(
    ([property, oneof]) =>
      oneof !== undefined && oneof === fields[0][1] && !(property in Object.prototype),
  );
}

/** Returns the camelCase names of a message's fields. Where two would collide, both keep their own. */
export function getPropertyNames(names: readonly string[]): string[] {
  const camel = names.map((name) =>
    name.startsWith("[") ? name : name.replace(/_+(.?)/g, (_, next: string) => next.toUpperCase()),
  );
  const useCounts = new Map<string, number>();
  for (const name of camel) useCounts.set(name, (useCounts.get(name) ?? 0) + 1);
  // No property may be `__proto__`, which would set an object's prototype.
  return camel.map((name, i) =>
    useCounts.get(name) === 1 ? name : names[i].replace(/^__proto__$/, "$$$&"),
  );
}

/** The classes of the typed arrays in a message. */
export const ARRAY_CLASSES: readonly unknown[] = [
  Uint8Array,
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
];
