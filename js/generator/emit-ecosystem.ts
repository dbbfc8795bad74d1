// The schemas of the projects around TensorFlow. Each is one descriptor set with no generated
// readers, because a bundle that looks types up by name would carry them all.
import type { DescFile } from "@bufbuild/protobuf";
import { Catalog } from "./catalog.js";
import { emitDeclaration, emitDocComment, indentLines } from "./emit-messages.js";
import { encodeDescriptorSet } from "./fragment.js";

interface EcosystemPackage {
  readonly name: string;
  /** The TypeScript namespace that declares all of its types. */
  readonly namespace: string;
  /** The types that whole files have, by their exported names. */
  readonly exports: Readonly<Record<string, string>>;
}

const PACKAGES: readonly EcosystemPackage[] = [
  {
    name: "object_detection.protos",
    namespace: "ObjectDetection",
    exports: {
      TrainEvalPipelineConfig: "TrainEvalPipelineConfig",
      StringIntLabelMap: "StringIntLabelMap",
    },
  },
  {
    name: "tensorflow.metadata.v0",
    namespace: "Metadata",
    exports: {
      MetadataSchema: "Schema",
      DatasetFeatureStatisticsList: "DatasetFeatureStatisticsList",
      Anomalies: "Anomalies",
    },
  },
  {
    name: "tensorboard.hparams",
    namespace: "HParams",
    exports: { HParamsPluginData: "HParamsPluginData" },
  },
  { name: "tensorflow.profiler", namespace: "Profiler", exports: { XSpace: "XSpace" } },
];

export function isEcosystemFile(file: DescFile): boolean {
  return PACKAGES.some(({ name }) => name === file.proto.package);
}

function createCatalog(files: readonly DescFile[], packageName: string): Catalog {
  return new Catalog(files.filter(({ proto }) => proto.package === packageName));
}

export function emitEcosystemDescriptors(files: readonly DescFile[]): string[] {
  return PACKAGES.flatMap(({ name, namespace }) => [
    `export { get${namespace}Base64 as "${name}" };`,
    `function get${namespace}Base64(): string {`,
    `  return "${encodeDescriptorSet(createCatalog(files, name).files).toString("base64")}";`,
    "}",
  ]);
}

export function emitEcosystemSchemas(): string[] {
  return [
    'import { EmbeddedSchema } from "../message/embedded-schema.js";',
    'import * as ecosystem from "./definitions/ecosystem.js";',
    ...PACKAGES.map(
      ({ name, namespace }) =>
        `export const schemaOf${namespace} = /* @__PURE__ */ new EmbeddedSchema("${name}", ecosystem["${name}"]);`,
    ),
    "export function listEcosystemSchemas(): EmbeddedSchema[] {",
    `  return [${PACKAGES.map(({ namespace }) => `schemaOf${namespace}`).join(", ")}];`,
    "}",
  ];
}

export function emitEcosystem(files: readonly DescFile[]): string[] {
  return [
    'import type { Message, MessageType } from "../message/message-type.js";',
    'import * as schemas from "./ecosystem-schemas.js";',
    ...PACKAGES.flatMap(({ name, namespace, exports }) => {
      const catalog = createCatalog(files, name);
      const topLevelTypes = catalog.types.filter((type) => !type.parent);
      return [
        `/** The TypeScript types of the package \`${name}\`. */`,
        `export declare namespace ${namespace} {`,
        ...indentLines(topLevelTypes.flatMap((type) => emitDeclaration(catalog, type))),
        "}",
        ...Object.entries(exports).flatMap(([exportName, shortName]) => [
          `export type ${exportName} = ${namespace}.${shortName};`,
          ...topLevelTypes.filter((type) => type.name === shortName).flatMap(emitDocComment),
          `export const ${exportName}: MessageType<${exportName}> =`,
          `  /* @__PURE__ */ schemas.schemaOf${namespace}.getMessageType("${name}.${shortName}") as never;`,
        ]),
      ];
    }),
  ];
}
