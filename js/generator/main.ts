// Usage: main DESCRIPTOR_SET WELL_KNOWN_SET OUTPUT_DIRECTORY. Writes the built-in types from protoc's output.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Catalog } from "./catalog.js";
import { emitComments } from "./emit-comments.js";
import {
  emitEcosystem,
  emitEcosystemDescriptors,
  emitEcosystemSchemas,
  isEcosystemFile,
} from "./emit-ecosystem.js";
import { emitImportableFiles } from "./emit-importable-files.js";
import { emitMessages } from "./emit-messages.js";
import { emitModels } from "./emit-models.js";

const [descriptorSet, wellKnownSet, outputDirectory] = process.argv.slice(2);
const readFiles = (path: string) => [
  ...createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(path))).files,
];
const protoFiles = readFiles(descriptorSet).filter(({ name }) => !name.startsWith("google/"));
const catalog = new Catalog(protoFiles.filter((file) => !isEcosystemFile(file)));
const files = {
  ...emitModels(catalog),
  "messages.ts": emitMessages(catalog),
  "ecosystem.ts": emitEcosystem(protoFiles),
  "ecosystem-schemas.ts": emitEcosystemSchemas(),
  "definitions/ecosystem.ts": emitEcosystemDescriptors(protoFiles),
  "importable-files.ts": emitImportableFiles([...readFiles(wellKnownSet), ...protoFiles]),
  "comments.ts": emitComments(new Catalog(protoFiles)),
};
mkdirSync(join(outputDirectory, "definitions"), { recursive: true });
for (const [name, lines] of Object.entries(files)) {
  writeFileSync(
    join(outputDirectory, name),
    ["// Generated from proto/. Do not edit.", ...lines, ""].join("\n"),
  );
}
