import {
  createSortedRowModel,
  functionalUpdate,
  rowSortingFeature,
  tableFeatures,
  useTable,
  type ColumnDef,
  type ColumnSort,
} from "@tanstack/preact-table";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { createRange } from "./format.ts";
import { SectionPager } from "./Pager.tsx";
import { compareSortKeys, type SortKey } from "./sort-keys.ts";
import { TruncatedName } from "./TruncatedName.tsx";
import { useGradualEnd } from "./use-gradual-end.ts";
import { useVirtual } from "./use-virtual.ts";
import "./data-table.css";

export type { ColumnSort, SortKey };

export interface DataColumn<Row> {
  id: string;
  header: string;
  /** The minimum width, in pixels. */
  width: number;
  /** The column's share of the remaining width. The default is 0. */
  grow?: number;
  align?: "end";
  /** Truncates text at its start, for names that differ at their ends. */
  truncateStart?: boolean;
  /** A string also becomes the cell's tooltip. */
  renderCell: (row: Row, index: number) => ComponentChildren;
  /** Makes the column sortable by the table. `undefined` and NaN sort last in both directions. */
  getSortKey?: (row: Row) => SortKey;
  /** Makes the column sortable by the caller, for a `remote` table. */
  isSortable?: boolean;
  isDescendingFirst?: boolean;
}

/** Describes rows that the worker holds, filters and sorts. */
export interface RemoteRows {
  /** The index of `rows[0]`. */
  start: number;
  rowCount: number;
  /** Requests the rows in [`start`, `end`). `end` may exceed `rowCount`. */
  onRangeChange: (range: { start: number; end: number }) => void;
  /** Reports the IDs of the rendered columns, if the caller requests only their cells. */
  onColumnsChange?: (ids: string[]) => void;
}

interface Props<Row> {
  label: string;
  /** `columns` and `rows` must keep their identity between renders, or the rows are sorted again. */
  columns: readonly DataColumn<Row>[];
  rows: readonly Row[];
  remote?: RemoteRows;
  sort?: ColumnSort | undefined;
  onSortChange?: (sort: ColumnSort) => void;
  /** Called for a click, Enter or Space. */
  onActivate?: (row: Row, index: number) => void;
  isSelected?: (row: Row) => boolean;
  /** The table scrolls to its first row when this value changes, such as the text of a filter. */
  resetKey?: unknown;
  rowHeight?: number;
  /** Displayed below the header, such as an `EmptyState`. */
  children?: ComponentChildren;
}

const HEADER_HEIGHT = 30;
/** Columns differ in width, so the horizontal axis is virtualized in tiles of this many pixels. */
const TILE_WIDTH = 200;
/** A narrower table renders all of its columns. */
const MIN_VIRTUALIZED_WIDTH = 2400;
/** This many rows fill a typical viewport before the table has been measured. */
const MIN_REQUESTED_ROWS = 40;

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel() });

function isSortable<Row>(column: DataColumn<Row>): boolean {
  return column.isSortable ?? column.getSortKey !== undefined;
}

function createColumnDef<Row extends object>(
  column: DataColumn<Row>,
): ColumnDef<typeof features, Row> {
  return {
    id: column.id,
    accessorFn: (row) => {
      const key = column.getSortKey?.(row);
      return Number.isNaN(key) ? undefined : key;
    },
    sortDescFirst: column.isDescendingFirst ?? false,
    sortUndefined: "last",
    sortFn: (a, b, id) => compareSortKeys(a.getValue(id), b.getValue(id)),
  };
}

/** Returns the first column and those in [`left`, `right`) pixels, with the gap before each. */
function selectVisibleColumns<Row>(
  columns: readonly DataColumn<Row>[],
  left: number,
  right: number,
) {
  const visible = [];
  let offset = 0;
  let previousEnd = 0;
  // Otherwise the rendered columns would grow into the width of the others.
  const canGrow = left === 0 && right >= columns.reduce((sum, { width }) => sum + width, 0);
  for (const [index, column] of columns.entries()) {
    if (index === 0 || (offset + column.width > left && offset < right)) {
      const style = {
        flex: `${canGrow ? (column.grow ?? 0) : 0} 0 ${column.width}px`,
        marginLeft: `${offset - previousEnd}px`,
        textAlign: column.align,
      };
      visible.push({ column, index, style });
      previousEnd = offset + column.width;
    }
    offset += column.width;
  }
  return visible;
}

function renderText(text: string, truncateStart = false) {
  if (truncateStart) return <TruncatedName name={text} />;
  return (
    <span class="truncate" title={text}>
      {text}
    </span>
  );
}

