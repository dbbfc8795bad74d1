// The base of the generated types. Each has its own descriptor, which C++ loads on first use, so a
// bundle contains only the types that a program refers to.
import { writeLatin1 } from "#buffers";
import type { Address } from "../wasm/bindings.js";
import { viewHeap } from "../wasm/heap.js";
import { core, generation } from "../wasm/instance.js";
import { allocate, checkResult } from "../wasm/transfer.js";
import type { SchemaModel, TypeModel } from "./model.js";
import { SchemaType, type TypeFunctions } from "./schema-type.js";

/** A FileDescriptorSet of one type alone, with one character for each byte. */
type Descriptor = string;

export interface MessageDefinition extends TypeFunctions {
  readonly descriptor: Descriptor;
  /** The message types of its fields, and the descriptors of their enums. */
  readonly dependencies: readonly (BuiltinType | Descriptor)[];
}

export class BuiltinType extends SchemaType<MessageDefinition> {
  constructor(
    name: string,
    define: (name: string) => MessageDefinition,
    /** Only google.protobuf.Any has this. It returns the descriptor of every type. */
    readonly listAnyDescriptors?: (name: string) => readonly Descriptor[],
  ) {
    super(name, builtins, define);
  }
}

const types = /* @__PURE__ */ new Map<string, TypeModel>();
const loaded = /* @__PURE__ */ new Set<BuiltinType | Descriptor>();
let schema: Address = 0;
let schemaGeneration = 0;
/** google.protobuf.Any, if it is loaded and the types that it may contain are not. */
let deferredAny: BuiltinType | undefined;

const builtins: SchemaModel = {
  open(type: BuiltinType): Address {
    if (schemaGeneration !== generation) {
      schema = core.createSchema();
      schemaGeneration = generation;
      loaded.clear();
      deferredAny = undefined;
    }
    if (!loaded.has(type)) loadTypes([type]);
    return schema;
  },
  loadAnyTypes(): void {
    if (deferredAny?.listAnyDescriptors)
      loadTypes(deferredAny.listAnyDescriptors(deferredAny.name));
    deferredAny = undefined;
  },
  findType: (name) => types.get(name) as TypeModel,
};

function loadTypes(roots: readonly (BuiltinType | Descriptor)[]): void {
  // Concatenated descriptor sets form one set.
  let set = "";
  const reached = new Set(roots);
  for (const type of reached) {
    if (loaded.has(type)) continue;
    if (typeof type === "string") set += type;
    else {
      const { descriptor, dependencies } = type.definition;
      for (const dependency of [descriptor, ...dependencies]) reached.add(dependency);
      types.set(type.name, type);
      if (type.listAnyDescriptors) deferredAny = type;
    }
    loaded.add(type);
  }
  const address = allocate(set.length);
  writeLatin1(set, viewHeap(address, set.length));
  checkResult(core.addToSchema(schema, address, set.length));
}

/** An enum's numbers by name, and its names by number. */
export type EnumObject<Values> = Readonly<Values> & Readonly<Partial<Record<number, keyof Values>>>;

export function createEnumObject<const Values extends Record<string, number>>(
  values: Values,
): EnumObject<Values> {
  const members: Record<string, unknown> = { ...values };
  for (const name in values) members[values[name]] ??= name;
  return Object.freeze(members) as EnumObject<Values>;
}
