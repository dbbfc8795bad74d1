// Emits the model of each type, and its definition: its descriptor, the types that it uses, and its
// generated functions. Node.js loads a file of definitions when one of its types is first used.
import type { DescEnum, DescMessage } from "@bufbuild/protobuf";
import type { Catalog, DescType } from "./catalog.js";
import { isCommonType, isConfigType } from "./common-types.js";
import { emitCopier } from "./emit-copiers.js";
import { emitListReaders, emitReader } from "./emit-readers.js";
import { emitListWriters, emitWriter } from "./emit-writers.js";
import { encodeDescriptorFragment } from "./fragment.js";
import { linkFiles } from "./link.js";

/** A type belongs to the first group whose roots use it, or else to the group "other". */
const GROUP_ROOTS = {
  tensor: ["TensorProto", "AttrValue", "Any"],
  config: ["ConfigProto"],
  example: ["Example", "SequenceExample"],
  graph: ["GraphDef"],
  event: ["Event"],
  predict: ["PredictRequest", "PredictResponse"],
  model: ["SavedModel"],
};

const ANY = "google.protobuf.Any";

/** Returns the lines of each file, by its path. */
export function emitModels(catalog: Catalog): Readonly<Record<string, readonly string[]>> {
  const groups = [...groupTypes(catalog)];
  const messages = catalog.types.filter((type) => type.kind === "message");
  const formatDescriptorName = (type: DescType) => `${catalog.getIdentifier(type)}$descriptor`;
  return linkFiles({
    "enums.ts": catalog.types
      .filter((type) => type.kind === "enum")
      .map((type) => {
        const values = Object.fromEntries(type.values.map(({ name, number }) => [name, number]));
        return `const ${catalog.getIdentifier(type)}$values = ${JSON.stringify(values)} as const;`;
      }),
    "descriptors.ts": catalog.types.map(
      (type) =>
        `const ${formatDescriptorName(type)} = ${JSON.stringify(encodeDescriptorFragment(type))};`,
    ),
    "definitions/any.ts": [
      `export { listDescriptors as "${ANY}" };`,
      "function listDescriptors(): string[] {",
      `  return [${catalog.types.map(formatDescriptorName).join(", ")}];`,
      "}",
    ],
    "models.ts": [
      'import { BuiltinType } from "../schema/builtin.js";',
      'import * as anyTypes from "./definitions/any.js";',
      ...groups.map(([group]) => `import * as ${group} from "./definitions/${group}.js";`),
      ...groups.flatMap(([group, types]) =>
        types
          .filter((type) => type.kind === "message")
          .map((type) => emitModel(catalog, type, group)),
      ),
      "function allMessages(): BuiltinType[] {",
      `  return [${messages.map((type) => catalog.getIdentifier(type)).join(", ")}];`,
      "}",
    ],
    ...Object.fromEntries(
      groups.map(([group, types]) => [
        `definitions/${group}.ts`,
        [
          'import * as flat from "../../marshal/read.js";',
          'import * as out from "../../marshal/writer-support.js";',
          'import type { MessageDefinition } from "../../schema/builtin.js";',
          'import { createEnumNames, createValueModel } from "../../schema/value-model.js";',
          ...(group === "tensor" ? [...emitListReaders(), ...emitListWriters()] : []),
          ...types.flatMap((type) =>
            type.kind === "enum" ? emitEnum(catalog, type) : emitMessage(catalog, type),
          ),
        ],
      ]),
    ),
  });
}

function listDependencies(type: DescType): DescType[] {
  if (type.kind === "enum") return [];
  return [...new Set(type.fields.flatMap((field) => field.message ?? field.enum ?? []))];
}

function groupTypes(catalog: Catalog): Map<string, DescType[]> {
  const groupByType = new Map<DescType, string>();
  const addType = (type: DescType, group: string): void => {
    if (groupByType.has(type)) return;
    groupByType.set(type, group);
    for (const dependency of listDependencies(type)) addType(dependency, group);
  };
  for (const [group, roots] of Object.entries(GROUP_ROOTS)) {
    for (const type of catalog.types)
      if (roots.includes(catalog.getPublicName(type))) addType(type, group);
  }
  return Map.groupBy(catalog.types, (type) => groupByType.get(type) ?? "other");
}

function emitModel(catalog: Catalog, type: DescMessage, group: string): string {
  const name = JSON.stringify(type.typeName);
  const args = [name, `${group}[${name}]`, ...(type.typeName === ANY ? [`anyTypes[${name}]`] : [])];
  return `const ${catalog.getIdentifier(type)}: BuiltinType = /* @__PURE__ */ new BuiltinType(${args.join(", ")});`;
}

function emitEnum(catalog: Catalog, type: DescEnum): string[] {
  const name = catalog.getIdentifier(type);
  return [
    `const ${name}$names = /* @__PURE__ */ createEnumNames(/* @__PURE__ */ Object.entries(${name}$values));`,
  ];
}

function emitMessage(catalog: Catalog, type: DescMessage): string[] {
  const name = catalog.getIdentifier(type);
  const dependencies = listDependencies(type).map(
    (other) => `${catalog.getIdentifier(other)}${other.kind === "enum" ? "$descriptor" : ""}`,
  );
  const properties = [
    `descriptor: ${name}$descriptor`,
    `read: ${name}$read`,
    `write: ${isCommonType(type) ? `${name}$write` : "undefined"}`,
    `copy: ${isConfigType(type) ? `${name}$copy` : "undefined"}`,
    `dependencies: [${dependencies.join(", ")}]`,
  ];
  return [
    `export { ${name}$define as "${type.typeName}" };`,
    `function ${name}$define(): MessageDefinition {`,
    `  return { ${properties.join(", ")} };`,
    "}",
    ...emitReader(catalog, type),
    ...emitWriter(catalog, type),
    ...emitCopier(catalog, type),
  ];
}
