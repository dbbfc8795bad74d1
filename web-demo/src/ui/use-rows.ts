import { useRef } from "preact/hooks";
import { useRemote } from "./use-remote.ts";
import { useVirtual } from "./use-virtual.ts";

interface Options<Page> {
  /** The height of each row, in pixels. */
  rowHeight: number;
  inset?: number;
  fetchRows: (start: number, end: number) => Promise<Page>;
  /** Reads the total row count from a fetched page. */
  getRowCount: (page: Page) => number;
}

/** This many rows fill a typical viewport before the list has been measured. */
const MIN_FETCHED_ROWS = 60;

/** A virtual list whose rows the worker holds. They are fetched again when `inputs` change. */
export function useRows<Page>(options: Options<Page>, inputs: readonly unknown[]) {
  const { rowHeight, inset, fetchRows, getRowCount } = options;
  const scroller = useRef<HTMLDivElement>(null);
  const count = useRef(0);
  const axis = useVirtual(scroller, { count: count.current, size: rowHeight, inset });
  const end = Math.max(axis.end, axis.start + MIN_FETCHED_ROWS);
  const { value: page, error } = useRemote(async () => {
    const fetched = await fetchRows(axis.start, end);
    count.current = getRowCount(fetched);
    return fetched;
  }, [axis.start, end, ...inputs]);
  return { scroller, axis, page, error };
}
