// The scalar series that charts display, with their derived arrays.
import { type LogRun, type ScalarSeries, smoothValues } from "tensorproto";
import type { XUnit } from "./chart.ts";
import { getPositions } from "./positions.ts";

export interface CurveOptions {
  readonly xUnit: XUnit;
  readonly smoothing: number;
}

export interface Curve extends CurveOptions {
  readonly runIndex: number;
  /** Every point, in file order. */
  readonly all: ScalarSeries;
  /** The points that are not preempted. `xs` and `smoothed` have an element for each. */
  readonly kept: ScalarSeries;
  readonly xs: Float64Array;
  readonly smoothed: Float64Array;
}

/** More than the charts that fit on a screen. */
const MAX_CACHED_TAGS = 24;

export class CurveCache {
  readonly #runs: readonly LogRun[];
  /** In order of last use. */
  readonly #curvesByTag = new Map<string, (Curve | undefined)[]>();

  constructor(runs: readonly LogRun[]) {
    this.#runs = runs;
  }

  /** Each of `runIndexes` must have scalars for `tag`. */
  async readCurves(tag: string, runIndexes: number[], options: CurveOptions): Promise<Curve[]> {
    const cached = this.#curvesByTag.get(tag) ?? [];
    this.#curvesByTag.delete(tag);
    this.#curvesByTag.set(tag, cached);
    const [oldestTag] = this.#curvesByTag.keys();
    if (this.#curvesByTag.size > MAX_CACHED_TAGS) this.#curvesByTag.delete(oldestTag);

    const { xUnit, smoothing } = options;
    const curves = [];
    for (const runIndex of runIndexes) {
      const previous = cached[runIndex];
      const { all, kept } = previous ?? (await readSeries(this.#runs[runIndex], tag));
      const xs =
        previous?.xUnit === xUnit ? previous.xs : getPositions(kept, xUnit, all.wallTimes[0]);
      let smoothed: Float64Array = kept.values;
      if (previous?.smoothing === smoothing) smoothed = previous.smoothed;
      else if (smoothing > 0) smoothed = smoothValues(kept.values, smoothing);
      curves.push((cached[runIndex] = { runIndex, all, kept, xUnit, xs, smoothing, smoothed }));
    }
    return curves;
  }
}

async function readSeries(run: LogRun, tag: string): Promise<Pick<Curve, "all" | "kept">> {
  const all = await run.readScalarSeries(tag);
  const hasPreempted = all.preempted.includes(1);
  return {
    all,
    kept: hasPreempted ? await run.readScalarSeries(tag, { skipPreempted: true }) : all,
  };
}
