import { createDynamicReader } from "../marshal/dynamic-reader.js";
import type { SchemaModel, TypeModel } from "../schema/model.js";
import { SchemaType } from "../schema/schema-type.js";
import type { Address } from "../wasm/bindings.js";
import { core, generation } from "../wasm/instance.js";
import { checkResult, copyBytesToWasm, readJsonResult } from "../wasm/transfer.js";

/** A schema that has its own C++ tables, and whose readers are created at run time. */
export abstract class DescriptorSetSchema implements SchemaModel {
  readonly #types = new Map<string, SchemaType>();
  #address: Address = 0;
  #generation = 0;

  /** Returns the descriptor set. It is called whenever the tables must be built. */
  protected abstract readDescriptorSet(): Uint8Array;

  get isOpen(): boolean {
    return this.#generation === generation;
  }

  open(): Address {
    if (this.isOpen) return this.#address;
    const bytes = this.readDescriptorSet();
    const address = core.createSchema();
    const isValid = core.addToSchema(address, copyBytesToWasm(bytes), bytes.length);
    if (!isValid) core.freeSchema(address);
    checkResult(isValid);
    this.#generation = generation;
    return (this.#address = address);
  }

  /** Frees the C++ tables. The next `open` builds them again. */
  close(): void {
    if (this.isOpen) core.freeSchema(this.#address);
    this.#generation = 0;
    for (const type of this.#types.values()) type.invalidateAddress();
  }

  /** For use inside `runCall`. */
  listTypeNames(): string[] {
    return readJsonResult(core.listMessages(this.open())) as string[];
  }

  findType(name: string): TypeModel {
    const cachedType = this.#types.get(name);
    if (cachedType) return cachedType;
    const type: SchemaType = new SchemaType(name, this, () => ({
      read: (wordIndex) => (type.definition.read = createDynamicReader(type))(wordIndex),
    }));
    this.#types.set(name, type);
    return type;
  }
}
