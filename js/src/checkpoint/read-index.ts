// The columns of a parsed checkpoint index.
import type { Limits } from "../base/options.js";
import { UniqueNames } from "../base/unique-names.js";
import { decodeText, tryDecodeText } from "../base/utf8.js";
import type { StoredFile } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import { type Dtype, dtypes } from "../tensor/dtypes.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { findTableBlocks } from "./table.js";

// The row of a variable has two values, and then its end offset in each of four other columns.
const [DTYPE, IS_PARTITIONED, NAME, SHAPE, SHARDS, RECORD, ROW_LENGTH] = [0, 1, 2, 3, 4, 5, 6];

/** The columns of `parseCheckpointIndex`. Objects are made on demand, so that they die young. */
export interface Index {
  readonly names: readonly string[];
  readonly rows: Uint32Array;
  readonly dimensions: Float64Array;
  readonly shardIndices: Uint32Array;
  readonly records: Uint8Array;
  readonly ranges: Float64Array;
  /** For each shard that an entry refers to, the suffix that follows the prefix in its path. */
  readonly shardSuffixes: readonly string[];
}

/** A view of one variable in an index. */
export class Variable {
  readonly #index: Index;
  readonly #number: number;

  constructor(index: Index, number: number) {
    this.#index = index;
    this.#number = number;
  }

  get name(): string {
    return this.#index.names[this.#number];
  }

  get dtype(): Dtype | undefined {
    return dtypes[this.#getCell(DTYPE) - 1];
  }

  get isPartitioned(): boolean {
    return this.#getCell(IS_PARTITIONED) === 1;
  }

  /** The stored range of a valid variable that is one array of numbers. For another, `size` is -1. */
  get offset(): number {
    return this.#index.ranges[3 * this.#number];
  }

  get size(): number {
    return this.#index.ranges[3 * this.#number + 1];
  }

  get crc(): number {
    return this.#index.ranges[3 * this.#number + 2];
  }

  get firstShardIndex(): number {
    return this.#index.shardIndices[this.#getStart(SHARDS)];
  }

  copyShape(): number[] {
    return this.#copyNumbers(this.#index.dimensions, SHAPE);
  }

  /** For each slice, an index into `shardSuffixes`. It is out of range if the slice has no entry. */
  listShardIndices(): number[] {
    return this.#copyNumbers(this.#index.shardIndices, SHARDS);
  }

  /** Returns the opaque record that `planCheckpointRead` takes. */
  getRecord(): Uint8Array {
    return this.#index.records.subarray(this.#getStart(RECORD), this.#getCell(RECORD));
  }

  #getCell(column: number): number {
    return this.#index.rows[this.#number * ROW_LENGTH + column];
  }

  #getStart(column: number): number {
    return this.#number === 0 ? 0 : this.#getCell(column - ROW_LENGTH);
  }

  #copyNumbers(values: ArrayLike<number>, column: number): number[] {
    const start = this.#getStart(column);
    const numbers = new Array<number>(this.#getCell(column) - start);
    for (let i = 0; i < numbers.length; i++) numbers[i] = values[start + i];
    return numbers;
  }
}

/** Returns `undefined` if `file` is not a table. */
export async function findIndex(
  file: StoredFile,
  options: Limits & TaskOptions,
): Promise<Index | undefined> {
  const blocks = await findTableBlocks(file, options);
  return blocks && parseIndex(blocks);
}

function parseIndex(blocks: readonly Uint8Array[]): Index {
  const [rows, names, dimensions, shardIndices, records, ranges, suffixLines] = runFullCall(
    undefined,
    () => {
      const slices = Uint32Array.from(
        blocks.flatMap((block) => [copyBytesToWasm(block), block.length]),
      );
      const address = copyBytesToWasm(new Uint8Array(slices.buffer));
      return readColumns(getFullCore().parseCheckpointIndex(address, blocks.length), [
        Uint32Array,
        Uint8Array,
        Float64Array,
        Uint32Array,
        Uint8Array,
        Float64Array,
        Uint8Array,
      ]);
    },
  );
  const shardSuffixes = decodeText(suffixLines).split("\n").slice(0, -1);
  return {
    names: decodeNames(names, rows),
    rows,
    dimensions,
    shardIndices,
    records,
    ranges,
    shardSuffixes,
  };
}

function decodeNames(bytes: Uint8Array, rows: Uint32Array): string[] {
  const text = tryDecodeText(bytes);
  const isAscii = text?.length === bytes.length;
  const names: string[] = [];
  for (let row = 0, start = 0; row < rows.length; start = rows[row + NAME], row += ROW_LENGTH) {
    const end = rows[row + NAME];
    names.push(isAscii ? text.slice(start, end) : decodeText(bytes.subarray(start, end)));
  }
  if (names.every((name, i) => i === 0 || names[i - 1] < name)) return names;
  // Different keys can decode to the same name if they are not UTF-8.
  const uniqueNames = new UniqueNames();
  return names.map((name) => uniqueNames.assign(name));
}
