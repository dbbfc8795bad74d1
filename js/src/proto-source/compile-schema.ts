import { createDiskFileSystem } from "#files";
import { throwOptionError } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { checkMessageSize, resolveLimits } from "../base/options.js";
import { readPrefix } from "../io/byte-reader.js";
import type { Content } from "../io/content.js";
import type { FileSystem } from "../io/file-system.js";
import { findFiles } from "../io/list-files.js";
import { resolveSource } from "../io/source.js";
import { createMemoryFile, readRange, type StoredFile } from "../io/stored-file.js";
import type { FileSource, TaskOptions } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { compileFiles } from "./compile-files.js";
import { ImportResolver } from "./import-resolver.js";

/** A `.proto` file, a directory or a list of them, or a descriptor set. A string is a path. */
export type SchemaSource = FileSource | readonly (string | URL)[];

export interface CompileOptions extends Pick<TaskOptions, "signal"> {
  /** Directories to search for imports first, as protoc's `--proto_path` gives them. */
  importPaths?: readonly string[] | undefined;
}

/**
 * Compiles `.proto` files and their imports into the descriptor set that `loadSchema` takes. A source
 * that is a descriptor set already is returned as it is.
 */
export async function compileSchema(
  source: SchemaSource,
  options?: CompileOptions,
): Promise<Uint8Array> {
  const { signal, importPaths } = checkOptions(options) ?? {};
  if (importPaths && !(Array.isArray(importPaths) && Array.from(importPaths).every(isString)))
    throwOptionError("importPaths must be an array of paths", importPaths);
  const isPathList = Array.isArray(source) && source.length > 0 && source.every(isPath);
  const inputs = [];
  for (const item of isPathList ? source : [source]) inputs.push(await listInputs(item, signal));
  const files = inputs.flatMap((input) => input.files);
  if (files.length === 1 && !isProtoPath(files[0].path)) {
    const bytes = await readRange(files[0], 0, files[0].size);
    if (!isProtoSource(bytes)) return bytes;
  }
  // Import paths may be relative to the working directory, even if the source is not.
  const system = isPathList || isPath(source) ? createDiskFileSystem(".") : inputs[0].system;
  return compileFiles(files, new ImportResolver(system, files, importPaths ?? []), signal);
}

/** Whether `bytes` are text. The tags in a descriptor set are control characters. */
function isProtoSource(bytes: Uint8Array): boolean {
  return bytes.length > 0 && bytes.every((byte) => byte >= 0x20 || (byte >= 0x09 && byte <= 0x0d));
}

function isString(value: unknown): boolean {
  return typeof value === "string";
}

function isPath(value: unknown): boolean {
  return isString(value) || value instanceof URL;
}

function isProtoPath(path = ""): boolean {
  return /\.proto$/i.test(path);
}

async function listInputs(
  source: unknown,
  signal: AbortSignal | undefined,
): Promise<{ system: FileSystem; files: StoredFile[] }> {
  const resolved = await resolveSource(source, undefined);
  const { system } = resolved;
  if ("content" in resolved) {
    const { content } = resolved;
    const limits = resolveLimits(undefined);
    const file = content.file ?? (await readStream(content, limits.maxMessageBytes + 1, signal));
    checkMessageSize(file.size, limits);
    return { system, files: [file] };
  }
  const isExcluded = (name: string) => name.startsWith(".") || name === "node_modules";
  const files = (await findFiles(system, resolved.directory, signal, isExcluded)).flatMap(
    ({ path, entry }) => (entry?.kind === "file" && isProtoPath(path) ? entry.file : []),
  );
  if (files.length > 0) return { system, files };
  const subject = resolved.directory === "" ? "the list" : formatName(resolved.directory);
  throw new TensorProtoError("INVALID_SCHEMA", `${subject} has no .proto file`);
}

async function readStream(
  content: Content,
  maxBytes: number,
  signal: AbortSignal | undefined,
): Promise<StoredFile> {
  try {
    const { bytes } = await readPrefix(content, "none", "consume", maxBytes, { signal });
    return createMemoryFile(bytes, content.path);
  } finally {
    await content.release?.();
  }
}
