import { type BytesLike, requireBytes } from "../base/bytes.js";
import type { Address } from "../wasm/bindings.js";
import { copyBytes } from "../wasm/host.js";
import { limits, runCall } from "../wasm/instance.js";
import { TensorProtoError } from "../base/errors.js";
import { DescriptorSetSchema } from "../message/descriptor-set-schema.js";
import { type AnyMessage, type MessageType, getMessageType } from "../message/message-type.js";
import { checkMessageSize } from "../base/options.js";
import { resolveTypeName } from "./type-names.js";

/** The message types of a descriptor set. */
export interface Schema {
  /**
   * A type, by its full name or by a suffix of that name that no other type shares. `T` is the
   * caller's own description of its objects, and is not checked against the schema.
   */
  readonly messageType: <T extends object = AnyMessage>(name: string) => MessageType<T>;
  /** The full name of every message type. */
  readonly messageTypeNames: () => string[];
}

// Finalizers run too late to free a schema. So only the most recently loaded schemas keep their
// tables in WebAssembly, and any other is reloaded when it is used.
const MAX_RESIDENT_SCHEMAS = 16;
const residentSchemas: LoadedSchema[] = [];

class LoadedSchema extends DescriptorSetSchema {
  readonly #descriptorSet: Uint8Array;

  constructor(descriptorSet: Uint8Array) {
    super();
    this.#descriptorSet = descriptorSet;
  }

  protected readDescriptorSet(): Uint8Array {
    return this.#descriptorSet;
  }

  override open(): Address {
    if (this.isOpen) return super.open();
    if (residentSchemas.includes(this)) residentSchemas.splice(residentSchemas.indexOf(this), 1);
    if (residentSchemas.length === MAX_RESIDENT_SCHEMAS) residentSchemas.shift()?.close();
    const address = super.open();
    residentSchemas.push(this);
    return address;
  }
}

/**
 * Reads a proto2, proto3 or edition 2023 schema, from the file that
 * `protoc --include_imports --descriptor_set_out=schema.binpb` writes.
 */
export function loadSchema(descriptorSet: BytesLike): Schema {
  const bytes = requireBytes(descriptorSet);
  return runCall(undefined, () => {
    checkMessageSize(bytes.length, limits);
    const schema = new LoadedSchema(copyBytes(bytes));
    const names = schema.listTypeNames();
    if (names.length === 0) {
      throw new TensorProtoError("INVALID_SCHEMA", "the descriptor set has no message types");
    }
    return {
      messageType: (name) => getMessageType(schema.findType(resolveTypeName(name, names))) as never,
      messageTypeNames: () => [...names],
    };
  });
}
