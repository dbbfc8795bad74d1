// Separates the schema in a drop from the files that it describes.
import { TensorProtoError } from "tensorproto";
import { resolveSchema } from "./open-source.ts";
import { selectSources, type SourceList } from "./select-sources.ts";
import { getItemName, isProtoFile, type SourceFile } from "./source.ts";

export interface DropContent extends SourceList {
  /** If the drop is only a schema, there are no `sources`. */
  readonly schema?: readonly SourceFile[] | undefined;
}

/** What a directory of .proto files also has in a repository. */
const REPOSITORY_FILE = /\.(pyi?|pyc|md|bzl|bazel)$|(^|\/)(BUILD|LICENSE|\.[^/]*)$/;
const DESCRIPTOR_SET_NAME = /\.(desc|dsc|fds|protoset|descriptor_?set)$/i;
/** A file with another name is a descriptor set if it starts with the name of a .proto file. */
const DESCRIPTOR_SET_START = /^\n[^]{1,4}\n[^]{1,2}[\w./-]+\.proto/;
const PROBE_BYTES = 300;
/** Bounds the reads. A descriptor set is dropped alone, or with the files to open or compare. */
const MAX_PROBED_FILES = 3;

export async function selectWithSchema(files: readonly SourceFile[]): Promise<DropContent> {
  const protoFiles = files.filter(isProtoFile);
  const schema = protoFiles.length > 0 ? protoFiles : await findDescriptorSet(files);
  if (!schema) return selectSources(files);
  const schemaFiles = new Set(schema);
  const dataFiles = files.filter(
    (file) => !schemaFiles.has(file) && !REPOSITORY_FILE.test(file.path),
  );
  if (dataFiles.length === 0) return { sources: [], isCompared: false, schema };
  // A project's directory may hold .proto files that have nothing to do with its data. Opening
  // reports any other invalid schema.
  const dataItems = new Set(dataFiles.map(getItemName));
  const isIncidental =
    schema.every((file) => dataItems.has(getItemName(file))) && !(await tryLoadSchema(schema));
  return { ...(await selectSources(dataFiles)), schema: isIncidental ? undefined : schema };
}

async function findDescriptorSet(files: readonly SourceFile[]): Promise<SourceFile[] | undefined> {
  const matches = [];
  for (const item of files) {
    const isMatch =
      DESCRIPTOR_SET_NAME.test(item.path) ||
      (files.length <= MAX_PROBED_FILES &&
        DESCRIPTOR_SET_START.test(
          await item.file
            .slice(0, PROBE_BYTES)
            .text()
            .catch(() => ""),
        ));
    if (isMatch) matches.push(item);
  }
  return matches.length === 1 && (await tryLoadSchema(matches)) ? matches : undefined;
}

async function tryLoadSchema(files: readonly SourceFile[]) {
  try {
    return await resolveSchema(files);
  } catch (error) {
    if (error instanceof TensorProtoError) return undefined;
    throw error;
  }
}

/** Returns the last type that no field has. A file's types follow those of its imports. */
export async function findRootType(files: readonly SourceFile[]): Promise<string | undefined> {
  const schema = await tryLoadSchema(files);
  const names = schema?.messageTypeNames() ?? [];
  const fieldTypes = new Set(
    names.flatMap((name) => schema?.messageType(name).fields.map(({ typeName }) => typeName)),
  );
  return names.findLast((name) => !fieldTypes.has(name)) ?? names.at(-1);
}
