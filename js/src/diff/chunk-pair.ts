// Drives src/diff/elementwise.cc. Call these inside `runFullCall`.
import { decodeText } from "../base/utf8.js";
import type { NumberDtype } from "../tensor/dtypes.js";
import { getElementCount } from "../tensor/facts.js";
import { getDtypeNumber, viewArrayBytes } from "../tensor/normalize.js";
import { getElementSize, getNumberArray } from "../tensor/read-chunks.js";
import type { BitsTensor, Tensor } from "../tensor/types.js";
import type { Address } from "../wasm/bindings.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore } from "../wasm/full.js";
import { refreshViews, U8 } from "../wasm/heap.js";
import { allocate } from "../wasm/transfer.js";
import type { Tolerance } from "./diff.js";

/** Two chunks of this many elements stay in the L2 cache. */
export const COMPARED_CHUNK_LENGTH = 0x1_0000;

/** Consecutive elements of a tensor of numbers. */
export interface NumberBytes {
  readonly dtype: NumberDtype;
  readonly bytes: Uint8Array;
  readonly elementSize: number;
  readonly hasBits: boolean;
  /** The row-major index of the first element. */
  readonly start: number;
  readonly end: number;
}

export type Operands = readonly [a: NumberBytes, b: NumberBytes];

/** An `ErrorTotals` of src/diff/elementwise.h. */
export interface ErrorTotals {
  count: number;
  maxError: number;
  maxErrorIndex: number;
  maxRelativeError: number;
  toleratedCount: number;
  maxToleratedError: number;
  errorSum: number;
  infiniteErrorCount: number;
}

export function viewNumberBytes(tensor: Tensor | BitsTensor, start = 0): NumberBytes {
  const dtype = tensor.dtype as NumberDtype;
  const hasBits = "bits" in tensor;
  const bytes = viewArrayBytes(getNumberArray(tensor));
  const elementSize = getElementSize(dtype, hasBits);
  return { dtype, bytes, elementSize, hasBits, start, end: start + bytes.length / elementSize };
}

/** Buffers in WebAssembly memory for up to `capacity` elements of each operand. */
export class ChunkPair {
  readonly address: Address;
  readonly #buffers: Address[];

  constructor(
    readonly operands: Operands,
    { absolute, relative }: Tolerance,
    capacity: number,
  ) {
    const [a, b] = operands;
    this.#buffers = operands.map(({ elementSize }) => allocate(capacity * elementSize));
    this.address = getFullCore().createChunkPair(
      getDtypeNumber(a.dtype),
      this.#buffers[0],
      getDtypeNumber(b.dtype),
      this.#buffers[1],
      a.hasBits,
      absolute,
      relative,
    );
  }

  /** Copies the elements with the row-major indices from `first` up to `end` into the buffers. */
  load(first: number, end: number): this {
    refreshViews();
    for (const [side, { bytes, elementSize, start }] of this.operands.entries()) {
      const view = bytes.subarray((first - start) * elementSize, (end - start) * elementSize);
      U8.set(view, this.#buffers[side]);
    }
    getFullCore().setChunkRange(this.address, first, end - first);
    return this;
  }

  computeTotals(): ErrorTotals {
    const [values] = readColumns(getFullCore().computeErrorTotals(this.address), [Float64Array]);
    const [count, maxError, maxErrorIndex, maxRelativeError] = values;
    const [toleratedCount, maxToleratedError, errorSum, infiniteErrorCount] = values.subarray(4);
    return {
      ...{ count, maxError, maxErrorIndex, maxRelativeError },
      ...{ toleratedCount, maxToleratedError, errorSum, infiniteErrorCount },
    };
  }

  listDifferingIndices(skipCount: number, limit: number): Float64Array {
    const address = getFullCore().listDifferingIndices(this.address, skipCount, limit);
    return readColumns(address, [Float64Array])[0];
  }

  /** `offset` is relative to the loaded elements. */
  describeElement(offset: number) {
    const address = getFullCore().describeElement(this.address, offset);
    const [a, b, numbers] = readColumns(address, [Uint8Array, Uint8Array, Float64Array]);
    const [error, relativeError, isDifferent] = numbers;
    return { a: decodeText(a), b: decodeText(b), error, relativeError, differs: isDifferent === 1 };
  }
}

export function unravelIndex(index: number, shape: readonly number[]): number[] {
  return shape.map((size, axis) => Math.floor(index / getStride(shape, axis)) % size);
}

/** Returns the row-major distance between two consecutive indices of `axis`. */
export function getStride(shape: readonly number[], axis: number): number {
  return getElementCount(shape.slice(axis + 1));
}
