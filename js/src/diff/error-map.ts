// Reduces the errors in a plane through two tensors to a grid of cells, for a heat map.
import { throwArgumentError } from "../base/arguments.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import { viewArrayBytes } from "../tensor/normalize.js";
import { getFullCore } from "../wasm/full.js";
import { runWithState } from "../wasm/state.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { type ChunkPair, getStride } from "./chunk-pair.js";

export interface TensorPlane {
  /** The vertical and the horizontal axis. Without one, that side has one element. */
  readonly rows?: number | undefined;
  readonly columns?: number | undefined;
  /** The index on each other axis: 0 by default. The entries of `rows` and `columns` are ignored. */
  readonly indexes?: readonly number[] | undefined;
}

/** Each array has one element for each cell, in row-major order. */
export interface ErrorMap {
  readonly height: number;
  readonly width: number;
  /** 1 where the cell has an element that differs. */
  readonly differs: Uint8Array;
  /** The largest error of those elements, or if there are none, of those within the tolerance. */
  readonly errors: Float64Array;
  /** The row-major index of the element with that error, or else of the cell's first element. */
  readonly indices: Float64Array;
}

const MAX_SIDE = 4096;
/** An `ErrorCell` of src/diff/elementwise.h has this many doubles. */
const CELL_LENGTH = 3;

/** Returns `value` if it is an integer from 0 and below `end`. */
export function requireIndex(name: string, value: number, end = Infinity): number {
  if (Number.isSafeInteger(value) && value >= 0 && value < end) return value;
  const range = end === Infinity ? "from 0" : `from 0 and below ${end}`;
  const reason = `${name} must be an integer ${range}, but is ${formatValue(value)}`;
  throw new TensorProtoError("INVALID_ARGUMENT", reason);
}

/** `ranges` must cover every unequal element. Call it inside `runFullCall`. */
export function mapErrors(
  pair: ChunkPair,
  ranges: readonly { start: number; end: number }[],
  shape: readonly number[],
  plane: TensorPlane,
  maxSide: number,
): ErrorMap {
  const { rows, columns, indexes = [] } = (plane as TensorPlane | null) ?? {};
  if (rows !== undefined && rows === columns) throwArgumentError("two distinct axes", plane);
  if (!Array.isArray(indexes)) throwArgumentError("a list of indexes", indexes);
  const side = Math.max(requireIndex("maxSide", maxSide, MAX_SIDE + 1), 1);
  const [vertical, horizontal] = [rows, columns].map((axis) => {
    if (axis === undefined) return { size: 1, stride: 1, cellCount: 1 };
    const size = shape[requireIndex("the axis", axis, shape.length)];
    return { size, stride: getStride(shape, axis), cellCount: Math.min(size, side) };
  });
  const origin = shape.reduce((sum, size, axis) => {
    if (axis === rows || axis === columns) return sum;
    const index = requireIndex(`indexes[${axis}]`, (indexes as number[]).at(axis) ?? 0, size);
    return sum + index * getStride(shape, axis);
  }, 0);

  const [height, width] = [vertical.cellCount, horizontal.cellCount];
  const axes = [
    { ...vertical, cellStride: width },
    { ...horizontal, cellStride: 1 },
  ];
  // The inner loop runs over the axis with the smaller stride, unless that has one element.
  const getRank = ({ size, stride }: typeof vertical) => (size > 1 ? stride : Infinity);
  if (getRank(horizontal) > getRank(vertical)) axes.reverse();
  const layout = axes.flatMap((axis) => [axis.size, axis.stride, axis.cellCount, axis.cellStride]);
  const planeEnd = axes.reduce((sum, { size, stride }) => sum + (size - 1) * stride, origin + 1);

  const cells = new Float64Array(CELL_LENGTH * height * width);
  runWithState(viewArrayBytes(cells), (cellsAddress) => {
    const planeAddress = copyBytesToWasm(viewArrayBytes(Float64Array.of(origin, ...layout)));
    for (const { start, end } of ranges) {
      if (end <= origin || start >= planeEnd) continue;
      getFullCore().poolErrors(pair.load(start, end).address, planeAddress, cellsAddress);
    }
  });

  const getOffset = ({ size, stride, cellCount }: typeof vertical, cell: number) =>
    Math.ceil((cell * size) / cellCount) * stride;
  const errors = new Float64Array(height * width).map((_, i) => cells[CELL_LENGTH * i]);
  const indices = errors.map((error, i) =>
    error > 0
      ? cells[CELL_LENGTH * i + 1]
      : origin + getOffset(vertical, Math.floor(i / width)) + getOffset(horizontal, i % width),
  );
  const differs = new Uint8Array(errors.length).map((_, i) => cells[CELL_LENGTH * i + 2]);
  return { height, width, differs, errors, indices };
}
