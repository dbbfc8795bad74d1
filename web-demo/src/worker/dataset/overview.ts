// The statistics of features, in the form that the overview displays.
import {
  type Bucket,
  type DatasetStatistics,
  type Distribution,
  escapeText,
  type FeatureStatistics,
} from "tensorproto";
import { formatCount, formatRounded, formatShape, formatSize } from "../../ui/format.ts";
import { compareNames, formatValue } from "./features.ts";
import { createNameTest } from "./table.ts";

/** Either a histogram, or the most frequent values. */
export interface DistributionPlot {
  readonly title: string;
  readonly buckets?: Bucket[];
  readonly maximum?: number;
  readonly frequencies?: { value: string; count: number }[];
}

export interface FeatureOverview {
  readonly name: string;
  readonly type: string;
  readonly missingCount: number;
  readonly plot: DistributionPlot;
  readonly properties: Record<string, string | undefined>;
}

export interface OverviewQuery {
  readonly search: string;
  readonly order: "name" | "missing" | "dtype";
  readonly start: number;
  readonly size: number;
}

export interface OverviewPage {
  readonly recordCount: number;
  readonly featureCount: number;
  readonly matchCount: number;
  readonly start: number;
  readonly features: FeatureOverview[];
}

/** An int64 feature with at most this many distinct values gets a bar for each. */
const MAX_CATEGORY_COUNT = 12;

function createHistogram(title: string, distribution: Distribution<number | bigint> = {}) {
  const { edges = [], counts = [] } = distribution.histogram ?? {};
  const buckets = counts.map((count, i) => ({ left: edges[i], right: edges[i + 1], count }));
  const maximum = Number(distribution.maximum);
  return { title, buckets, ...(Number.isFinite(maximum) && { maximum }) };
}

export function createDistributionPlot(feature: FeatureStatistics): DistributionPlot {
  const { dtype, topValues = [], distinctCount = Infinity, countError } = feature;
  if (dtype === "string" && (feature.isImage === true || topValues.length === 0)) {
    return createHistogram("Sizes in bytes", feature.lengths);
  }
  if (dtype !== "string" && distinctCount > MAX_CATEGORY_COUNT) {
    return createHistogram("Values", feature);
  }
  const ordered =
    dtype === "string"
      ? topValues
      : topValues.toSorted((a, b) => Number((a.value as bigint) - (b.value as bigint)));
  const title = distinctCount > topValues.length ? "Most frequent values" : "Values";
  return {
    title: countError ? `${title}, with counts up to ${formatCount(countError)} too low` : title,
    frequencies: ordered.map(({ value, count, fullSize }) => ({
      value: (formatValue(value) || '""') + (fullSize ? "…" : ""),
      count,
    })),
  };
}

function formatRange({ minimum, maximum }: Distribution = {}, formatEnd = formatCount) {
  if (minimum === undefined || maximum === undefined) return undefined;
  return [...new Set([minimum, maximum])].map((end) => formatEnd(end)).join(" to ");
}

function listProperties(feature: FeatureStatistics): FeatureOverview["properties"] {
  const { median, distinctCount, imageCounts = {} } = feature;
  const formatIfPresent = <T>(value: T | undefined, format: (value: T) => string) =>
    value === undefined ? undefined : format(value);
  const formatIfPositive = (count = 0) => (count > 0 ? formatCount(count) : undefined);
  const formatMoment = (value: number) => formatRounded(value, 6);
  const valueCounts = formatRange(feature.valueCounts);
  const images = Object.entries(imageCounts).map(
    ([format, count]) => `${formatCount(count)} ${format.toUpperCase()}`,
  );
  return {
    Minimum: formatIfPresent(feature.minimum, formatValue),
    Median: formatIfPresent(median, (value) => (feature.rankError ? "~" : "") + formatValue(value)),
    Maximum: formatIfPresent(feature.maximum, formatValue),
    Mean: formatIfPresent(feature.mean, formatMoment),
    "Standard deviation": formatIfPresent(feature.standardDeviation, formatMoment),
    Zeros: formatIfPositive(feature.zeroCount),
    NaN: formatIfPositive(feature.nanCount),
    "+Infinity": formatIfPositive(feature.positiveInfinityCount),
    "-Infinity": formatIfPositive(feature.negativeInfinityCount),
    Distinct: formatIfPresent(distinctCount, formatCount),
    Images: images.length > 0 ? images.join(", ") : undefined,
    Size: formatRange(feature.lengths, formatSize),
    Steps: formatRange(feature.stepCounts),
    [feature.featureList ? "Values per step" : "Values per record"]:
      valueCounts === "1" ? undefined : valueCounts,
  };
}

function describeFeature([name, feature]: [string, FeatureStatistics]): FeatureOverview {
  const { dtype, shape, featureList, missingCount } = feature;
  return {
    name: escapeText(name) || '""',
    type: `${featureList ? "list of " : ""}${dtype} ${formatShape(shape)}`,
    missingCount,
    plot: createDistributionPlot(feature),
    properties: listProperties(feature),
  };
}

export function createOverviewPage(
  { recordCount, features }: DatasetStatistics,
  { search, order, start: requestedStart, size }: OverviewQuery,
): OverviewPage {
  const entries = Object.entries(features);
  const isMatch = createNameTest(search);
  const matches = entries.filter(([name]) => isMatch(name));
  matches.sort(([a], [b]) => compareNames(a, b));
  if (order === "missing") matches.sort(([, a], [, b]) => b.missingCount - a.missingCount);
  if (order === "dtype") matches.sort(([, a], [, b]) => compareNames(a.dtype, b.dtype));
  const start = requestedStart < matches.length ? requestedStart : 0;
  return {
    recordCount,
    featureCount: entries.length,
    matchCount: matches.length,
    start,
    features: matches.slice(start, start + size).map(describeFeature),
  };
}
