import { useMemo, useRef } from "preact/hooks";
import { createRange } from "../../ui/format.ts";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { SectionPager } from "../../ui/Pager.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useVirtual } from "../../ui/use-virtual.ts";
import type { CellRange } from "../../worker/tensor/loaded.ts";
import { createPlane, type Slice } from "../../worker/tensor/slice.ts";
import type { TensorProps } from "./TensorView.tsx";

const ROW_HEIGHT = 24;
/** The maximum column width in characters. Every number fits; a longer string is truncated. */
const MAX_CELL_LENGTH = 52;
const SINGLE_COLUMN_HEADING = "value";

const getCellWidth = (characters: number) => Math.ceil(7.6 * characters) + 18;

/** The values of a slice. Only the visible cells are fetched and rendered. */
export function Grid({ document, tensor, slice }: TensorProps & { slice: Slice }) {
  const scroller = useRef<HTMLDivElement>(null);
  const { height, width } = createPlane(tensor.shape, slice);
  const hasColumns = slice.columns !== undefined;
  // Columns widen to the longest value seen so far, so that no digit is hidden.
  const maxLength = useRef(
    hasColumns ? Math.max(3, String(width).length) : SINGLE_COLUMN_HEADING.length,
  );
  const cellWidth = getCellWidth(Math.min(maxLength.current, MAX_CELL_LENGTH));
  const labelWidth = getCellWidth(Math.max(2, String(height).length));
  const rows = useVirtual(scroller, { count: height, size: ROW_HEIGHT, inset: ROW_HEIGHT });
  const columns = useVirtual(scroller, {
    count: width,
    size: cellWidth,
    inset: labelWidth,
    horizontal: true,
  });

  const cellRange = { top: rows.start, bottom: rows.end, left: columns.start, right: columns.end };
  const { value: block, error } = useRemote(async () => {
    const cells = await document.remote.tensors.getCells(tensor.index, slice, cellRange);
    maxLength.current = Math.max(maxLength.current, ...cells.flat().map(({ length }) => length));
    return { ...cellRange, cells };
  }, [JSON.stringify([slice, cellRange])]);
  // The cells are memoized, so they render once per fetched block and not on every scroll event.
  const cells = useMemo(() => block && <Cells {...block} hasColumns={hasColumns} />, [block]);
  if (error) return <ErrorNotice error={error} />;

  const layout = {
    width: `${columns.extent}px`,
    height: `${rows.extent}px`,
    "--cell": `${cellWidth}px`,
    "--label": `${labelWidth}px`,
    "--above": `${rows.getOffset(block?.top ?? 0) - ROW_HEIGHT}px`,
    "--before": `${columns.getOffset(block?.left ?? 0) - labelWidth}px`,
  };
  return (
    <>
      <SectionPager noun="rows" axis={rows} />
      <SectionPager noun="columns" axis={columns} />
      <div
        ref={scroller}
        class={`scroller virtual grid mono ${tensor.content}`}
        role="table"
        aria-label="Values"
        aria-rowcount={height + 1}
        aria-colcount={width + 1}
        tabIndex={0}
      >
        <div role="rowgroup" style={layout}>
          {cells}
        </div>
      </div>
    </>
  );
}

/** Rows and cells have no keys, so that scrolling reuses the DOM elements. */
function Cells({
  top,
  left,
  right,
  cells,
  hasColumns,
}: CellRange & { cells: string[][]; hasColumns: boolean }) {
  return (
    <>
      <div class="heading" role="row" aria-rowindex={1}>
        <div class="label" role="columnheader" aria-colindex={1}>
          <span class="visually-hidden">Row</span>
        </div>
        {createRange(left, right).map((column) => (
          <div role="columnheader" aria-colindex={column + 2}>
            {hasColumns ? column : SINGLE_COLUMN_HEADING}
          </div>
        ))}
      </div>
      {cells.map((values, i) => (
        <div role="row" aria-rowindex={top + i + 2}>
          <div class="label" role="rowheader" aria-colindex={1}>
            {top + i}
          </div>
          {values.map((value, j) => (
            <div role="cell" aria-colindex={left + j + 2}>
              {value}
            </div>
          ))}
        </div>
      ))}
    </>
  );
}
