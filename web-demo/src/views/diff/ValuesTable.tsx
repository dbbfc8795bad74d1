import { useMemo } from "preact/hooks";
import { type ColumnSort, type DataColumn, DataTable } from "../../ui/DataTable.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatRounded } from "../../ui/format.ts";
import { EmptyState } from "../../ui/Notice.tsx";
import { useRemoteRows } from "../../ui/use-remote-rows.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import { TWO_LINE_ROW_HEIGHT, VariableName } from "../../ui/VariableName.tsx";
import type { DiffSummary } from "../../worker/diff/api.ts";
import type { ValuesRow } from "../../worker/diff/differences.ts";
import type { DiffProps } from "./props.ts";

interface Props extends DiffProps {
  summary: DiffSummary;
  filter: string;
  onOpen: (row: ValuesRow) => void;
}

function createColumns(nameHeader: string): DataColumn<ValuesRow>[] {
  const numeric = { align: "end", isSortable: true, isDescendingFirst: true } as const;
  return [
    {
      ...{ id: "name", header: nameHeader, width: 210, grow: 1, isSortable: true },
      renderCell: ({ name, storedName }) => <VariableName name={name} storedName={storedName} />,
    },
    {
      ...{ id: "maxError", header: "Largest difference", width: 175, ...numeric },
      renderCell: ({ maxError }) => (maxError === undefined ? "" : formatRounded(maxError)),
    },
    {
      ...{ id: "count", header: "Values that differ", width: 170, ...numeric },
      renderCell: ({ count }) => formatCount(count),
    },
    {
      ...{ id: "total", header: "All values", width: 130, ...numeric },
      renderCell: ({ total }) => formatCount(total),
    },
  ];
}

/** The tensors or series whose values differ, one in each row. */
export function ValuesTable({ api, request, summary, filter, onOpen }: Props) {
  const [sort, setSort] = useViewState<ColumnSort>("diff.sort", { id: "maxError", desc: true });
  const { page, error, tableProps } = useRemoteRows(
    (range) => api.getValueRows({ filter, sort }, range),
    [summary, filter, sort],
  );
  const nameHeader = request.method === "Series" ? "Series" : "Tensor";
  return (
    <DataTable
      label="Values that differ"
      columns={useMemo(() => createColumns(nameHeader), [nameHeader])}
      {...tableProps}
      sort={sort}
      onSortChange={setSort}
      onActivate={onOpen}
      resetKey={filter}
      rowHeight={summary.hasVariableNames ? TWO_LINE_ROW_HEIGHT : undefined}
    >
      {error && <ErrorNotice error={error} />}
      {page?.matchCount === 0 && <EmptyState>No name matches.</EmptyState>}
    </DataTable>
  );
}
