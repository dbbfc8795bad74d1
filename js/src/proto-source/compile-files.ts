// Compiles .proto files and their imports into a descriptor set.
import { formatName, TensorProtoError } from "../base/errors.js";
import { getBaseName, splitPath } from "../io/file-system.js";
import { readRange, type StoredFile } from "../io/stored-file.js";
import type { MessageType } from "../message/message-type.js";
import { loadSchema } from "../registry/load-schema.js";
import { createFileDescriptor } from "./create-descriptor.js";
import type { FileDescriptor } from "./descriptor.js";
import type { ImportResolver } from "./import-resolver.js";
import { linkFiles, type ProtoFile } from "./link.js";
import { type Parser, SourceFile } from "./source-file.js";

interface Compiler {
  readonly parser: Parser;
  readonly setType: MessageType<{ file: FileDescriptor[] }>;
  /** A descriptor set in base64 for each built-in and well-known file, by import path. */
  readonly importableFiles: ReadonlyMap<string, string>;
}

let compiler: Compiler | undefined;

async function loadCompiler(): Promise<Compiler> {
  const [parser, { importableFiles }] = await Promise.all([
    import("../vendor/protobufjs.js"),
    import("../generated/importable-files.js"),
  ]);
  const base64 = importableFiles.get("google/protobuf/descriptor.proto") as string;
  const schema = loadSchema(Uint8Array.fromBase64(base64));
  return { parser, setType: schema.messageType("FileDescriptorSet"), importableFiles };
}

export async function compileFiles(
  inputs: readonly StoredFile[],
  resolver: ImportResolver,
  signal: AbortSignal | undefined,
): Promise<Uint8Array<ArrayBuffer>> {
  compiler ??= await loadCompiler();
  const loader = new FileLoader(compiler, resolver, signal);
  for (const input of inputs) await loader.addSourceFile(input);
  const files = loader.finish();
  if (files.every(({ descriptor }) => descriptor.messageType.length === 0))
    throw new TensorProtoError("INVALID_SCHEMA", "the .proto source declares no message type");
  linkFiles(files);
  return compiler.setType.encode({ file: files.map(({ descriptor }) => descriptor) });
}

class FileLoader {
  /** Each file follows its imports. */
  readonly #files: ProtoFile[] = [];
  readonly #filesById = new Map<string | undefined, ProtoFile>();
  readonly #filesByImport = new Map<string, ProtoFile>();

  constructor(
    readonly compiler: Compiler,
    readonly resolver: ImportResolver,
    readonly signal: AbortSignal | undefined,
  ) {}

  /** Names the files that no other imports, and returns all. */
  finish(): ProtoFile[] {
    const names = new Set(this.#filesByImport.keys());
    for (const { descriptor, source } of this.#files) {
      if (descriptor.name !== undefined) continue;
      // loadSchema reads only the first file of each name.
      let name = getBaseName(source?.path) ?? "schema.proto";
      while (names.has(name)) name = `_/${name}`;
      names.add((descriptor.name = name));
    }
    return this.#files;
  }

  async addSourceFile(stored: StoredFile, importName?: string): Promise<ProtoFile> {
    const id = await this.resolver.getFileId(stored);
    const known = this.#filesById.get(id);
    const source = known?.source ?? (await this.#parseFile(stored));
    const file = known ?? { descriptor: createFileDescriptor(source), source };
    this.#filesById.set(id, file);
    if (importName !== undefined) {
      file.descriptor.name ??= importName;
      this.#filesByImport.set(importName, file);
    }
    if (known) return known;
    const { imports = [], weakImports = [] } = source.tree;
    for (const name of [...imports, ...weakImports]) {
      const isRelative = !/^[/\\]|^\w:/.test(name) && !splitPath(name).includes("..");
      const imported = isRelative ? await this.#addImport(name, stored) : undefined;
      if (imported) file.descriptor.dependency.push(imported.descriptor.name ?? name);
      else if (imports.includes(name)) {
        const cause = isRelative
          ? "was not found in the import paths, or in or above this file's directory"
          : 'is absolute or contains ".."; expected a path below an import root';
        throw source.createError(`"${name}"`, `the import ${formatName(name)} ${cause}`);
      }
    }
    this.#files.push(file);
    return file;
  }

  async #parseFile(stored: StoredFile): Promise<SourceFile> {
    this.signal?.throwIfAborted();
    return new SourceFile(
      this.compiler.parser,
      stored.path,
      await readRange(stored, 0, stored.size),
    );
  }

  async #addImport(name: string, importer?: StoredFile): Promise<ProtoFile | undefined> {
    const known = this.#filesByImport.get(name);
    if (known) return known;
    const resolved = await this.resolver.resolveImport(name, importer);
    const base64 = this.compiler.importableFiles.get(name);
    if (base64 === undefined) return resolved && this.addSourceFile(resolved.file, name);
    const [descriptor] = this.compiler.setType.decode(Uint8Array.fromBase64(base64)).file;
    // A file of another package can share its base name with a built-in one, such as types.proto.
    const replacesBuiltin =
      resolved &&
      (resolved.isExact ||
        (await this.#parseFile(resolved.file)).tree.package === descriptor.package);
    if (replacesBuiltin) return this.addSourceFile(resolved.file, name);
    const file = { descriptor };
    this.#filesByImport.set(name, file);
    for (const dependency of descriptor.dependency) await this.#addImport(dependency, importer);
    this.#files.push(file);
    return file;
  }
}
