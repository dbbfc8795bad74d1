// Cloning a File is slow enough that 10,000 in one message block the main thread. The page sends
// them in chunks instead, and its messages and the worker's then refer to them by index.
import type { Source, SourceFile } from "./source.ts";

export interface PackedSource extends Omit<Source, "files"> {
  readonly fileIndexes: readonly number[];
}

/** The page and its worker each have one, and add the same files in the same order. */
export class FileTable {
  readonly #files: SourceFile[] = [];
  readonly #indexes = new Map<SourceFile, number>();

  hasFile(file: SourceFile): boolean {
    return this.#indexes.has(file);
  }

  addFiles(files: readonly SourceFile[]): void {
    for (const file of files) this.#indexes.set(file, this.#files.push(file) - 1);
  }

  getIndexes(files: readonly SourceFile[]): number[] {
    return files.flatMap((file) => this.#indexes.get(file) ?? []);
  }

  getFiles(indexes: readonly number[]): SourceFile[] {
    return indexes.map((index) => this.#files[index]);
  }

  packSource({ files, ...source }: Source): PackedSource {
    return { ...source, fileIndexes: this.getIndexes(files) };
  }

  unpackSource({ fileIndexes, ...source }: PackedSource): Source {
    return { ...source, files: this.getFiles(fileIndexes) };
  }
}
