// A group of TensorFlow.js weights, whose data is the concatenation of the group's shards.
import { formatName, TensorProtoError } from "../base/errors.js";
import { MISSING_SHARD_SIZE } from "../constants.js";
import { concatenateFiles } from "../io/concatenated-file.js";
import type { StoredFile } from "../io/stored-file.js";
import { viewArrayBytes } from "../tensor/normalize.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import type { Weight } from "./read-index.js";
import { scanStrings, type StringScan } from "./tfjs-strings.js";

export interface Shard {
  /** The path as the manifest has it. */
  readonly name: string;
  /** `undefined` if the shard is missing. */
  readonly file: StoredFile | undefined;
}

const MAX_LISTED_SHARDS = 4;

export class WeightGroup {
  readonly shardNames: readonly string[];
  readonly #shards: readonly Shard[];
  readonly #manifest: StoredFile;
  #layout: { file: StoredFile; offsets: number[] } | undefined;

  constructor(
    readonly weights: readonly Weight[],
    shards: readonly Shard[],
    manifest: StoredFile,
  ) {
    this.shardNames = shards.map(({ name }) => name);
    this.#shards = shards;
    this.#manifest = manifest;
  }

  /** Throws if any shard has the wrong size, because that shifts all the weights after it. */
  async locateWeight(
    index: number,
    signal?: AbortSignal,
  ): Promise<{ file: StoredFile; offset: number }> {
    await this.#manifest.checkUnchanged?.();
    const { file, offsets } = (this.#layout ??= await this.#resolveLayout(signal));
    return { file, offset: offsets[index] };
  }

  /** Returns the error that reading will throw, if the sizes of the shards alone show one. */
  findSizeError(): TensorProtoError | undefined {
    const minSize = this.weights.reduce((sum, { size }) => sum + size, 0);
    const isExact = this.weights.every(({ dtype }) => dtype !== "string");
    const size = this.#shards.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
    const isValid =
      this.#shards.every(({ file }) => file) && (isExact ? size === minSize : size >= minSize);
    return isValid ? undefined : this.#createSizeError(minSize, isExact, size);
  }

  async #resolveLayout(signal?: AbortSignal): Promise<{ file: StoredFile; offsets: number[] }> {
    const files = this.#shards.flatMap(({ file }) => file ?? []);
    const isComplete = files.length === this.#shards.length;
    const file = concatenateFiles(files, this.#manifest.path);
    const offsets = [];
    let size = 0;
    let isSizeExact = true;
    for (const weight of this.weights) {
      offsets.push(size);
      if (weight.dtype === "string") {
        const scan: StringScan | undefined =
          isComplete && isSizeExact ? await scanStrings(weight, file, size, signal) : undefined;
        size += scan?.stringBytes ?? 0;
        isSizeExact = scan?.isComplete ?? false;
      }
      size += weight.size;
    }
    if (!isComplete || size !== file.size)
      throw this.#createSizeError(size, isSizeExact, file.size);
    return { file, offsets };
  }

  #createSizeError(expectedTotal: number, isExact: boolean, actualTotal: number): TensorProtoError {
    const shards = this.#shards;
    const sizes = Float64Array.from(shards, ({ file }) => file?.size ?? MISSING_SHARD_SIZE);
    const [mismatch] = runFullCall(undefined, () => {
      const address = copyBytesToWasm(viewArrayBytes(sizes));
      const result = getFullCore().findShardMismatch(address, sizes.length, expectedTotal);
      return readColumns(result, [Float64Array]);
    });
    const isIdentified = mismatch.length > 0 && (isExact || shards.length === 1);
    const missing = shards.filter(({ file }) => !file);
    const suspects = isIdentified ? [shards[mismatch[0]]] : missing.length > 0 ? missing : shards;
    const actual = suspects.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
    const expected = isIdentified ? mismatch[1] : Math.max(expectedTotal - actualTotal + actual, 0);
    const isMissing = suspects.some(({ file }) => !file);

    const names = suspects.slice(0, MAX_LISTED_SHARDS).map(({ name }) => formatName(name));
    if (suspects.length > names.length) names.push(`and ${suspects.length - names.length} more`);
    const [subject, state] =
      suspects.length === 1
        ? [`shard ${names[0]}`, isMissing ? "is missing" : `has ${actual} bytes`]
        : [`shards [${names.join(", ")}]`, isMissing ? "are missing" : `total ${actual} bytes`];
    return new TensorProtoError(
      isMissing ? "UNREADABLE_FILE" : actual < expected ? "TRUNCATED" : "CORRUPT_FILE",
      `${subject} ${state}; expected ${isExact ? "" : "at least "}${expected} bytes`,
      {
        ...(suspects.length === 1 && suspects[0].file && { file: suspects[0].file.path }),
        expected: String(expected),
        actual: String(actual),
      },
    );
  }
}
