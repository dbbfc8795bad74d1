import { DescriptorSetSchema } from "./descriptor-set-schema.js";
import { type AnyMessageType, getMessageType } from "./message-type.js";

/** A built-in package whose descriptor set is decoded and loaded on first use. */
export class EmbeddedSchema extends DescriptorSetSchema {
  readonly #getBase64: (packageName: string) => string;

  constructor(
    readonly packageName: string,
    getBase64: (packageName: string) => string,
  ) {
    super();
    this.#getBase64 = getBase64;
  }

  protected readDescriptorSet(): Uint8Array {
    return Uint8Array.fromBase64(this.#getBase64(this.packageName));
  }

  getMessageType(fullName: string): AnyMessageType {
    return getMessageType(this.findType(fullName));
  }
}
