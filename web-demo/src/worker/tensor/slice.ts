// A plane through a tensor of any rank.

export interface Slice {
  /** The vertical and horizontal axes. A tensor of rank 0 or 1 lacks one or both. */
  readonly rows: number | undefined;
  readonly columns: number | undefined;
  /** The fixed index on each axis. The entries of displayed axes are ignored. */
  readonly indexes: readonly number[];
  /** In an image, the channel axis. */
  readonly channels?: number | undefined;
}

export interface Plane {
  readonly height: number;
  readonly width: number;
  readonly depth: number;
  /** The flat, row-major index of an element. */
  readonly getFlatIndex: (row: number, column: number, channel?: number) => number;
}

export function createPlane(
  shape: readonly number[],
  { rows, columns, channels, indexes }: Slice,
): Plane {
  const strides = shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, 1));
  const displayedAxes = [rows, columns, channels];
  const origin = strides.reduce(
    (sum, stride, axis) => (displayedAxes.includes(axis) ? sum : sum + indexes[axis] * stride),
    0,
  );
  const [height, width, depth] = displayedAxes.map((axis) =>
    axis === undefined ? 1 : shape[axis],
  );
  const [rowStride, columnStride, channelStride] = displayedAxes.map((axis) =>
    axis === undefined ? 0 : strides[axis],
  );
  return {
    height,
    width,
    depth,
    getFlatIndex: (row, column, channel = 0) =>
      origin + row * rowStride + column * columnStride + channel * channelStride,
  };
}

/** The index along each axis of one cell of a slice. */
export function getPosition(
  { rows, columns, indexes }: Slice,
  row: number,
  column: number,
): number[] {
  return indexes.map((index, axis) => (axis === rows ? row : axis === columns ? column : index));
}

/** Returns the slice along the last two axes whose size exceeds 1. */
export function getDefaultSlice(shape: readonly number[]): Slice {
  const nontrivialAxes = [...shape.keys()].filter((axis) => shape[axis] > 1).slice(-2);
  const rows = nontrivialAxes.at(0) ?? [...shape.keys()].at(-1);
  return { rows, columns: nontrivialAxes.at(1), indexes: shape.map(() => 0) };
}

const MIN_IMAGE_SIDE = 8;

/** Returns the image slice of a shape that ends in [height, width, channels] or [channels, height, width]. */
export function findImageSlice(shape: readonly number[]): Slice | undefined {
  const last = shape.length - 1;
  const layouts = [
    { rows: last - 2, columns: last - 1, channels: last, depths: [1, 3, 4] },
    { rows: last - 1, columns: last, channels: last - 2, depths: [1, 3] },
  ];
  const layout = layouts.find(
    ({ rows, columns, channels, depths }) =>
      depths.includes(shape[channels]) && Math.min(shape[rows], shape[columns]) >= MIN_IMAGE_SIDE,
  );
  if (!layout) return undefined;
  const { rows, columns, channels } = layout;
  return { rows, columns, channels, indexes: shape.map(() => 0) };
}