/** A sortable table that renders only its visible rows and columns. Arrow keys move between rows. */
export function DataTable<Row extends object>(props: Props<Row>) {
  const { label, columns, rows, remote, sort, onActivate, isSelected, rowHeight = 30 } = props;
  const sorting = useMemo(() => (sort ? [sort] : []), [sort?.id, sort?.desc]);
  const table = useTable({
    features,
    // The model needs only the sortable columns, and a dataset can have thousands of others.
    columns: useMemo(() => columns.filter(isSortable).map(createColumnDef), [columns]),
    data: rows,
    state: { sorting },
    manualSorting: remote !== undefined,
    enableMultiSort: false,
    enableSortingRemoval: false,
    onSortingChange: (updater) => props.onSortChange?.(functionalUpdate(updater, sorting)[0]),
  });
  const sortedRows = table.getRowModel().rows;
  const rowCount = remote?.rowCount ?? rows.length;
  const getRow = (index: number): Row | undefined =>
    (sortedRows[index - (remote?.start ?? 0)] as (typeof sortedRows)[number] | undefined)?.original;

  const scroller = useRef<HTMLDivElement>(null);
  const axis = useVirtual(scroller, { count: rowCount, size: rowHeight, inset: HEADER_HEIGHT });
  const width = columns.reduce((sum, column) => sum + column.width, 0);
  const tiles = useVirtual(scroller, {
    count: Math.ceil(width / TILE_WIDTH),
    size: TILE_WIDTH,
    horizontal: true,
  });
  const visibleColumns =
    width < MIN_VIRTUALIZED_WIDTH
      ? selectVisibleColumns(columns, 0, width)
      : selectVisibleColumns(columns, tiles.start * TILE_WIDTH, tiles.end * TILE_WIDTH);

  const requestedEnd = Math.max(axis.end, axis.start + MIN_REQUESTED_ROWS);
  useLayoutEffect(() => {
    remote?.onRangeChange({ start: axis.start, end: requestedEnd });
  }, [axis.start, requestedEnd]);

  const visibleIds = visibleColumns.map(({ column }) => column.id);
  useLayoutEffect(() => remote?.onColumnsChange?.(visibleIds), [visibleIds.join()]);

  const [cursor, setCursor] = useState({ index: 0, shouldFocus: false });
  const isMounted = useRef(false);
  const cursorIndex = Math.min(cursor.index, rowCount - 1);
  useLayoutEffect(() => {
    if (!cursor.shouldFocus) return;
    const row = scroller.current?.querySelector<HTMLElement>('[role="row"][tabindex="0"]');
    row?.focus({ preventScroll: true });
  }, [cursor]);
  useLayoutEffect(() => {
    // Scrolling forces a layout, which the first render does not need.
    if (isMounted.current) {
      setCursor({ index: 0, shouldFocus: false });
      axis.scrollToIndex(0, "start");
    }
    isMounted.current = true;
  }, [sorting, props.resetKey]);

  function onRowKeyDown(event: KeyboardEvent, index: number) {
    const pageLength = Math.floor((scroller.current?.clientHeight ?? 0) / rowHeight) - 1;
    const indexesByKey: Partial<Record<string, number>> = {
      ArrowUp: index - 1,
      ArrowDown: index + 1,
      PageUp: index - pageLength,
      PageDown: index + pageLength,
      Home: 0,
      End: rowCount - 1,
    };
    const next = indexesByKey[event.key];
    const row = getRow(index);
    if (next !== undefined) {
      const nextIndex = Math.max(0, Math.min(next, rowCount - 1));
      setCursor({ index: nextIndex, shouldFocus: true });
      axis.scrollToIndex(nextIndex);
    } else if (["Enter", " "].includes(event.key) && event.target === event.currentTarget && row) {
      onActivate?.(row, index);
    } else return;
    event.preventDefault();
  }

  const renderedEnd = useGradualEnd(axis.start, axis.end);

  // The row that is the tab stop stays mounted, so that scrolling does not drop the focus.
  const rowIndexes = createRange(axis.start, renderedEnd);
  if (cursorIndex >= renderedEnd) rowIndexes.push(cursorIndex);
  else if (cursorIndex >= 0 && cursorIndex < axis.start) rowIndexes.unshift(cursorIndex);

  return (
    <>
      <SectionPager noun="rows" axis={axis} />
      <div ref={scroller} class="scroller virtual data-table">
        <div
          role="grid"
          aria-label={label}
          aria-rowcount={rowCount + 1}
          aria-colcount={columns.length}
          class={onActivate && "activatable"}
          style={{ height: `${axis.extent}px`, minWidth: `${width}px` }}
        >
          <div class="heading" role="row" aria-rowindex={1}>
            {visibleColumns.map(({ column, index, style }) => {
              const model = isSortable(column) ? table.getColumn(column.id) : undefined;
              const direction = model?.getIsSorted();
              const text = <TruncatedName name={column.header} />;
              return (
                <div
                  key={column.id}
                  role="columnheader"
                  aria-colindex={index + 1}
                  aria-sort={direction ? `${direction}ending` : undefined}
                  style={style}
                >
                  {model ? (
                    <button class="link" onClick={() => model.toggleSorting()}>
                      {text}
                    </button>
                  ) : (
                    text
                  )}
                </div>
              );
            })}
          </div>
          {rowIndexes.map((rowIndex) => {
            const row = getRow(rowIndex);
            const isInWindow = rowIndex >= axis.start && rowIndex < axis.end;
            return (
              <div
                key={rowIndex}
                class="virtual-row mono"
                role="row"
                aria-rowindex={rowIndex + 2}
                aria-selected={row && isSelected?.(row)}
                tabIndex={rowIndex === cursorIndex ? 0 : -1}
                style={{
                  top: `${Math.min(axis.getOffset(rowIndex), axis.extent - rowHeight)}px`,
                  height: `${rowHeight}px`,
                }}
                onKeyDown={(event) => onRowKeyDown(event, rowIndex)}
                onFocus={() => isInWindow || axis.scrollToIndex(rowIndex)}
                onClick={() => {
                  setCursor({ index: rowIndex, shouldFocus: false });
                  if (row) onActivate?.(row, rowIndex);
                }}
              >
                {visibleColumns.map(({ column, index, style }) => {
                  const content = row && column.renderCell(row, rowIndex);
                  return (
                    <div key={column.id} role="gridcell" aria-colindex={index + 1} style={style}>
                      {typeof content === "string"
                        ? renderText(content, column.truncateStart)
                        : content}
                    </div>
                  );
                })}
              </div>
            );
          })}
        </div>
        {props.children}
      </div>
    </>
  );
}
