// Draws scalar curves in the terminal.
import { styleText } from "node:util";
import {
  type AggregateOptions,
  aggregateRuns,
  downsampleCurve,
  escapeText,
  formatNumber,
  type LogRun,
  type ScalarSeries,
} from "tensorproto";
import { getLineWidth, writeStdout } from "../io/stdout.js";

const CHART_HEIGHT = 13;
/** As fractions of each axis. The ticks of the y axis fall on rows. */
const X_TICKS = [0, 0.25, 0.5, 0.75, 1];
const Y_TICKS = [0, 1 / 3, 2 / 3, 1];
/** The columns that the labels of the y axis take. */
const AXIS_WIDTH = 16;
/** The names in Node.js and in the plot library. */
const COLORS = [
  ["cyan", "ansiCyan"],
  ["yellow", "ansiYellow"],
  ["magenta", "ansiMagenta"],
  ["green", "ansiGreen"],
  ["red", "ansiRed"],
  ["blue", "ansiBlue"],
] as const;

interface Curve extends Pick<ScalarSeries, "steps" | "values" | "dtype"> {
  readonly label: string;
}

type Point = [step: number, value: number];

interface Line {
  readonly points: Point[];
  readonly color: (typeof COLORS)[number][1];
}

interface Chart {
  readonly title: string;
  readonly curves: Curve[];
}

/** Runs share a chart only if colors distinguish them. */
export async function plotRuns(runs: readonly LogRun[], tags: readonly string[]): Promise<void> {
  const maxCurveCount = hasColors() ? COLORS.length : 1;
  for (const tag of tags) {
    const curves = [];
    for (const run of runs) {
      if (!run.series.some((series) => series.tag === tag && series.kind === "scalar")) continue;
      const series = await run.readScalarSeries(tag, { skipPreempted: true });
      curves.push({ ...series, label: run.name === "." && runs.length === 1 ? "" : run.name });
    }
    while (curves.length > 0) {
      await printChart({ title: tag, curves: curves.splice(0, maxCurveCount) });
    }
  }
}

export async function plotAggregates(runs: LogRun[], options: AggregateOptions): Promise<void> {
  for (const aggregate of await aggregateRuns(runs, options)) {
    const { group, tag, dtype, steps, means, standardDeviations } = aggregate;
    const curves = [{ label: "mean", steps, values: means, dtype }];
    for (const sign of aggregate.counts.some((count) => count > 1) ? [1, -1] : []) {
      const values = means.map((mean, index) => mean + sign * standardDeviations[index]);
      curves.push({ label: sign > 0 ? "mean + std" : "mean - std", steps, values, dtype });
    }
    await printChart({ title: `${tag} (${group})`, curves });
  }
}

function hasColors(): boolean {
  return styleText("red", "x") !== "x";
}

async function printChart({ title, curves }: Chart): Promise<void> {
  const width = Math.max(20, getLineWidth() - AXIS_WIDTH);
  const lines = curves
    .map((curve, index) => ({ points: downsampleCurve(curve, width), color: COLORS[index][1] }))
    .filter(({ points }) => points.length > 0);
  const chart = lines.length === 0 ? "no finite values" : await drawLines(lines, width);
  const legend = curves.map(({ label, steps, values, dtype }, index) => {
    const last = `${formatNumber(values[values.length - 1], dtype)} at step ${String(steps.at(-1))}`;
    return styleText(COLORS[index][0], label === "" ? last : `${escapeText(label)}: ${last}`);
  });
  const chartLines = chart.split("\n").map((line) => line.trimEnd());
  await writeStdout([escapeText(title), ...chartLines.filter(Boolean), ...legend, "\n"].join("\n"));
}

/** The library gets values from 0 to 1, because its arithmetic fails for very large or small ranges. */
async function drawLines(lines: Line[], width: number): Promise<string> {
  const { plot } = await import("simple-ascii-chart");
  const allPoints = lines.flatMap(({ points }) => points);
  const [[firstStep, lastStep], [min, max]] = [0, 1].map((axis) => {
    const numbers = allPoints.map((point) => point[axis]);
    return [Math.min(...numbers), Math.max(...numbers)];
  });
  // The difference of the halves cannot overflow.
  const halfRange = max / 2 - min / 2;
  const toFraction = (value: number) => (halfRange > 0 ? (value / 2 - min / 2) / halfRange : 0);
  // A narrow range needs more digits for its labels to differ.
  const extraDigits = halfRange > 0 ? Math.log10(Math.max(-min, max) / halfRange) : 0;
  const digitCount = Math.min(4 + Math.floor(extraDigits), 15);
  const formatLabel = (fraction: number) =>
    String(Number((min * (1 - fraction) + max * fraction).toPrecision(digitCount)));
  const yTicks = halfRange > 0 ? Y_TICKS : [0];
  const labelWidth = Math.max(...yTicks.map((tick) => formatLabel(tick).length));
  const xTicks = X_TICKS.map((tick) => Math.round(firstStep + tick * (lastStep - firstStep)));
  return plot(
    lines.map(({ points }) => points.map(([step, value]): Point => [step, toFraction(value)])),
    {
      width,
      height: halfRange > 0 ? CHART_HEIGHT : 2,
      customXAxisTicks: [...new Set(xTicks)],
      customYAxisTicks: yTicks,
      formatter: (value, { axis }) =>
        axis === "x" ? value : formatLabel(value).padStart(labelWidth),
      ...(hasColors() && { color: lines.map(({ color }) => color) }),
    },
  );
}
