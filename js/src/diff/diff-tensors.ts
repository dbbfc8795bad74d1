// Compares two stored tensors of any size, a chunk at a time.
import { TensorProto } from "../generated/messages.js";
import { type Dtype, DTYPE_TRAITS } from "../tensor/dtypes.js";
import { toTensorProto } from "../tensor/encode.js";
import { getElementCount } from "../tensor/facts.js";
import type { BitsTensor, Tensor } from "../tensor/types.js";
import { runFullCall } from "../wasm/full.js";
import {
  ChunkPair,
  COMPARED_CHUNK_LENGTH,
  type NumberBytes,
  type Operands,
  unravelIndex,
  viewNumberBytes,
} from "./chunk-pair.js";
import {
  diff,
  type Difference,
  type DiffOptions,
  getTolerance,
  type ValuesDifference,
} from "./diff.js";

const MAX_FIRST_POSITIONS = 3;

type Chunk = Tensor | BitsTensor;
type Chunks = AsyncIterable<Chunk> | Iterable<Chunk>;

export function isFloatDtype(dtype: Dtype | undefined): boolean {
  return dtype !== undefined && ["float", "smallFloat"].includes(DTYPE_TRAITS[dtype].family);
}

/** `a` and `b` have the same dtype and shape. */
export function diffDecodedTensors(a: Tensor, b: Tensor, options: DiffOptions): Difference[] {
  return diff(TensorProto, toTensorProto(a, options), toTensorProto(b, options), options);
}

/** Compares the chunks of two tensors of `shape`, which may be split at different indices. */
export async function diffNumberChunks(
  chunks: readonly [Chunks, Chunks],
  shape: readonly number[],
  options: DiffOptions,
  onCompared?: (elementCount: number) => void,
): Promise<ValuesDifference | undefined> {
  const tolerance = getTolerance(options);
  let largest: Pick<ValuesDifference, "a" | "b" | "index" | "maxError"> | undefined;
  let count = 0;
  const firstIndices: number[] = [];

  function compareRange(operands: Operands, start: number, end: number): void {
    const pair = new ChunkPair(operands, tolerance, Math.min(end - start, COMPARED_CHUNK_LENGTH));
    for (let first = start; first < end; first += COMPARED_CHUNK_LENGTH) {
      pair.load(first, Math.min(first + COMPARED_CHUNK_LENGTH, end));
      const { count: chunkCount, maxError, maxErrorIndex: index } = pair.computeTotals();
      count += chunkCount;
      if (chunkCount > 0 && firstIndices.length < MAX_FIRST_POSITIONS) {
        firstIndices.push(
          ...pair.listDifferingIndices(0, MAX_FIRST_POSITIONS - firstIndices.length),
        );
      }
      if (maxError <= (largest?.maxError ?? 0)) continue;
      const { a, b } = pair.describeElement(index - first);
      largest = { a, b, maxError, index };
    }
  }

  const [left, right] = chunks.map((each) => new ChunkCursor(each));
  try {
    for (let start = 0; ;) {
      const [a, b] = [await left.seek(start), await right.seek(start)];
      if (!a || !b) break;
      const end = Math.min(a.end, b.end);
      runFullCall(undefined, () => {
        compareRange([a, b], start, end);
      });
      start = end;
      onCompared?.(end);
    }
  } finally {
    await Promise.all([left.close(), right.close()]);
  }
  if (!largest) return undefined;
  const { a, b, maxError, index } = largest;
  return {
    ...{ path: "", kind: "values", a, b, count, total: getElementCount(shape), maxError, index },
    position: unravelIndex(index, shape),
    firstPositions: firstIndices.map((each) => unravelIndex(each, shape)),
  };
}

class ChunkCursor {
  readonly #chunks: AsyncIterator<Chunk, unknown> | Iterator<Chunk, unknown>;
  #chunk: NumberBytes | undefined;

  constructor(chunks: Chunks) {
    this.#chunks =
      Symbol.iterator in chunks ? chunks[Symbol.iterator]() : chunks[Symbol.asyncIterator]();
  }

  /** Returns the chunk that has the element at `index`, or `undefined` at the end. */
  async seek(index: number): Promise<NumberBytes | undefined> {
    while (!this.#chunk || this.#chunk.end === index) {
      const next = await this.#chunks.next();
      if (next.done) return undefined;
      this.#chunk = viewNumberBytes(next.value, index);
    }
    return this.#chunk;
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }
}
