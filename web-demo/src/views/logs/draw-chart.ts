// Draws a chart with uPlot. Both of its scales run from 0 to 1 and it is given its ticks, because
// its own ranges and ticks fail for values such as 1e-40, 1e308, or 1 ± 1e-12.
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { type Axis, type Chart, type Shape, toFraction } from "../../worker/logs/chart.ts";
import { createTicks, type Tick } from "./ticks.ts";

export interface ChartLayout {
  readonly width: number;
  readonly height: number;
  /** The distances from the edges to the plotting area, in pixels. */
  readonly inset: { top: number; right: number; bottom: number; left: number };
  readonly xTicks: Tick[];
  readonly yTicks: Tick[];
}

export interface ChartEvents {
  /** The arguments are fractions of the axes. */
  readonly onCursor: (position: { x: number; y: number } | undefined) => void;
  readonly onSelect: ((start: number, end: number) => void) | undefined;
}

/** An upper bound for the 11-pixel monospace font of the labels. */
const CHARACTER_WIDTH = 6.7;
/** With more points, lines are one device pixel wide, which a canvas draws many times faster. */
const MAX_THICK_POINTS = 3000;
/** A line with at most this many points has a dot at each. */
const MAX_DOTTED_POINTS = 12;
const MAX_OPAQUE_SHAPES = 40;
const UNIT_SCALE: uPlot.Scale = { time: false, range: [0, 1] };

export function computeLayout({ x, y }: Chart, width: number, height: number): ChartLayout {
  const measureWidest = (ticks: Tick[]) =>
    CHARACTER_WIDTH * Math.max(0, ...ticks.map(({ label }) => label.length));
  const [top, bottom] = [8, 24];
  const yTicks = createTicks(y, height - top - bottom, () => 26);
  const left = Math.ceil(Math.max(measureWidest(yTicks), 20) + 10);
  const xLength = width - left - 30;
  const xTicks = createTicks(x, xLength, (label) => CHARACTER_WIDTH * label.length + 16);
  const right = Math.ceil(Math.max(8, measureWidest(xTicks.slice(-1)) / 2));
  return { width, height, inset: { top, right, bottom, left }, xTicks, yTicks };
}

function addShape(
  { stroke, fill }: { stroke: Path2D; fill: Path2D },
  { style, points }: Shape,
  { left, top, width, height }: uPlot.BBox,
  hasDots: boolean,
): void {
  const radius = 2 * uPlot.pxRatio;
  const isGap = (i: number) => !Number.isFinite(points[i + 1]);
  for (let i = 0; i < points.length; i += 2) {
    if (isGap(i)) continue;
    const x = left + points[i] * width;
    const y = top + (1 - points[i + 1]) * height;
    if (style === "preempted") {
      stroke.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else if (style === "nonFinite") {
      fill.moveTo(x - 2 * radius, y);
      fill.lineTo(x + 2 * radius, y);
      fill.lineTo(x, y + 4 * radius);
    } else {
      if (isGap(i - 2)) stroke.moveTo(x, y);
      else stroke.lineTo(x, y);
      const isIsolated = isGap(i - 2) && isGap(i + 2);
      if (style === "line" && (isIsolated || (hasDots && points.length <= 2 * MAX_DOTTED_POINTS))) {
        fill.moveTo(x, y);
        fill.arc(x, y, 1.2 * radius, 0, 2 * Math.PI);
      }
    }
  }
}

/** Lines of one style and color share a series, so that 1,000 runs need no more than ten. */
function createSeries(
  { shapes }: Chart,
  getColor: (runIndex: number) => string,
  getBackground: () => string,
): uPlot.Series[] {
  const isDense = shapes.reduce((sum, { points }) => sum + points.length / 2, 0) > MAX_THICK_POINTS;
  // Otherwise the last color would hide the others.
  const opacity = shapes.length > MAX_OPAQUE_SHAPES ? 0.5 : 1;
  const isArea = ({ style }: Shape) => style === "band" || style === "ridge";
  const groups = Map.groupBy(shapes, (shape) =>
    isArea(shape) ? shape : `${shape.style} ${getColor(shape.runIndex)}`,
  );
  return Array.from(groups.values(), (group): uPlot.Series => {
    const [{ style, runIndex }] = group;
    const color = getColor(runIndex);
    const lineWidth = style === "line" && !isDense ? 1.5 : 1 / uPlot.pxRatio;
    return {
      stroke: color,
      fill:
        style === "ridge" ? () => `color-mix(in srgb, ${color} 25%, ${getBackground()})` : color,
      width: style === "band" ? 0 : lineWidth,
      alpha: style === "faintLine" ? 0.3 : style === "band" ? 0.2 : opacity,
      pxAlign: 0,
      points: { show: false },
      paths({ bbox }) {
        const paths = { stroke: new Path2D(), fill: new Path2D() };
        for (const shape of group) addShape(paths, shape, bbox, opacity === 1);
        return isArea(group[0]) ? { stroke: paths.stroke, fill: paths.stroke } : paths;
      },
    };
  });
}

export function drawChart(
  container: HTMLElement,
  chart: Chart,
  { width, height, inset, xTicks, yTicks }: ChartLayout,
  getColor: (runIndex: number) => string,
  { onCursor, onSelect }: ChartEvents,
): uPlot {
  // A canvas cannot use CSS variables, so the colors come from the container's computed style.
  const style = getComputedStyle(container);
  const createAxis = (axis: Axis, ticks: Tick[], size: number): uPlot.Axis => ({
    size,
    gap: 5,
    space: 1,
    stroke: () => style.color,
    font: `11px ${style.fontFamily}`,
    grid: { stroke: () => style.borderColor, width: 1 },
    ticks: { show: false },
    splits: () => ticks.map(({ value }) => toFraction(axis, value)),
    values: () => ticks.map(({ label }) => label),
  });
  const series = createSeries(chart, getColor, () => style.backgroundColor);
  const options: uPlot.Options = {
    width,
    height,
    padding: [inset.top, inset.right, 0, 0],
    legend: { show: false },
    cursor: {
      x: false,
      y: false,
      points: { show: false },
      drag: { x: onSelect !== undefined, y: false, setScale: false, dist: 4 },
    },
    scales: { x: UNIT_SCALE, y: UNIT_SCALE },
    axes: [createAxis(chart.x, xTicks, inset.bottom), createAxis(chart.y, yTicks, inset.left)],
    series: [{}, ...series],
    hooks: {
      setCursor: [
        (plot) => {
          const { left = -1, top = -1 } = plot.cursor;
          onCursor(
            left < 0 ? undefined : { x: plot.posToVal(left, "x"), y: plot.posToVal(top, "y") },
          );
        },
      ],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width > 0) onSelect?.(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
        },
      ],
    },
  };
  return new uPlot(options, [[0, 1], ...series.map(() => [0, 1])], container);
}
