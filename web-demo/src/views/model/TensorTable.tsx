import { useMemo } from "preact/hooks";
import type { TensorKind } from "tensorproto";
import type { OpenDocument } from "../../state/document.ts";
import { CanceledError } from "../../state/task.ts";
import { type ColumnSort, type DataColumn, DataTable } from "../../ui/DataTable.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity, formatShape } from "../../ui/format.ts";
import { EmptyState } from "../../ui/Notice.tsx";
import { useRemoteRows } from "../../ui/use-remote-rows.ts";
import { useTask } from "../../ui/use-task.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import { TWO_LINE_ROW_HEIGHT, VariableName } from "../../ui/VariableName.tsx";
import type { TableSummary } from "../../worker/tensor/api.ts";
import type { NanTotals } from "../../worker/tensor/nan-counts.ts";
import type { TensorRow } from "../../worker/tensor/table.ts";

interface Props {
  document: OpenDocument;
  summary: TableSummary;
  onOpen: (row: TensorRow) => void;
}

/** The NaNs of a larger file are counted on request. */
const MAX_AUTOMATIC_ELEMENTS = 2e7;
const MAX_AUTOMATIC_TENSORS = 2000;

const NUMERIC = { align: "end", isSortable: true, isDescendingFirst: true } as const;

function createCountColumn(
  id: "nanCount" | "infinityCount",
  header: string,
): DataColumn<TensorRow> {
  return {
    ...{ id, header, width: 90, ...NUMERIC },
    renderCell({ nonFinite }) {
      if (nonFinite === "unreadable") return <span class="attention">unreadable</span>;
      const count = nonFinite?.[id];
      return (
        <span class={count ? "attention" : "muted"}>
          {count !== undefined && formatCount(count)}
        </span>
      );
    },
  };
}

function createColumns(hasCounts: boolean): DataColumn<TensorRow>[] {
  return [
    {
      ...{ id: "name", header: "Name", width: 250, grow: 5, isSortable: true },
      renderCell: ({ name, storedName }) => <VariableName name={name} storedName={storedName} />,
    },
    {
      ...{ id: "shape", header: "Shape", width: 130, grow: 1, isSortable: true },
      renderCell: ({ shape }) => formatShape(shape),
    },
    {
      ...{ id: "dtype", header: "dtype", width: 88, isSortable: true },
      renderCell: ({ dtype }) => dtype ?? "invalid",
    },
    { id: "kind", header: "Kind", width: 96, isSortable: true, renderCell: ({ kind }) => kind },
    {
      ...{ id: "count", header: "Elements", width: 112, ...NUMERIC },
      renderCell: ({ count }) => formatCount(count),
    },
    ...(hasCounts
      ? [createCountColumn("nanCount", "NaN"), createCountColumn("infinityCount", "Infinite")]
      : []),
  ];
}

export function TensorTable({ document, summary, onOpen }: Props) {
  const { tensors } = document.remote;
  const [filter, setFilter] = useViewState("tensors.filter", "");
  const [kind, setKind] = useViewState<TensorKind | undefined>("tensors.kind", undefined);
  const [sort, setSort] = useViewState<ColumnSort | undefined>(
    "tensors.sort",
    // A model is sorted by size, since thousands of small constants would hide its weights.
    document.summary.layout === "model" ? { id: "count", desc: true } : undefined,
  );
  const { floatTensorCount, floatElementCount } = summary;
  const isSmall =
    floatElementCount <= MAX_AUTOMATIC_ELEMENTS && floatTensorCount <= MAX_AUTOMATIC_TENSORS;
  const [countsNans, setCountsNans] = useViewState(
    "tensors.countsNans",
    isSmall && floatTensorCount > 0,
  );
  const counting = useTask(
    "Counting NaNs",
    (onProgress) => (countsNans ? tensors.countNans(onProgress) : Promise.resolve(undefined)),
    [document, countsNans],
  );
  const { page, error, tableProps } = useRemoteRows(
    (range) => tensors.getRows({ filter, kind, sort }, range),
    [document, filter, kind, sort, counting.value, counting.error],
  );
  const isCanceled = counting.error instanceof CanceledError;

  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          aria-label="Filter tensors"
          placeholder="Filter by name"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        {summary.kinds.length > 1 && (
          <select
            aria-label="Kind"
            value={kind ?? ""}
            onChange={({ currentTarget: { value } }) =>
              setKind(summary.kinds.find((each) => each === value))
            }
          >
            <option value="">all kinds</option>
            {summary.kinds.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        )}
        <output class="muted">
          {page &&
            `${formatQuantity(page.matchCount, "tensor")}, ${formatQuantity(page.elementCount, "element")}`}
        </output>
        <span class="align-end" role="status">
          {counting.value ? (
            <NanStatus
              totals={counting.value}
              isPartial={document.summary.missingFiles.length > 0}
              onSort={setSort}
            />
          ) : (
            floatTensorCount > 0 && (
              <button
                disabled={countsNans && !counting.error}
                onClick={countsNans ? counting.retry : () => setCountsNans(true)}
              >
                Count NaNs
              </button>
            )
          )}
        </span>
      </div>
      {counting.error && !isCanceled && <ErrorNotice error={counting.error} />}
      <DataTable
        label="Tensors"
        columns={useMemo(() => createColumns(countsNans), [countsNans])}
        {...tableProps}
        sort={sort}
        onSortChange={setSort}
        onActivate={onOpen}
        resetKey={`${filter}\n${kind ?? ""}`}
        rowHeight={summary.hasVariableNames ? TWO_LINE_ROW_HEIGHT : undefined}
      >
        {error && <ErrorNotice error={error} />}
        {page?.matchCount === 0 && (
          <EmptyState>{filter ? "No name matches." : "This file holds no tensors."}</EmptyState>
        )}
      </DataTable>
    </>
  );
}

interface NanStatusProps {
  totals: NanTotals;
  /** Whether files of the model are missing, so that their tensors were not counted. */
  isPartial: boolean;
  onSort: (sort: ColumnSort) => void;
}

function NanStatus({ totals, isPartial, onSort }: NanStatusProps) {
  const { nanCount, infinityCount, affectedCount, unreadableCount } = totals;
  if (affectedCount + unreadableCount === 0) {
    return <span class="muted">No NaN or infinity{isPartial && " in the opened files"}</span>;
  }
  const counts = [
    nanCount > 0 && formatQuantity(nanCount, "NaN"),
    infinityCount > 0 && formatQuantity(infinityCount, "infinity", "infinities"),
  ].filter(Boolean);
  const findings = [
    affectedCount > 0 && `${counts.join(" and ")} in ${formatQuantity(affectedCount, "tensor")}`,
    unreadableCount > 0 && formatQuantity(unreadableCount, "unreadable tensor"),
  ].filter(Boolean);
  return (
    <button
      class="link findings"
      title="List these first"
      onClick={() => onSort({ id: nanCount > 0 ? "nanCount" : "infinityCount", desc: true })}
    >
      {findings.join("; ")}
    </button>
  );
}
