import type { Address } from "../wasm/bindings.js";
import { core, generation, runCall } from "../wasm/instance.js";
import { copyTextToWasm } from "../wasm/transfer.js";
import { createLayout } from "./layout.js";
import type { Layout, Reader, SchemaModel, TypeModel } from "./model.js";

/** The functions that are specific to a type. */
export interface TypeFunctions {
  read: Reader<object>;
  readonly write?: TypeModel["write"];
  readonly copy?: TypeModel["copy"];
}

/** A `TypeModel` that resolves its definition, address and layout on first use. */
export class SchemaType<Definition extends TypeFunctions = TypeFunctions> implements TypeModel {
  readonly #define: (name: string) => Definition;
  #definition: Definition | undefined;
  #address: Address = 0;
  #generation = 0;
  #layout: Layout | undefined;

  constructor(
    readonly name: string,
    readonly schema: SchemaModel,
    define: (name: string) => Definition,
  ) {
    this.#define = define;
  }

  get definition(): Definition {
    return (this.#definition ??= this.#define(this.name));
  }

  get read(): Reader<object> {
    return this.definition.read;
  }

  get write(): TypeModel["write"] {
    return this.definition.write;
  }

  get copy(): TypeModel["copy"] {
    return this.definition.copy;
  }

  getAddress(): Address {
    if (this.#generation !== generation) {
      this.#address = core.findMessage(this.schema.open(this), ...copyTextToWasm(this.name));
      this.#generation = generation;
    }
    return this.#address;
  }

  getAddressWithAny(): Address {
    const address = this.getAddress();
    this.schema.loadAnyTypes?.();
    return address;
  }

  /** Must be called when the C++ schema is freed. */
  invalidateAddress(): void {
    this.#generation = 0;
  }

  getLayout(): Layout {
    return this.#layout ?? this.#loadLayout();
  }

  // This is a separate method because a function that contains a closure allocates on every call.
  #loadLayout(): Layout {
    return (this.#layout = runCall(undefined, () => createLayout(this)));
  }
}
