import { useMemo } from "preact/hooks";
import { type ColumnSort, type DataColumn, DataTable, type SortKey } from "../../ui/DataTable.tsx";
import { formatRounded } from "../../ui/format.ts";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { CurveRequest } from "../../worker/logs/api.ts";
import type { ScalarPoint } from "../../worker/logs/scalar-points.ts";
import { CHARACTER_WIDTH, formatStep } from "./format.ts";
import type { RunSelection } from "./run-selection.ts";
import { RunName } from "./RunName.tsx";
import { useChartOptions, useTypedStep } from "./Settings.tsx";

interface Props {
  runs: RunSelection;
  request: CurveRequest;
  tagName: string;
  /** The values are requested after the chart, so that they do not delay it. */
  isReady: boolean;
}

const ROW_HEIGHT = 24;
const MAX_VISIBLE_ROWS = 4.5;

/** `step` is the typed step, which a run may lack. */
function createColumns(
  runs: RunSelection,
  points: readonly ScalarPoint[],
  step: bigint | undefined,
  isSmoothed: boolean,
): DataColumn<ScalarPoint>[] {
  const isAtStep = (point: ScalarPoint) => step === undefined || point.step === step;
  const formatValue = (point: ScalarPoint) => (isAtStep(point) ? point.text : "not logged");
  const getSmoothed = (point: ScalarPoint) => (isAtStep(point) ? point.smoothed : undefined);
  const formatPointStep = (point: ScalarPoint) =>
    point.smoothed === undefined
      ? "preempted"
      : `${isAtStep(point) ? "" : "nearest "}${formatStep(point.step)}`;
  const createColumn = (
    id: string,
    header: string,
    renderCell: (point: ScalarPoint) => string,
    getSortKey: (point: ScalarPoint) => SortKey,
  ) => ({ id, header, renderCell, getSortKey, width: fitColumn(header, points.map(renderCell)) });

  const columns: DataColumn<ScalarPoint>[] = [
    {
      id: "run",
      header: "Run",
      width: 90,
      grow: 1,
      getSortKey: ({ runIndex }) => runIndex,
      renderCell: ({ runIndex }) => <RunName runs={runs} runIndex={runIndex} />,
    },
    createColumn("value", step === undefined ? "Last" : "Value", formatValue, (point) =>
      isAtStep(point) ? point.value : undefined,
    ),
  ];
  if (isSmoothed) {
    const formatSmoothed = (point: ScalarPoint) => {
      const value = getSmoothed(point);
      return value === undefined ? "" : formatRounded(value);
    };
    columns.push(createColumn("smoothed", "Smoothed", formatSmoothed, getSmoothed));
  }
  return [...columns, createColumn("step", "Step", formatPointStep, (point) => point.step)];
}

function fitColumn(header: string, texts: readonly string[]): number {
  const length = texts.reduce((max, text) => Math.max(max, text.length), header.length + 1);
  return Math.ceil(CHARACTER_WIDTH * length) + 14;
}

/** The legend of a chart, with each run's exact value at the typed step or at its last one. */
export function PointTable({ runs, request, tagName, isReady }: Props) {
  const [options] = useChartOptions();
  const typedStep = useTypedStep();
  const sortKey = `logs.pointSort.${request.tagIndex}`;
  const [sort, setSort] = useViewState<ColumnSort | undefined>(sortKey, undefined);
  const { value } = useRemote(
    async () =>
      isReady && {
        step: typedStep,
        points: await runs.api.getPointsAtStep(request, options, typedStep),
      },
    [isReady, request, typedStep, options.smoothing, options.showsPreempted],
  );
  const { step, points } = value || {};
  const isSmoothed = options.smoothing > 0;
  const columns = useMemo(
    () => createColumns(runs, points ?? [], step, isSmoothed),
    [runs, points, isSmoothed],
  );
  const rowCount = Math.min(points?.length ?? request.runIndexes.length, MAX_VISIBLE_ROWS);
  return (
    <div class="point-table" style={{ height: `${31 + ROW_HEIGHT * rowCount}px` }}>
      {points && (
        <DataTable
          label={`Values of ${tagName}`}
          columns={columns}
          rows={points}
          rowHeight={ROW_HEIGHT}
          sort={columns.some(({ id }) => id === sort?.id) ? sort : undefined}
          onSortChange={setSort}
        />
      )}
    </div>
  );
}
