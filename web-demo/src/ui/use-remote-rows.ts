import { useState } from "preact/hooks";
import type { RowPage, RowRange } from "../worker/row-table.ts";
import { useRemote } from "./use-remote.ts";

const NO_ROWS: never[] = [];
/** This many rows fill a typical viewport before the table has been measured. */
const INITIAL_RANGE: RowRange = { start: 0, end: 40 };

/** Fetches the visible rows of a `DataTable` from the worker. Spread `tableProps` into the table. */
export function useRemoteRows<Page extends RowPage<unknown>>(
  fetchRows: (range: RowRange) => Promise<Page>,
  inputs: readonly unknown[],
) {
  const [range, setRange] = useState(INITIAL_RANGE);
  const { value: page, error } = useRemote(
    () => fetchRows(range),
    [range.start, range.end, ...inputs],
  );
  const remote = {
    start: page?.start ?? 0,
    rowCount: page?.matchCount ?? 0,
    onRangeChange: setRange,
  };
  const rows: Page["rows"] = page?.rows ?? NO_ROWS;
  return { page, error, tableProps: { rows, remote } };
}
