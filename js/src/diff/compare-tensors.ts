// Compares two decoded tensors element by element, and answers queries about the result.
import { throwOptionError } from "../base/arguments.js";
import { allocateOrThrow, TensorProtoError } from "../base/errors.js";
import { escapeText } from "../base/escape.js";
import { ProgressTracker } from "../io/stored-file.js";
import type { TaskOptions } from "../io/types.js";
import { DTYPE_TRAITS } from "../tensor/dtypes.js";
import { getElementCount } from "../tensor/facts.js";
import {
  isNumberDtype,
  isNumberTensor,
  normalizeTensor,
  viewArrayBytes,
} from "../tensor/normalize.js";
import type { StringList } from "../tensor/string-list.js";
import type { Tensor, TensorInit } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { runWithState } from "../wasm/state.js";
import { areBytesEqual } from "./equal-bytes.js";
import {
  ChunkPair,
  COMPARED_CHUNK_LENGTH,
  type ErrorTotals,
  type Operands,
  unravelIndex,
  viewNumberBytes,
} from "./chunk-pair.js";
import { type DiffOptions, getTolerance, type Tolerance } from "./diff.js";
import { type ErrorMap, mapErrors, requireIndex, type TensorPlane } from "./error-map.js";

/** The error of an element is |a - b|. It differs if that exceeds the tolerance. */
export interface TensorComparison {
  /** How many of the `total` elements differ. */
  readonly count: number;
  readonly total: number;
  /** The largest error, and the largest |a - b| / |b|, of the elements that differ. */
  readonly maxError: number;
  readonly maxRelativeError: number;
  /** How many elements are unequal but within the tolerance, and the largest of their errors. */
  readonly toleratedCount: number;
  readonly maxToleratedError: number;
  /** How many elements have an infinite error, as a NaN against a number does. */
  readonly infiniteErrorCount: number;
  /** The mean error of all other elements. */
  readonly meanError: number;
  /** Returns the row-major indices of the elements that differ, from the `start`th up to the `end`th. */
  readonly listIndices: (start: number, end: number) => number[];
  /** Returns the indices of at most `limit` elements that differ, the largest first. */
  readonly listLargest: (limit: number, by?: "error" | "relativeError") => number[];
  readonly getElement: (index: number) => ComparedElement;
  /** Reduces a plane to at most `maxSide` by `maxSide` cells. No element that differs is lost. */
  readonly mapErrors: (plane: TensorPlane, maxSide: number) => ErrorMap;
}

export interface ComparedElement {
  readonly position: number[];
  /** The two values, as texts for people to read. */
  readonly a: string;
  readonly b: string;
  readonly error: number;
  readonly relativeError: number;
  readonly differs: boolean;
}

const MAX_STRING_LENGTH = 200;

/** Compares two tensors of one shape: of numbers, whatever their dtypes, or of strings. */
export function compareTensors(
  first: Tensor | TensorInit,
  second: Tensor | TensorInit,
  userOptions?: DiffOptions & TaskOptions,
): TensorComparison {
  const options = { ...checkOptions(userOptions) };
  const tolerance = getTolerance(options);
  const [a, b] = [first, second].map((tensor) => decodeOperand(tensor, options));
  if (a.shape.join() !== b.shape.join()) throwIncomparableError(a, b);
  if (isNumberTensor(a) && isNumberTensor(b)) return compareNumbers(a, b, tolerance, options);
  if (a.dtype !== "string" || b.dtype !== "string") throwIncomparableError(a, b);

  const comparison = compareNumbers(...markUnequalStrings(a, b), tolerance, options);
  const formatString = ({ data }: Tensor<"string">, index: number) =>
    `"${escapeText(data.at(index) ?? "", { maxLength: MAX_STRING_LENGTH })}"`;
  const getElement = (index: number) => ({
    ...comparison.getElement(index),
    a: formatString(a, index),
    b: formatString(b, index),
  });
  return { ...comparison, getElement };
}

/** Small floats are already float32 in a decoded tensor, and `normalizeTensor` would copy them. */
function decodeOperand(tensor: Tensor | TensorInit, options: DiffOptions): Tensor {
  const { dtype, shape, data } = ((tensor as unknown) ?? {}) as Partial<Tensor>;
  const isWidened =
    isNumberDtype(dtype) &&
    DTYPE_TRAITS[dtype].family === "smallFloat" &&
    data instanceof Float32Array;
  const init = isWidened ? { dtype: "float32", shape, data } : tensor;
  return normalizeTensor(init as TensorInit, options);
}

function throwIncomparableError(...tensors: Tensor[]): never {
  const [expected, actual] = tensors.map(({ dtype, shape }) => `${dtype}[${shape.join()}]`);
  const reason = `cannot compare the elements of ${expected} and ${actual}: expected one shape, and numbers or strings in both`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason, { expected, actual });
}

