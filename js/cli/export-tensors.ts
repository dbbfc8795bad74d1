// Writes the tensors of a file to one output file, or to one file each in a directory.
import { join } from "node:path";
import {
  encodeTensor,
  type Limits,
  safeFileNames,
  type Tensor,
  type TensorEntry,
  TensorProtoError,
  toCsv,
  toNpy,
  toNpz,
  toSafetensors,
} from "tensorproto";
import { CommandError, iterateWithFileContext } from "./errors.js";
import { writeDirectory, writeOutput } from "./io/output.js";
import { printNote, showFraction } from "./io/stderr.js";
import type { Chunk } from "./io/write.js";
import type { OverwriteGuard } from "./overwrite.js";
import { getElementCount } from "./view/grid.js";
import { formatCount } from "./view/text.js";

const singleFormats = {
  npy: (tensor: Tensor, limits: Limits): Iterable<Chunk> => [toNpy(tensor, limits)],
  pb: (tensor: Tensor, limits: Limits): Iterable<Chunk> => [encodeTensor(tensor, limits)],
  csv: toCsv,
};

const archiveFormats = { npz: toNpz, safetensors: toSafetensors };

type SingleFormat = keyof typeof singleFormats;
type ArchiveFormat = keyof typeof archiveFormats;

export function isSingleFormat(format: string): format is SingleFormat {
  return Object.hasOwn(singleFormats, format);
}

export class TensorExport {
  readonly #entries: TensorEntry[];
  #skippedCount = 0;

  /** If `isSelection` is true, the user named the tensors, so omitting one is an error. */
  constructor(
    entries: TensorEntry[],
    readonly isSelection: boolean,
    readonly inputName: string,
    readonly limits: Limits,
  ) {
    if (entries.length === 0) throw new CommandError("no tensors found", inputName);
    const invalid = entries.find(({ dtype }) => dtype === undefined);
    if (invalid) {
      const reason = `tensor ${JSON.stringify(invalid.name)} has no valid dtype`;
      throw new CommandError(reason, inputName);
    }
    this.#entries = addProgress(entries);
  }

  writeFile(path: string | undefined, format: SingleFormat | ArchiveFormat): Promise<void> {
    const chunks = isSingleFormat(format)
      ? this.#encodeSingle(format)
      : this.#encodeArchive(format);
    return writeOutput(path, iterateWithFileContext(this.inputName, chunks));
  }

  async writeDirectory(path: string, format: SingleFormat, guard: OverwriteGuard): Promise<void> {
    const names = this.#entries.map(({ name }) => name);
    const fileNames = safeFileNames(names, `.${format}`);
    for (const fileName of fileNames) await guard.checkOutput(join(path, fileName));
    const files = this.#encodeFiles(format, fileNames);
    return writeDirectory(path, iterateWithFileContext(this.inputName, files));
  }

  async *#encodeSingle(format: SingleFormat): AsyncGenerator<Chunk> {
    if (this.#entries.length > 1) {
      const count = formatCount(this.#entries.length, "tensor");
      const advice = "name one, or write to a .npz file or a directory/";
      throw new CommandError(`${format} holds one tensor, got ${count}; ${advice}`, this.inputName);
    }
    yield* singleFormats[format](await this.#entries[0].read(), this.limits);
  }

  #encodeArchive(format: ArchiveFormat): AsyncGenerator<Chunk> {
    return archiveFormats[format](this.#entries, {
      ...this.limits,
      onSkipped: this.#skipTensor.bind(this),
      onRenamed: this.#reportRename.bind(this),
    });
  }

  async *#encodeFiles(
    format: SingleFormat,
    fileNames: string[],
  ): AsyncGenerator<[string, Iterable<Chunk>]> {
    for (const [index, { name, read }] of this.#entries.entries()) {
      const tensor = await read();
      try {
        yield [fileNames[index], singleFormats[format](tensor, this.limits)];
        if (fileNames[index] !== `${name}.${format}`) this.#reportRename(name, fileNames[index]);
      } catch (error) {
        if (!(error instanceof TensorProtoError)) throw error;
        if (error.code !== "INVALID_VALUE" && error.code !== "INVALID_UTF8") throw error;
        this.#skipTensor(name, error.reason);
      }
    }
  }

  #skipTensor(name: string, reason: string): void {
    const description = `${JSON.stringify(name)}: ${reason}`;
    if (this.isSelection) throw new CommandError(`cannot export ${description}`, this.inputName);
    printNote(this.inputName, `omitted ${description}`);
    if (++this.#skippedCount < this.#entries.length) return;
    throw new CommandError("the format can hold none of the tensors", this.inputName);
  }

  #reportRename(name: string, newName: string): void {
    printNote(this.inputName, `renamed ${JSON.stringify(name)} to ${JSON.stringify(newName)}`);
  }
}

/** Shows one progress bar for all `entries`, weighted by their element counts. */
function addProgress(entries: TensorEntry[]): TensorEntry[] {
  const totalCount = entries.reduce((sum, { shape }) => sum + getElementCount(shape), 0);
  let readCount = 0;
  return entries.map((entry) => {
    const count = getElementCount(entry.shape);
    const read = async (options?: object) => {
      const tensor = await entry.read({
        ...options,
        onProgress: ({ bytesRead, totalBytes }) => {
          showFraction(
            (readCount + (totalBytes ? (count * bytesRead) / totalBytes : 0)) / totalCount,
          );
        },
      });
      showFraction((readCount += count) / totalCount);
      return tensor;
    };
    return { ...entry, read };
  });
}
