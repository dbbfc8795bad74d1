import { useMemo } from "preact/hooks";
import { type ColumnSort, type DataColumn, DataTable } from "../../ui/DataTable.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity, formatRounded, formatShape } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { PropertyList } from "../../ui/PropertyList.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useRemoteRows } from "../../ui/use-remote-rows.ts";
import { useTask } from "../../ui/use-task.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { ElementRow } from "../../worker/diff/values.ts";
import { ErrorHeatMap } from "./ErrorHeatMap.tsx";
import type { DiffProps, ValuesProps } from "./props.ts";

const MODES = ["Table", "Heat map"] as const;

/** The elements that differ between two tensors, or between two series of scalars. */
export function ValueDifferences(props: DiffProps & { path: string }) {
  const { api, request, path } = props;
  const [mode, setMode] = useViewState<(typeof MODES)[number]>("diff.mode", "Table");
  const comparison = useTask(
    "Comparing the values",
    async (onProgress) => ({ values: await api.compareValues(request, path, onProgress) }),
    [api, JSON.stringify(request), path],
  );
  if (!comparison.value) return <LoadingState {...comparison} />;
  const { values } = comparison.value;
  if (!values) return <EmptyState>No value differs by more than the tolerance.</EmptyState>;
  const { count, total, toleratedCount } = values;
  const proportion = `${formatCount(count)} of ${formatQuantity(total, "value")}`;
  const heading = (
    <h2>
      {`${proportion} ${count === 1 ? "differs" : "differ"}`}
      {toleratedCount > 0 && " by more than the tolerance"}
    </h2>
  );
  return (
    <div class="split">
      {count === 0 ? (
        <div class="fill">
          <EmptyState>{describeEquality({ ...props, values })}</EmptyState>
        </div>
      ) : (
        <Tabs
          label="Ways to see the differences"
          names={MODES}
          selected={mode}
          onSelect={setMode}
          tools={heading}
        >
          {mode === "Table" ? (
            <ElementTable {...props} values={values} />
          ) : (
            <ErrorHeatMap {...props} values={values} />
          )}
        </Tabs>
      )}
      <Totals {...props} values={values} />
    </div>
  );
}

function describeEquality({ names: [a, b], values }: ValuesProps): string {
  const { toleratedCount, maxToleratedError, dtypes } = values;
  const subject = `The values of ${a} and ${b}`;
  const dtypeNote = dtypes[0] === dtypes[1] ? "" : ` The dtypes differ: ${dtypes.join(" and ")}.`;
  if (toleratedCount === 0) return `${subject} are exactly equal.${dtypeNote}`;
  const unequal = `${formatCount(toleratedCount)} of them ${toleratedCount === 1 ? "differs" : "differ"}`;
  const amount = `by at most ${formatRounded(maxToleratedError)}`;
  return `${subject} are equal within the tolerance: ${unequal}, ${amount}.${dtypeNote}`;
}

function Totals({ names, values }: ValuesProps) {
  const { dtypes, count, toleratedCount, infiniteErrorCount } = values;
  const hasErrors = dtypes[0] !== "string" && count + toleratedCount > 0;
  const formatError = (error: number) =>
    hasErrors && count > 0 ? formatRounded(error, 6) : undefined;
  return (
    <section class="sidebar diff-totals" aria-label="About the differences" tabIndex={0}>
      <PropertyList
        properties={{
          a: `${names[0]}: ${dtypes[0]}`,
          b: `${names[1]}: ${dtypes[1]}`,
          Shape: values.hasSteps ? undefined : formatShape(values.shape),
          "Common steps": values.hasSteps ? formatCount(values.total) : undefined,
        }}
      />
      <PropertyList
        properties={{
          Differ: formatCount(count),
          "Within the tolerance": toleratedCount > 0 ? formatCount(toleratedCount) : undefined,
          "Exactly equal": formatCount(values.total - count - toleratedCount),
          "NaN or infinite": infiniteErrorCount > 0 ? formatCount(infiniteErrorCount) : undefined,
          "Largest absolute": formatError(values.maxError),
          "Largest relative": formatError(values.maxRelativeError),
          "Mean absolute":
            hasErrors && infiniteErrorCount < values.total
              ? formatRounded(values.meanError, 6)
              : undefined,
        }}
      />
      {hasErrors && (
        <p class="muted">
          The absolute difference is |a − b|, and the relative one is |a − b| / |b|.
          {infiniteErrorCount > 0 &&
            infiniteErrorCount < values.total &&
            " The mean omits the infinite ones."}
        </p>
      )}
    </section>
  );
}

function createColumns({ names, values }: ValuesProps): DataColumn<ElementRow>[] {
  const { dtypes, shape, hasSteps } = values;
  const areStrings = dtypes[0] === "string";
  const getWidth = (characterCount: number) => Math.ceil(7.6 * characterCount) + 14;
  const valueLength = dtypes.some((dtype) => /complex/.test(dtype))
    ? 40
    : dtypes.some((dtype) => /64|string/.test(dtype))
      ? 23
      : 14;
  const createValueColumn = (id: "a" | "b", header: string): DataColumn<ElementRow> => ({
    ...{ id, header, width: getWidth(valueLength), grow: 1 },
    ...(!areStrings && { align: "end" }),
    renderCell: (row) => row[id],
  });
  const createErrorColumn = (
    id: "error" | "relativeError",
    header: string,
  ): DataColumn<ElementRow> => ({
    ...{ id, header, width: 180, grow: 1, align: "end", isSortable: true, isDescendingFirst: true },
    renderCell: (row) => formatRounded(row[id], 6),
  });
  return [
    {
      id: "index",
      header: hasSteps ? "Step" : "Index",
      width: getWidth(Math.max(formatShape(shape).length, hasSteps ? 10 : 7)) + 10,
      isSortable: true,
      renderCell: ({ label }) => label,
    },
    createValueColumn("a", names[0]),
    createValueColumn("b", names[1]),
    ...(areStrings
      ? []
      : [
          createErrorColumn("error", "Absolute difference"),
          createErrorColumn("relativeError", "Relative difference"),
        ]),
  ];
}

function ElementTable(props: ValuesProps) {
  const { api, names, values } = props;
  const [sort, setSort] = useViewState<ColumnSort>(
    "diff.elementSort",
    values.dtypes[0] === "string" ? { id: "index", desc: false } : { id: "error", desc: true },
  );
  const { page, error, tableProps } = useRemoteRows(
    (range) => api.getElementRows(sort, range),
    [values, sort],
  );
  return (
    <>
      <DataTable
        label="Elements that differ"
        columns={useMemo(() => createColumns(props), [values, ...names])}
        {...tableProps}
        sort={sort}
        onSortChange={({ id, desc }) => setSort({ id, desc: desc || id !== "index" })}
      >
        {error && <ErrorNotice error={error} />}
      </DataTable>
      {page && page.matchCount < values.count && (
        <p class="toolbar caption muted">
          These are the {formatCount(page.matchCount)} largest. Sort by the first column to list
          all.
        </p>
      )}
    </>
  );
}