/** Returns two bool tensors that differ where the strings do. No tolerance applies to those. */
function markUnequalStrings(a: Tensor<"string">, b: Tensor<"string">): [Tensor, Tensor] {
  const getBytes = ({ bytes, offsets }: StringList, i: number) =>
    bytes.subarray(offsets[i], offsets[i + 1]);
  const zeros = new Uint8Array(a.data.length);
  const marks = zeros.map((_, i) => +!areBytesEqual(getBytes(a.data, i), getBytes(b.data, i)));
  return [
    { dtype: "bool", shape: a.shape, data: zeros },
    { dtype: "bool", shape: a.shape, data: marks },
  ];
}

interface ChunkTotals extends ErrorTotals {
  readonly start: number;
  readonly end: number;
}

function compareNumbers(
  a: Tensor,
  b: Tensor,
  tolerance: Tolerance,
  task: TaskOptions,
): TensorComparison {
  const operands: Operands = [viewNumberBytes(a), viewNumberBytes(b)];
  const total = getElementCount(a.shape);
  const runWithPair = <T>(operation: (pair: ChunkPair) => T, capacity = COMPARED_CHUNK_LENGTH) =>
    runFullCall(undefined, () =>
      operation(new ChunkPair(operands, tolerance, Math.min(total, capacity))),
    );

  const { elementSize } = operands[0];
  const progress = new ProgressTracker(task, total * elementSize);
  const chunks: ChunkTotals[] = [];
  for (let start = 0; start < total; start += COMPARED_CHUNK_LENGTH) {
    const end = Math.min(start + COMPARED_CHUNK_LENGTH, total);
    chunks.push({ start, end, ...runWithPair((pair) => pair.load(start, end).computeTotals()) });
    progress.add((end - start) * elementSize);
  }
  const getSum = (key: keyof ErrorTotals) => chunks.reduce((sum, chunk) => sum + chunk[key], 0);
  const getMax = (key: keyof ErrorTotals) =>
    chunks.reduce((max, chunk) => Math.max(max, chunk[key]), 0);
  const [count, infiniteErrorCount] = [getSum("count"), getSum("infiniteErrorCount")];

  return {
    count,
    total,
    maxError: getMax("maxError"),
    maxRelativeError: getMax("maxRelativeError"),
    toleratedCount: getSum("toleratedCount"),
    maxToleratedError: getMax("maxToleratedError"),
    infiniteErrorCount,
    meanError: getSum("errorSum") / Math.max(total - infiniteErrorCount, 1),
    listIndices(start, end) {
      const range = [requireIndex("start", start), requireIndex("end", end)] as const;
      return runWithPair((pair) => listIndices(pair, chunks, ...range));
    },
    listLargest(limit, by = "error") {
      if (!["error", "relativeError"].includes(by)) {
        throwOptionError('by must be "error" or "relativeError"', by);
      }
      const length = Math.min(requireIndex("limit", limit), count);
      const isRelative = by === "relativeError";
      return length > 0 ? runWithPair((pair) => listLargest(pair, chunks, length, isRelative)) : [];
    },
    getElement(index) {
      requireIndex("index", index, total);
      const element = runWithPair((pair) => pair.load(index, index + 1).describeElement(0), 1);
      return { position: unravelIndex(index, a.shape), ...element };
    },
    mapErrors(plane, maxSide) {
      const unequal = chunks.filter((chunk) => chunk.count + chunk.toleratedCount > 0);
      return runWithPair((pair) => mapErrors(pair, unequal, a.shape, plane, maxSide));
    },
  };
}

function listIndices(pair: ChunkPair, chunks: ChunkTotals[], start: number, end: number) {
  const indices: number[] = [];
  let countBefore = 0;
  for (const chunk of chunks) {
    const skipCount = Math.max(start - countBefore, 0);
    const limit = Math.min(end - countBefore, chunk.count) - skipCount;
    countBefore += chunk.count;
    if (limit <= 0) continue;
    pair.load(chunk.start, chunk.end);
    for (const index of pair.listDifferingIndices(skipCount, limit)) indices.push(index);
  }
  return indices;
}

function listLargest(pair: ChunkPair, chunks: ChunkTotals[], length: number, isRelative: boolean) {
  const key = isRelative ? "maxRelativeError" : "maxError";
  // Each entry is an error and an index.
  const heap = allocateOrThrow(() => new Float64Array(2 * length).fill(-1));
  runWithState(viewArrayBytes(heap), (address) => {
    let minError = -1;
    // In this order, few elements enter the heap only to leave it again.
    for (const chunk of chunks.toSorted((x, y) => y[key] - x[key] || 0)) {
      if (chunk.count === 0 || chunk[key] < minError) continue;
      pair.load(chunk.start, chunk.end);
      minError = getFullCore().collectLargestErrors(pair.address, isRelative, address, length);
    }
  });
  return Array.from({ length }, (_, i) => 2 * i)
    .sort((x, y) => heap[y] - heap[x] || heap[x + 1] - heap[y + 1])
    .map((offset) => heap[offset + 1]);
}
