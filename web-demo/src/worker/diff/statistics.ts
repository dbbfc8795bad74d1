// Compares two datasets by the statistics of their features.
import {
  compareStatistics,
  type DatasetStatistics,
  escapeText,
  type FeatureStatistics,
} from "tensorproto";
import { createDistributionPlot } from "../dataset/overview.ts";
import type { RowPage, RowRange } from "../row-table.ts";
import type { Pair } from "./operands.ts";

export interface FeatureSide extends Pick<
  FeatureStatistics,
  "dtype" | "shape" | "minimum" | "maximum" | "missingCount"
> {
  readonly plot: ReturnType<typeof createDistributionPlot>;
}

export interface FeatureRow {
  readonly name: string;
  readonly descriptions: string[];
  /** A dataset that lacks the feature has no side. */
  readonly sides: (FeatureSide | undefined)[];
}

export interface FeaturePage extends RowPage<FeatureRow> {
  readonly recordCounts: number[];
  /** The number of features that either dataset has. */
  readonly featureCount: number;
}

/** Lists the features that differ: first those that are absent or of another type, then by distance. */
export function listFeatureDifferences(
  [a, b]: Pair<DatasetStatistics>,
  threshold: number | undefined,
  { start, end }: RowRange,
): FeaturePage {
  const differences = compareStatistics(a, b, { threshold }).sort(
    (x, y) => (y.distance ?? 2) - (x.distance ?? 2),
  );
  const groups = [...Map.groupBy(differences, ({ feature }) => feature)];
  const [first, second] = [a, b].map(({ features }) => new Map(Object.entries(features)));
  return {
    start,
    rows: groups.slice(start, end).map(([name, group]) => ({
      name: escapeText(name, { maxLength: 1000 }),
      descriptions: group.map(({ description }) => description),
      sides: [first.get(name), second.get(name)].map((feature) => feature && createSide(feature)),
    })),
    matchCount: groups.length,
    recordCounts: [a.recordCount, b.recordCount],
    featureCount: new Set([...first.keys(), ...second.keys()]).size,
  };
}

function createSide(feature: FeatureStatistics): FeatureSide {
  const { dtype, shape, minimum, maximum, missingCount } = feature;
  return { dtype, shape, minimum, maximum, missingCount, plot: createDistributionPlot(feature) };
}
