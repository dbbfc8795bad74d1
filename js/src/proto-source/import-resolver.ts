// Finds imported files without protoc's --proto_path.
import { type FileSystem, findFile, joinPath, splitPath } from "../io/file-system.js";
import { getDirectoryPath } from "../io/list-files.js";
import type { StoredFile } from "../io/stored-file.js";

export interface ResolvedImport {
  readonly file: StoredFile;
  /** False if the file's path lacks some of the import's leading directories. */
  readonly isExact: boolean;
}

export class ImportResolver {
  readonly #system: FileSystem;
  readonly #inputs: readonly StoredFile[];
  /** The caller's import paths, then each directory that has resolved an import. */
  readonly #roots: Set<string>;

  constructor(system: FileSystem, inputs: readonly StoredFile[], importPaths: readonly string[]) {
    this.#system = system;
    this.#inputs = inputs;
    this.#roots = new Set(importPaths);
  }

  /** Returns a value that is equal for all paths to one file. */
  async getFileId({ path }: StoredFile): Promise<string | undefined> {
    const exists = path !== undefined && (await findFile(this.#system, path));
    return exists ? this.#system.resolveRealPath(path) : path;
  }

  async resolveImport(name: string, importer?: StoredFile): Promise<ResolvedImport | undefined> {
    const importerId = importer && (await this.getFileId(importer));
    const findOtherFile = async (directory: string, path: string) => {
      const file = await findFile(this.#system, joinPath(directory, path));
      return file && (await this.getFileId(file)) !== importerId ? file : undefined;
    };
    const directory = getDirectoryPath(importer?.path ?? "");
    const realDirectory = getDirectoryPath(importerId ?? "");
    const ancestors = [...listAncestors(directory), ...listAncestors(realDirectory)];
    for (const root of new Set([...this.#roots, ...ancestors, ""])) {
      const file = await findOtherFile(root, name);
      if (!file) continue;
      this.#roots.add(root);
      return { file, isExact: true };
    }
    const input = this.#inputs.find((file) => file !== importer && file.path?.endsWith(`/${name}`));
    if (input) return { file: input, isExact: true };
    // Files that were downloaded one by one are in a single directory.
    const segments = splitPath(name);
    for (let start = 1; importer && start < segments.length; start++) {
      const file = await findOtherFile(directory, segments.slice(start).join("/"));
      if (file) return { file, isExact: false };
    }
    return undefined;
  }
}

/** Returns `directory` and each directory above it, except the empty path. */
function listAncestors(directory: string): string[] {
  const parent = getDirectoryPath(directory);
  if (directory === "") return [];
  return parent === directory ? [directory] : [directory, ...listAncestors(parent)];
}
