/** Above this many elements, only the ends of each dimension are shown. */
const MAX_ELEMENTS = 200;
const MAX_ROWS = 24;
const EDGE_ITEMS = 3;
/** A vector has only one row, so more of its elements fit. */
const VECTOR_EDGE_ITEMS = 10;
const ELLIPSIS = "...";

export interface GridOptions {
  /** Shows every element. */
  readonly all?: boolean;
  readonly width: number;
  /** Pads cells to one width, as is usual for numbers. */
  readonly isAligned: boolean;
}

/** Returns whether `formatGrid` omits any element of `shape` by default. */
export function isTruncated(shape: readonly number[]): boolean {
  return getElementCount(shape) > MAX_ELEMENTS;
}

/** Yields nested rows in brackets, as NumPy prints them. `formatCell` takes a flat index. */
export function* formatGrid(
  shape: readonly number[],
  formatCell: (index: number) => string,
  { all = false, width, isAligned }: GridOptions,
): Generator<string> {
  if (shape.length === 0 || shape.includes(0)) {
    yield shape.length === 0 ? formatCell(0) : "[]";
    return;
  }
  const edges = all || !isTruncated(shape) ? shape : chooseEdges(shape);
  const listRows = (): Generator<Row> => iterateRows(shape, edges, 0, 0, "", "");
  const rowLength = shape[shape.length - 1];
  const formatCells = function* (start: number): Generator<string> {
    for (const i of iterateIndexes(rowLength, edges[edges.length - 1])) {
      yield i === undefined ? ELLIPSIS : formatCell(start + i);
    }
  };
  let cellWidth = 0;
  for (const { start } of isAligned ? listRows() : []) {
    if (start === undefined) continue;
    for (const text of formatCells(start))
      if (text !== ELLIPSIS) cellWidth = Math.max(cellWidth, text.length);
  }
  for (const { prefix, start, suffix } of listRows()) {
    if (start === undefined) yield prefix;
    else yield* wrapRow(prefix, formatCells(start), suffix, cellWidth, width);
  }
}

/** A row of the last dimension or, without `start`, a line between such rows. */
interface Row {
  readonly prefix: string;
  readonly start?: number;
  readonly suffix: string;
}

function* iterateRows(
  shape: readonly number[],
  edges: readonly number[],
  axis: number,
  index: number,
  prefix: string,
  suffix: string,
): Generator<Row> {
  const size = shape[axis];
  if (axis === shape.length - 1) {
    yield { prefix: `${prefix}[`, start: index * size, suffix: `]${suffix}` };
    return;
  }
  const indent = " ".repeat(axis + 1);
  const hasBlocks = getElementCount(shape.slice(axis + 1, -1)) > 1;
  for (const i of iterateIndexes(size, edges[axis])) {
    if (i !== 0 && hasBlocks) yield { prefix: "", suffix: "" };
    if (i === undefined) {
      yield { prefix: indent + ELLIPSIS, suffix: "" };
      continue;
    }
    const opening = i === 0 ? `${prefix}[` : indent;
    const closing = i === size - 1 ? `]${suffix}` : "";
    yield* iterateRows(shape, edges, axis + 1, index * size + i, opening, closing);
  }
}

function* wrapRow(
  prefix: string,
  cells: Iterable<string>,
  suffix: string,
  cellWidth: number,
  width: number,
): Generator<string> {
  let line: string | undefined;
  for (const text of cells) {
    const padded = text === ELLIPSIS ? text : text.padStart(cellWidth);
    if (line !== undefined && line.length + 1 + padded.length + prefix.length > width) {
      yield line;
      line = " ".repeat(prefix.length) + padded;
    } else line = line === undefined ? prefix + padded : `${line} ${padded}`;
  }
  yield (line ?? prefix) + suffix;
}

/** Returns the number of indexes to show at both ends of each axis. Outer axes shrink first. */
function chooseEdges(shape: readonly number[]): number[] {
  const isVector = shape.filter((size) => size > 1).length === 1 && shape.at(-1) !== 1;
  const edges: number[] = shape.map(() => (isVector ? VECTOR_EDGE_ITEMS : EDGE_ITEMS));
  const listRows = (): number =>
    getElementCount(shape.slice(0, -1).map((size, axis) => Math.min(size, 2 * edges[axis] || 1)));
  for (let axis = 0; axis < shape.length - 2; axis++) edges[axis] = 1;
  for (let axis = 0; listRows() > MAX_ROWS; axis++) edges[axis] = 0;
  return edges;
}

/** Yields the shown indexes of an axis, and undefined for the gap. An `edge` of 0 shows index 0. */
function* iterateIndexes(size: number, edge: number): Generator<number | undefined> {
  const head = size <= 2 * edge ? size : Math.max(edge, 1);
  for (let i = 0; i < head; i++) yield i;
  if (head === size) return;
  yield undefined;
  for (let i = size - edge; i < size; i++) yield i;
}

export function getElementCount(sizes: readonly number[]): number {
  return sizes.reduce((total, size) => total * size, 1);
}
