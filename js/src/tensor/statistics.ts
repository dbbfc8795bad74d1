// Drives src/tensor/statistics.cc, for a decoded tensor or for the chunks of a stored one.
import { formatValue, TensorProtoError } from "../base/errors.js";
import { checkOptions } from "../wasm/check-options.js";
import { readColumns } from "../wasm/columns.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { setInputBuffer } from "../wasm/host.js";
import { runWithState } from "../wasm/state.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { DTYPE_TRAITS, type NumberDtype } from "./dtypes.js";
import type { ReadTensorOptions, TensorEntry } from "./entry.js";
import {
  getDtypeNumber,
  type NumberTensor,
  requireNumberTensor,
  viewArrayBytes,
} from "./normalize.js";
import { readNumberChunks } from "./read-chunks.js";
import type { Tensor } from "./types.js";

/** The range, the mean and the deviation are of the finite values, and absent if there is none. */
export interface ValueStatistics {
  count: number;
  nanCount: number;
  positiveInfinityCount: number;
  negativeInfinityCount: number;
  zeroCount: number;
  /** A `bigint` for 64-bit integers. */
  minimum: number | bigint | undefined;
  maximum: number | bigint | undefined;
  mean: number | undefined;
  /** That of a population, as `numpy.std` computes it by default. */
  standardDeviation: number | undefined;
}

export interface TensorStatistics extends ValueStatistics {
  /** Bin `i` holds values from `edges[i]` up to `edges[i + 1]`, which only the last one includes. */
  histogram: { edges: Float64Array; counts: Float64Array };
}

export interface StatisticsOptions {
  /** The maximum number of histogram bins: 32 by default. */
  bins?: number;
}

const MAX_BIN_COUNT = 0x1_0000;
/** The input of one call has a 32-bit size. */
const MAX_INPUT_BYTES = 0x4000_0000;

/** Describes the values of a tensor of numbers. Complex numbers count by their magnitude. */
export function tensorStatistics(tensor: Tensor, options?: StatisticsOptions): TensorStatistics {
  requireNumberTensor(tensor);
  const bins = checkOptions(options)?.bins ?? 32;
  if (!Number.isInteger(bins) || bins < 1 || bins > MAX_BIN_COUNT) {
    const reason = `bins must be an integer from 1 to ${MAX_BIN_COUNT}, but is ${formatValue(bins)}`;
    throw new TensorProtoError("INVALID_ARGUMENT", reason);
  }
  const state = createState();
  addNumbers(state, tensor);
  const statistics = finishStatistics(state, tensor.dtype);
  return Object.assign(statistics, { histogram: computeHistogram(tensor, statistics, bins) });
}

/** Describes an entry of `tensors()`. It holds one chunk of a variable in memory at a time. */
export async function readTensorStatistics(
  entry: TensorEntry,
  options?: Omit<ReadTensorOptions, "bits">,
): Promise<ValueStatistics> {
  const readOptions = { ...checkOptions(options), bits: false, anyOrder: true };
  const state = createState();
  for await (const chunk of readNumberChunks(entry, readOptions)) {
    addNumbers(state, chunk as NumberTensor);
  }
  return finishStatistics(state, entry.dtype as NumberDtype);
}

function createState(): Uint8Array {
  return runFullCall(
    undefined,
    () => readColumns(getFullCore().createTensorStatistics(), [Uint8Array])[0],
  );
}

/** Runs a resumable C++ function with each segment of `data` as its input. */
function scanNumbers(state: Uint8Array, data: ArrayBufferView, step: (state: number) => void) {
  const bytes = viewArrayBytes(data);
  for (let start = 0; start < bytes.length; start += MAX_INPUT_BYTES) {
    runFullCall(undefined, () => {
      setInputBuffer(bytes.subarray(start, start + MAX_INPUT_BYTES));
      runWithState(state, step);
    });
  }
}

function addNumbers(state: Uint8Array, { dtype, data }: NumberTensor): void {
  scanNumbers(state, data, (address) => {
    getFullCore().addTensorStatistics(address, getDtypeNumber(dtype));
  });
}

function finishStatistics(state: Uint8Array, dtype: NumberDtype): ValueStatistics {
  const [numbers, integerRange] = runFullCall(undefined, () =>
    readColumns(
      getFullCore().finishTensorStatistics(copyBytesToWasm(state), getDtypeNumber(dtype)),
      [Float64Array, BigInt64Array],
    ),
  );
  const [finiteCount, nanCount, positiveInfinityCount, negativeInfinityCount, zeroCount] = numbers;
  const [low, high, mean, standardDeviation] = finiteCount > 0 ? numbers.subarray(5) : [];
  const isLong = finiteCount > 0 && (dtype === "int64" || dtype === "uint64");
  const longRange = dtype === "uint64" ? new BigUint64Array(integerRange.buffer) : integerRange;
  return {
    count: finiteCount + nanCount + positiveInfinityCount + negativeInfinityCount,
    nanCount,
    positiveInfinityCount,
    negativeInfinityCount,
    zeroCount,
    minimum: isLong ? longRange[0] : low,
    maximum: isLong ? longRange[1] : high,
    mean,
    standardDeviation,
  };
}

function computeHistogram(
  { dtype, data }: NumberTensor,
  { count, minimum, maximum, ...totals }: ValueStatistics,
  bins: number,
): TensorStatistics["histogram"] {
  if (minimum === undefined) return { edges: new Float64Array(0), counts: new Float64Array(0) };
  const [low, high] = [Number(minimum), Number(maximum)];
  const { family } = DTYPE_TRAITS[dtype];
  const hasIntegerBins =
    (family === "signed" || family === "unsigned") &&
    Number.isSafeInteger(2 * Math.max(-low, high));
  const edges = (hasIntegerBins ? createIntegerEdges : createUniformEdges)(low, high, bins);
  const counts = new Float64Array(edges.length - 1);
  if (counts.length === 1) {
    counts[0] =
      count - totals.nanCount - totals.positiveInfinityCount - totals.negativeInfinityCount;
  } else {
    scanNumbers(viewArrayBytes(counts), data, (address) => {
      const edgesAddress = copyBytesToWasm(viewArrayBytes(edges));
      getFullCore().addTensorHistogram(address, edgesAddress, counts.length, getDtypeNumber(dtype));
    });
  }
  return { edges, counts };
}

/** Each bin spans the same number of integers, since unequal widths would cause aliasing. */
function createIntegerEdges(low: number, high: number, bins: number): Float64Array {
  const width = Math.ceil((high - low + 1) / bins);
  const length = Math.ceil((high - low + 1) / width) + 1;
  return new Float64Array(length).map((_, i) => low + i * width);
}

function createUniformEdges(low: number, high: number, bins: number): Float64Array {
  // The bounds are halved first, since their difference can overflow float64.
  const halfWidth = (high / 2 - low / 2) / bins;
  const edges = [low];
  for (let i = 1; i < bins; i++) {
    const edge = low + i * halfWidth + i * halfWidth;
    if (edge > edges[edges.length - 1] && edge < high) edges.push(edge);
  }
  edges.push(high);
  return new Float64Array(edges);
}
