import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatRounded } from "../../ui/format.ts";
import { useRemote } from "../../ui/use-remote.ts";
import type { CurveRequest } from "../../worker/logs/api.ts";
import type { Chart } from "../../worker/logs/chart.ts";
import type { Position } from "../../worker/logs/scalar-points.ts";
import { formatStep, formatWallTime } from "./format.ts";
import type { RunSelection } from "./run-selection.ts";
import { RunName } from "./RunName.tsx";
import { useChartOptions } from "./Settings.tsx";

interface Props {
  runs: RunSelection;
  request: CurveRequest;
  chart: Chart;
  cursor: Position;
}

/** Returns the SVG path of a run's curve, in a square of side 1. */
function createCurvePath({ shapes }: Chart, runIndex: number | undefined): string {
  const shape = shapes.find((other) => other.style === "line" && other.runIndex === runIndex);
  const points = shape?.points ?? [];
  let path = "";
  for (let i = 0; i < points.length; i += 2) {
    const command = Number.isFinite(points[i - 1]) ? "L" : "M";
    if (Number.isFinite(points[i + 1])) path += `${command}${points[i]} ${1 - points[i + 1]}`;
  }
  return path;
}

/** Highlights the curve nearest to the cursor, and lists the exact values of the nearest ones. */
export function HoverValues({ runs, request, chart, cursor }: Props) {
  const [options] = useChartOptions();
  const { value: points = [] } = useRemote(
    () => runs.api.getNearestPoints(request, options, { x: chart.x, y: chart.y }, cursor),
    [chart, cursor],
  );
  const nearest = points.at(0);
  const path = useMemo(() => createCurvePath(chart, nearest?.runIndex), [chart, nearest?.runIndex]);
  const tooltip = useRef<HTMLDivElement>(null);
  const [isAbove, setAbove] = useState(false);
  useLayoutEffect(() => {
    if ((tooltip.current?.getBoundingClientRect().bottom ?? 0) > innerHeight) setAbove(true);
  }, [points.length]);
  if (!nearest) return null;
  const hasSeveralRuns = runs.overview.runs.length > 1;
  return (
    <>
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        {points.length > 1 && <path class="halo" d={path} />}
        {points.length > 1 && <path d={path} stroke={runs.getColor(nearest.runIndex)} />}
        {points.map(
          ({ runIndex, x, y }) =>
            Number.isFinite(x + y) && (
              <path
                key={runIndex}
                class="dot"
                d={`M${x} ${1 - y}h0`}
                stroke={runs.getColor(runIndex)}
              />
            ),
        )}
      </svg>
      <div ref={tooltip} class={`hover-values mono ${isAbove ? "above" : ""}`} role="status">
        <table>
          <thead class="muted">
            <tr>
              {hasSeveralRuns && <th>Run</th>}
              <th>Value</th>
              {options.smoothing > 0 && <th>Smoothed</th>}
              <th>Step</th>
            </tr>
          </thead>
          <tbody>
            {points
              .toSorted((a, b) => b.y - a.y)
              .map((point) => (
                <tr key={point.runIndex} class={point === nearest ? "nearest" : undefined}>
                  {hasSeveralRuns && (
                    <td>
                      <RunName runs={runs} runIndex={point.runIndex} />
                    </td>
                  )}
                  <td>{point.text}</td>
                  {options.smoothing > 0 && <td>{formatRounded(point.smoothed ?? NaN)}</td>}
                  <td>{formatStep(point.step)}</td>
                </tr>
              ))}
          </tbody>
        </table>
        <p class="muted">{formatWallTime(nearest.wallTime)}</p>
      </div>
    </>
  );
}
