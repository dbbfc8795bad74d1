import { useEffect, useMemo, useState } from "preact/hooks";
import { type ColumnSort, type DataColumn, DataTable } from "../../ui/DataTable.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { EmptyState } from "../../ui/Notice.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useTask } from "../../ui/use-task.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { RunColumn, Statistic } from "../../worker/logs/run-table.ts";
import { CHARACTER_WIDTH } from "./format.ts";
import { enqueueFrameJob } from "./frame-queue.ts";
import { type RunSelection, useRunFilter, useUncheckedRuns } from "./run-selection.ts";
import { RunName } from "./RunName.tsx";
import { Select } from "./Select.tsx";

interface Row {
  readonly runIndex: number;
  readonly runs: RunSelection;
  /** It is `undefined` until the worker has computed it. */
  readonly cells: ReadonlyMap<number, string> | undefined;
}

const NAME_COLUMN = "run";
const STATISTIC_LABELS = { last: "Last values", min: "Minimums", max: "Maximums" };

export const useStatistic = () => useViewState<Statistic>("logs.statistic", "last");

function fitWidth(characterCount: number, min: number, max: number): number {
  return Math.round(Math.max(min, Math.min(CHARACTER_WIDTH * characterCount, max)));
}

function createColumn({ role, name }: RunColumn, index: number, statistic: Statistic) {
  const header = role === "metric" && statistic !== "last" ? `${statistic}(${name})` : name;
  return {
    id: String(index),
    header,
    width: fitWidth(header.length + 5, role === "metric" ? 124 : 84, 220),
    grow: 1,
    isSortable: true,
    renderCell: ({ cells }: Row) => cells?.get(index),
  };
}

function renderName({ runIndex, runs }: Row) {
  return (
    <span class="run-name">
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label={runs.overview.runs[runIndex].name}
        checked={runs.selected.has(runIndex)}
      />
      <RunName runs={runs} runIndex={runIndex} />
    </span>
  );
}

/** The hyperparameters and metrics of each run. Its check boxes select the displayed runs. */
export function RunTable({ runs }: { runs: RunSelection }) {
  const { api, overview, matches, selected } = runs;
  const [filter, setFilter] = useRunFilter();
  const [, setUncheckedRuns] = useUncheckedRuns();
  const [statistic, setStatistic] = useStatistic();
  const [isWide, setWide] = useViewState("logs.isTableWide", false);
  const [sort, setSort] = useViewState<ColumnSort>("logs.sort", { id: NAME_COLUMN, desc: false });
  const [range, setRange] = useState({ start: 0, end: 0 });
  const [columnIndexes, setColumnIndexes] = useState<number[]>([]);
  // The first frame lays out the rest of the view and requests a chart. The rows follow in the second.
  const [hasRows, setHasRows] = useState(false);
  useEffect(() => enqueueFrameJob(() => enqueueFrameJob(() => setHasRows(true))), []);

  const { value: sorted } = useTask(
    "Sorting runs",
    async (onProgress) =>
      sort.id === NAME_COLUMN
        ? undefined
        : api.sortRuns(Number(sort.id), sort.desc, statistic, onProgress),
    [sort, statistic],
  );
  const order = useMemo(() => {
    const byName = sort.desc && sort.id === NAME_COLUMN ? [...matches].reverse() : [...matches];
    return sorted?.filter((index) => matches.has(index)) ?? byName;
  }, [sorted, sort, matches]);
  const visible = order.slice(range.start, range.end);
  const { value: cellsByRun, error } = useRemote(
    () => api.getRunCells(visible, columnIndexes, statistic),
    [visible.join(), columnIndexes, statistic],
  );
  const rows = useMemo(
    () => visible.map((runIndex) => ({ runIndex, runs, cells: cellsByRun?.get(runIndex) })),
    [order, range, runs, cellsByRun],
  );
  const columns = useMemo((): DataColumn<Row>[] => {
    const nameLength = overview.runs.reduce((max, { name }) => Math.max(max, name.length), 0);
    const width = fitWidth(nameLength + 9, 110, isWide ? 400 : 220);
    return [
      { id: NAME_COLUMN, header: "Run", width, isSortable: true, renderCell: renderName },
      ...overview.columns.map((column, index) => createColumn(column, index, statistic)),
    ];
  }, [overview, statistic, isWide]);

  function setChecked(runIndexes: ReadonlySet<number>, isChecked: boolean) {
    setUncheckedRuns((previous) => [
      ...new Set(previous)[isChecked ? "difference" : "union"](runIndexes),
    ]);
  }

  const isAllSelected = selected.size === matches.size;
  return (
    <section class={`sidebar run-table ${isWide ? "wide" : ""}`} aria-label="Runs">
      <div class="toolbar">
        <input
          type="search"
          aria-label="Filter runs"
          placeholder="Filter runs: regex or name=value"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <button class="wide-only" onClick={() => setWide(!isWide)}>
          {isWide ? "Shrink table" : "Widen table"}
        </button>
      </div>
      <div class="toolbar">
        <label>
          <input
            type="checkbox"
            aria-label="Select all runs"
            checked={isAllSelected && selected.size > 0}
            indeterminate={!isAllSelected && selected.size > 0}
            onChange={() => setChecked(matches, !isAllSelected)}
          />
          <output>
            {formatCount(selected.size)} of {formatQuantity(overview.runs.length, "run")}
          </output>
        </label>
        <span class="align-end">
          <Select
            label="Metrics"
            options={STATISTIC_LABELS}
            value={statistic}
            onChange={setStatistic}
          />
        </span>
      </div>
      {error && <ErrorNotice error={error} />}
      <div class="fill" style={{ "--row-count": Math.max(order.length, 3) }}>
        {hasRows && (
          <DataTable
            label="Hyperparameters and metrics"
            columns={columns}
            rows={rows}
            remote={{
              start: range.start,
              rowCount: order.length,
              onRangeChange: setRange,
              onColumnsChange: (ids) => setColumnIndexes(ids.slice(1).map(Number)),
            }}
            sort={sort}
            onSortChange={setSort}
            resetKey={filter}
            isSelected={({ runIndex }) => selected.has(runIndex)}
            onActivate={({ runIndex }) => setChecked(new Set([runIndex]), !selected.has(runIndex))}
          >
            {order.length === 0 && <EmptyState>No run matches.</EmptyState>}
          </DataTable>
        )}
      </div>
    </section>
  );
}
