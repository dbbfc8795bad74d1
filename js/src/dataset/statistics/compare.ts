import { throwOptionError } from "../../base/arguments.js";
import { formatValue } from "../../base/errors.js";
import { checkOptions } from "../../wasm/check-options.js";
import { getFullCore, runFullCall } from "../../wasm/full.js";
import { readJsonResult } from "../../wasm/transfer.js";
import { getState } from "./serialize.js";
import { copyStatesToWasm } from "./state.js";
import type {
  CompareStatisticsOptions,
  DatasetStatistics,
  Distribution,
  FeatureDifference,
  FeatureStatistics,
  ShiftedStatistic,
} from "./types.js";

const DEFAULT_THRESHOLD = 0.05;

/** A `Shift` of src/statistics/compare.h. */
interface Shift {
  name: string;
  isFeatureList: number;
  statistic: ShiftedStatistic;
  distance: string;
}

type Difference = Omit<FeatureDifference, "feature">;

/** Lists the features that one dataset lacks, or whose type or distribution differs, by name. */
export function compareStatistics(
  a: DatasetStatistics,
  b: DatasetStatistics,
  options?: CompareStatisticsOptions,
): FeatureDifference[] {
  const threshold = checkOptions(options)?.threshold ?? DEFAULT_THRESHOLD;
  if (!(threshold >= 0 && threshold <= 1))
    throwOptionError("threshold must be from 0 to 1", threshold);
  const states = [getState(a), getState(b)];
  const shifts = runFullCall(undefined, () =>
    readJsonResult(getFullCore().findStatisticsShifts(copyStatesToWasm(states), threshold)),
  ) as Shift[];
  const shiftsByKey = Map.groupBy(shifts, ({ name }) => name);
  const [featuresA, featuresB] = [a, b].map(({ features }) => new Map(Object.entries(features)));
  return [...new Set([...featuresA.keys(), ...featuresB.keys()])].sort().flatMap((feature) => {
    const [first, second] = [featuresA.get(feature), featuresB.get(feature)];
    const featureShifts = (shiftsByKey.get(first?.key ?? feature) ?? []).filter(
      ({ isFeatureList }) => !isFeatureList === !first?.featureList,
    );
    const differences =
      first && second
        ? compareFeatures(first, second, featureShifts)
        : [describeAbsence((first ?? second) as FeatureStatistics, first ? "removed" : "added")];
    return differences.map((difference) => ({ feature, ...difference }));
  });
}

function describeAbsence(feature: FeatureStatistics, kind: "removed" | "added"): Difference {
  const { presentCount, missingCount } = feature;
  const [lacking, other] = kind === "removed" ? ["second", "first"] : ["first", "second"];
  const presence = `${presentCount} of ${presentCount + missingCount} records of the ${other}`;
  return {
    kind,
    description: `missing from the ${lacking} dataset; ${formatType(feature)} in ${presence}`,
  };
}

function compareFeatures(
  a: FeatureStatistics,
  b: FeatureStatistics,
  shifts: Shift[],
): Difference[] {
  if (formatType(a) !== formatType(b)) {
    return [{ kind: "type", description: `type ${formatType(a)} -> ${formatType(b)}` }];
  }
  const differences = shifts.map(({ statistic, distance }): Difference => {
    const change = `${describeShift(statistic, a, b)} (distance ${Number(distance).toFixed(2)})`;
    return { kind: "shift", statistic, distance: Number(distance), description: change };
  });
  const [shapeA, shapeB] = [a, b].map(({ shape }) => `[${shape.join(", ")}]`);
  if (shapeA === shapeB || !hasFixedShape(a) || !hasFixedShape(b)) return differences;
  return [
    { kind: "shape", description: `shape ${shapeA} -> ${shapeB}` },
    ...differences.filter(({ statistic }) => statistic !== "valueCounts"),
  ];
}

/** One record says nothing about whether a shape varies. */
function hasFixedShape({ shape, featureList, presentCount }: FeatureStatistics): boolean {
  return presentCount > 1 && !shape.includes(-1, featureList ? 1 : 0);
}

function formatType({ dtype, featureList }: FeatureStatistics): string {
  return featureList ? `${dtype} feature list` : dtype;
}

function describeShift(
  statistic: ShiftedStatistic,
  a: FeatureStatistics,
  b: FeatureStatistics,
): string {
  const formatRates = (getRate: (feature: FeatureStatistics) => number) =>
    [a, b].map((feature) => `${(100 * getRate(feature)).toFixed(1)}%`).join(" -> ");
  switch (statistic) {
    case "missingRate":
      return `missing in ${formatRates((each) => each.missingCount / (each.missingCount + each.presentCount))} of records`;
    case "nanRate":
      return `NaN in ${formatRates((each) => each.nanCount / each.totalValueCount)} of values`;
    case "values": {
      if (a.dtype !== "string") return `distribution shifted: ${formatMoments(a, b)}`;
      const [topA, topB] = [a, b].map(formatTopValue);
      return `distribution shifted: most frequent ${topA} -> ${topB}`;
    }
    default: {
      const subject = {
        lengths: "lengths",
        valueCounts: "value counts",
        stepCounts: "step counts",
      };
      return `${subject[statistic]} shifted: ${formatMoments(a[statistic], b[statistic])}`;
    }
  }
}

function formatMoments(...distributions: (Distribution<unknown> | undefined)[]): string {
  const formatFigure = (name: "mean" | "standardDeviation") => {
    const values = distributions.map((distribution) => distribution?.[name] ?? NaN);
    // Large values that are close, such as timestamps, need every digit.
    const rounded = values.map((value) => Number(value.toPrecision(4)));
    return (Math.abs(values[0]) < 1e4 ? rounded : values.map(Math.round)).join(" -> ");
  };
  return `mean ${formatFigure("mean")}, standard deviation ${formatFigure("standardDeviation")}`;
}

function formatTopValue({ topValues = [], totalValueCount }: FeatureStatistics): string {
  if (topValues.length === 0) return "none";
  const [{ value, count }] = topValues;
  const text = typeof value === "string" ? formatValue(value) : "binary value";
  return `${text} (${((100 * count) / totalValueCount).toFixed(1)}%)`;
}
