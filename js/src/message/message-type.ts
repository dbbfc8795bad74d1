import { throwArgumentError } from "../base/arguments.js";
import type { BytesLike } from "../base/bytes.js";
import type { JsonOptions, Options, ParseOptions } from "../base/options.js";
import { toJson } from "../json/to-json.js";
import type { FieldInfo } from "../schema/field.js";
import type { TypeModel } from "../schema/model.js";
import { parseSource } from "../syntax/parse-source.js";
import { toText } from "../text/to-text.js";
import { checkOptions } from "../wasm/check-options.js";
import { getEncodedSize, decodeMessage, encodeMessage, haveEqualEncoding } from "./binary.js";
import { cloneMessage } from "./clone.js";
import { mergeMessage } from "./merge.js";

export interface Message {
  /** Fields that the schema does not know, in wire format. They are written back. */
  $unknown?: Uint8Array;
}

/** The input of writers: any of its fields, plain arrays, and integers for `bigint`. */
export type MessageInit<T> = { readonly [Key in keyof T]?: FieldInit<T[Key]> | null | undefined };

type FieldInit<V> = V extends bigint
  ? bigint | number
  : V extends Uint8Array
    ? BytesLike
    : V extends BigInt64Array | BigUint64Array
      ? ArrayLike<bigint | number>
      : V extends Int32Array | Uint32Array | Float32Array | Float64Array
        ? ArrayLike<number>
        : V extends (infer Element)[]
          ? readonly FieldInit<Element>[]
          : V extends object
            ? string extends keyof V
              ? Readonly<Record<string, FieldInit<V[keyof V]>>>
              : MessageInit<V>
            : V;

/** The functions of one message type. They also work detached from it. */
export interface MessageType<T extends object> {
  /** Such as `"tensorflow.ConfigProto"`. */
  readonly typeName: string;
  /** In the order of their numbers. */
  readonly fields: readonly FieldInfo[];
  /** Returns a complete message: a copy of `partial`, with defaults for the other fields. */
  readonly create: (partial?: MessageInit<T>, options?: Options) => T;
  /** Reads binary protobuf. The result's `bytes` fields are views of the input. */
  readonly decode: (bytes: BytesLike, options?: Options) => T;
  /** Writes binary protobuf. Equal messages give equal bytes. */
  readonly encode: (message: MessageInit<T>, options?: Options) => Uint8Array<ArrayBuffer>;
  /** Reads text format (.pbtxt), from a string or from UTF-8. */
  readonly fromText: (text: string | BytesLike, options?: ParseOptions) => T;
  /** Prints text format, as protoc does. */
  readonly toText: (message: MessageInit<T>, options?: Options) => string;
  /** Reads ProtoJSON, from a string or from UTF-8. */
  readonly fromJson: (json: string | BytesLike, options?: ParseOptions) => T;
  /** Prints ProtoJSON, which cannot hold unknown fields: they are an error unless ignored. */
  readonly toJson: (message: MessageInit<T>, options?: JsonOptions) => string;
  /**
   * Changes `target`, and returns it. Fields that are set in `source` replace those of `target`,
   * except that messages merge, lists are appended to, and maps gain entries.
   */
  readonly merge: (target: T, source: MessageInit<T>, options?: Options) => T;
  /** Whether the two encode to the same bytes. */
  readonly equals: (a: MessageInit<T>, b: MessageInit<T>, options?: Options) => boolean;
  /** Returns a deep copy. */
  readonly clone: (message: MessageInit<T>, options?: Options) => T;
  /** Returns the size of the result of `encode`. */
  readonly byteLength: (message: MessageInit<T>, options?: Options) => number;
}

/** A message whose type is known only at run time. */
export type AnyMessage = Message & Record<string, unknown>;
export type AnyMessageType = MessageType<AnyMessage>;

const publicTypes = /* @__PURE__ */ new WeakMap<TypeModel, object>();
/** Keyed by the type, whose `decode` a spy may replace, and by that `decode`, which a proxy has too. */
const models = /* @__PURE__ */ new WeakMap<object, TypeModel>();

/** The descriptor is shared, because a separate getter would put each type in dictionary mode. */
const fields: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get() {
    return getTypeModel(this).getLayout().infos;
  },
};

/** Returns the single `MessageType` of a model. `nested` are the types that become its members. */
export function getMessageType(model: TypeModel, nested?: object): AnyMessageType {
  const type = publicTypes.get(model) ?? createMessageType(model);
  return Object.assign(type, nested) as AnyMessageType;
}

/** Returns the model of a caller's `MessageType`. */
export function getTypeModel(type: unknown): TypeModel {
  const model =
    models.get(type as object) ??
    models.get((type as AnyMessageType | undefined)?.decode as object);
  return model ?? throwArgumentError("a message type", type);
}

function createMessageType(model: TypeModel): object {
  const type: Omit<MessageType<object>, "fields"> = {
    typeName: model.name,
    create: (partial = {}, options) => cloneMessage(model, partial, checkOptions(options)),
    decode: (bytes, options) => decodeMessage(model, bytes, checkOptions(options)),
    encode: (message, options) => encodeMessage(model, message, checkOptions(options)),
    fromText: (text, options) => parseSource("fromText", model, text, checkOptions(options)),
    toText: (message, options) => toText(model, message, checkOptions(options)),
    fromJson: (json, options) => parseSource("fromJson", model, json, checkOptions(options)),
    toJson: (message, options) => toJson(model, message, checkOptions(options)),
    merge: (target, source, options) => mergeMessage(model, target, source, checkOptions(options)),
    equals: (a, b, options) => haveEqualEncoding(model, a, b, checkOptions(options)),
    clone: (message, options) => cloneMessage(model, message, checkOptions(options)),
    byteLength: (message, options) => getEncodedSize(model, message, checkOptions(options)),
  };
  publicTypes.set(model, type);
  models.set(type, model).set(type.decode, model);
  return Object.defineProperty(type, "fields", fields);
}
