import { useMemo } from "preact/hooks";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { TagOverview } from "../../worker/logs/api.ts";
import { type Range, toFraction } from "../../worker/logs/chart.ts";
import type { ScalarChart } from "../../worker/logs/scalar-chart.ts";
import { HoverValues } from "./HoverValues.tsx";
import { Plot } from "./Plot.tsx";
import { PointTable } from "./PointTable.tsx";
import type { RunSelection } from "./run-selection.ts";
import { useChartOptions, useTypedStep, X_UNIT_LABELS } from "./Settings.tsx";

/** One scalar tag, with a curve for each selected run. */
export function ScalarCard({ runs, tag }: { runs: RunSelection; tag: TagOverview }) {
  const [options] = useChartOptions();
  const step = useTypedStep();
  const zoomKey = `logs.zoom.${tag.index}.${options.xUnit}`;
  const [zoom, setZoom] = useViewState<Range | undefined>(zoomKey, undefined);
  const request = useMemo(
    () => ({
      tagIndex: tag.index,
      runIndexes: [...tag.runIndexes].filter((index) => runs.selected.has(index)),
    }),
    [runs, tag],
  );
  const { value: chart, error } = useRemote(
    () => runs.api.getScalarChart(request, options, zoom),
    [request, options, zoom],
  );
  if (error) return <ErrorNotice error={error} />;
  const stepFraction =
    chart?.x.unit === "step" && step !== undefined ? toFraction(chart.x, Number(step)) : NaN;
  return (
    <>
      <p class="point-counts muted">{chart && <PointCounts {...chart} />}</p>
      <Plot
        label={`${tag.name} by ${X_UNIT_LABELS[options.xUnit].replace(/^./, (c) => c.toLowerCase())}`}
        chart={chart}
        getColor={runs.getColor}
        onZoom={setZoom}
        renderOverlay={(cursor) => (
          <>
            {stepFraction >= 0 && stepFraction <= 1 && (
              <span class="step-marker" style={{ left: `${100 * stepFraction}%` }} />
            )}
            {chart && cursor && <HoverValues {...{ runs, request, chart, cursor }} />}
          </>
        )}
      />
      <PointTable runs={runs} request={request} tagName={tag.name} isReady={chart !== undefined} />
    </>
  );
}

function PointCounts({
  pointCount,
  preemptedCount,
  nonFiniteCount,
  nonPositiveCount,
}: ScalarChart) {
  const warnings = {
    "NaN or infinite": nonFiniteCount,
    "not positive": nonPositiveCount,
    preempted: preemptedCount,
  };
  return (
    <>
      <span>{formatQuantity(pointCount, "point")}</span>
      {Object.entries(warnings).map(
        ([text, count]) =>
          count > 0 && (
            <span key={text} class="badge warning">
              {formatCount(count)} {text}
            </span>
          ),
      )}
    </>
  );
}
