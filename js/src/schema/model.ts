// The runtime's model of a schema. These types are mutually recursive, so they share one file.
import type { Address } from "../wasm/bindings.js";
import type { NumberArray } from "../wasm/heap.js";
import type { FieldInfo, FieldType, Storage } from "./field.js";

/** Converts the slot or message at `wordIndex` of the flat form to a JavaScript value. */
export type Reader<T = unknown> = (wordIndex: number) => T;

export interface SchemaModel {
  /** Returns the address of the C++ schema, with `type` loaded into it. */
  open(type: TypeModel): Address;
  /** Loads the types that an Any may contain, if their loading was deferred. */
  loadAnyTypes?(): void;
  /** Returns a message type that a loaded type refers to. */
  findType(name: string): TypeModel;
}

/** The internal form of a message type. Its public form is a `MessageType`. */
export interface TypeModel {
  readonly name: string;
  readonly schema: SchemaModel;
  readonly read: Reader<object>;
  /** The type's generated writer, if it has one. `writer` is a `MessageWriter`. */
  readonly write: ((writer: never, message: unknown, depth: number) => Address) | undefined;
  /** The type's generated copier, if it has one. It takes no options. */
  readonly copy: ((message: unknown, depth: number) => object) | undefined;
  /** Returns the C++ type's address. Call it inside `runCall`, after any user code has run. */
  getAddress(): Address;
  /** Like `getAddress`, for a call that expands Any fields. Binary calls skip that loading. */
  getAddressWithAny(): Address;
  getLayout(): Layout;
}

export interface Layout {
  readonly fields: readonly FieldModel[];
  readonly properties: readonly string[];
  readonly byProperty: ReadonlyMap<string, FieldModel>;
  readonly infos: readonly FieldInfo[];
  /** See `isSingleOneof` in field.ts. */
  readonly isSingleOneof: boolean;
  readonly headerWords: number;
  readonly unknownSlot: number;
}

/** The writer's switch cases. Each compares with its own default, since a generic test is a call. */
export const enum FieldForm {
  Message,
  String,
  Enum,
  Bool,
  Number,
  Long,
  Bytes,
  Array,
  TypedArray,
  Map,
}

export interface FieldModel {
  readonly info: FieldInfo;
  readonly property: string;
  readonly index: number;
  readonly slot: number;
  readonly isRepeated: boolean;
  /** A bit that the members of its oneof share, or 0. Beyond 32 oneofs, the bits repeat. */
  readonly oneofBit: number;
  /** The members of its oneof, or an empty list. */
  readonly members: readonly FieldModel[];
  readonly form: FieldForm;
  /** The value that the writer omits, or null if the field has explicit presence. */
  readonly implicitDefault: unknown;
  readonly value: ValueModel;
  /** The key type, if the field is a map. */
  readonly key: ValueModel | undefined;
}

/** An enum's names, by number. */
export type EnumNames = Readonly<Partial<Record<number, string>>>;

export interface EnumModel {
  readonly typeName: string;
  readonly names: EnumNames;
  readonly numbers: ReadonlyMap<string, number>;
  readonly isClosed: boolean;
}

interface ValueBase {
  readonly type: FieldType;
  /** The typed array that holds a list of these values, if they are numbers. */
  readonly array: NumberArray | undefined;
  /** The position of `array` in `ARRAY_CLASSES`. */
  readonly classIndex: number;
  /** The byte size of a number, bool or enum in a list. Other values have 0, and take a slot each. */
  readonly width: number;
  /** Whether a list has the same bytes on the wire as in memory. */
  readonly isSameOnWire: boolean;
}

export interface MessageValueModel extends ValueBase {
  readonly storage: "message";
  readonly message: TypeModel;
}

/** The type of one value: a singular field, a list element, or a map key or value. */
export type ValueModel =
  | MessageValueModel
  | (ValueBase & { readonly storage: "enum"; readonly enumeration: EnumModel })
  | (ValueBase & { readonly storage: Exclude<Storage, "enum" | "message"> });
