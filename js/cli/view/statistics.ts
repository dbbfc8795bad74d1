// The statistics of a dataset, as tables and as JSON.
import {
  type DatasetStatistics,
  type Distribution,
  escapeText,
  type FeatureStatistics,
  type FrequentValue,
} from "tensorproto";
import { formatColumns, formatCount, formatOmission, formatSection } from "./text.js";

type Entry = [name: string, feature: FeatureStatistics];
type Figure = number | bigint | undefined;

const MAX_FEATURE_COUNT = 200;
const SHOWN_VALUE_COUNT = 3;
const MAX_VALUE_LENGTH = 24;
const QUARTILES = [0.25, 0.5, 0.75];

export function formatStatistics(
  { recordCount, features }: DatasetStatistics,
  showsAll: boolean,
): string[] {
  const all = Object.entries(features);
  const entries = all
    .slice(0, showsAll ? Infinity : MAX_FEATURE_COUNT)
    .map(([name, feature]): Entry => [escapeText(name), feature]);
  const { numbers = [], strings = [] } = Object.groupBy(entries, ([, { dtype }]) =>
    dtype === "string" ? "strings" : "numbers",
  );
  const hasEstimates = entries.some(([, { rankError, countError }]) =>
    Boolean(rankError ?? countError),
  );
  return [
    `${formatCount(recordCount, "record")}, ${formatCount(all.length, "feature")}`,
    ...formatSection("Features", formatFeatureTable(entries, recordCount)),
    ...formatOmission(all.length - entries.length, "feature"),
    ...formatSection("Numbers", formatNumberTable(numbers)),
    ...formatSection("Strings", formatStringTable(strings, showsAll)),
    ...(hasEstimates ? ["", "~ marks an approximate figure; --json has its error bound."] : []),
  ];
}

function formatTable(header: string[], rows: string[][], rightAlignedColumns: number[]): string[] {
  return rows.length === 0 ? [] : formatColumns([header, ...rows], rightAlignedColumns);
}

function formatFeatureTable(entries: Entry[], recordCount: number): string[] {
  const rows = entries.map(([name, { dtype, shape, missingCount, valueCounts, stepCounts }]) => [
    name,
    dtype,
    `[${shape.join(", ")}]`,
    missingCount === 0 ? "0" : `${missingCount} (${formatPercentage(missingCount / recordCount)})`,
    stepCounts
      ? `steps: ${formatRange(stepCounts)}; per step: ${formatRange(valueCounts)}`
      : formatRange(valueCounts),
  ]);
  return formatTable(["name", "type", "shape", "missing", "values per record"], rows, [3]);
}

function formatNumberTable(entries: Entry[]): string[] {
  const countInfinities = ({
    positiveInfinityCount = 0,
    negativeInfinityCount = 0,
  }: FeatureStatistics) => positiveInfinityCount + negativeInfinityCount;
  const hasInfinities = entries.some(([, feature]) => countInfinities(feature) > 0);
  const rows = entries.map(([name, feature]) => {
    const { minimum, maximum, mean, standardDeviation, quantiles = [], rankError } = feature;
    const quartiles = QUARTILES.map(
      (quartile) => quantiles.find(({ probability }) => probability === quartile)?.value,
    );
    return [
      name,
      String(feature.nanCount),
      ...(hasInfinities ? [String(countInfinities(feature))] : []),
      ...[mean, standardDeviation, minimum].map(formatFigure),
      ...quartiles.map((value) => (rankError ? "~" : "") + formatFigure(value)),
      formatFigure(maximum),
    ];
  });
  const header = [
    "name",
    "NaN",
    ...(hasInfinities ? ["inf"] : []),
    "mean",
    "std",
    "min",
    "25%",
    "median",
    "75%",
    "max",
  ];
  return formatTable(header, rows, [...header.keys()].slice(1));
}

function formatStringTable(entries: Entry[], showsAll: boolean): string[] {
  const rows = entries.map(([name, feature]) => {
    const { distinctCount, lengths = {}, imageCounts = {}, topValues = [], countError } = feature;
    const images = Object.entries(imageCounts).map(
      ([format, count]) => `${count} ${format.toUpperCase()}`,
    );
    const values = topValues
      .slice(0, showsAll ? Infinity : SHOWN_VALUE_COUNT)
      // Such a count cannot be told from that of any other value.
      .filter(({ count }) => count > (countError ?? 0))
      .map((value) => `${formatValue(value, showsAll)} (${countError ? "~" : ""}${value.count})`);
    const content = [
      images.length > 0 ? `images: ${images.join(", ")}` : "",
      feature.isImage ? "" : values.join(", "),
    ];
    return [
      name,
      String(distinctCount ?? "many"),
      formatRange(lengths),
      content.filter(Boolean).join("; ") || "-",
    ];
  });
  return formatTable(["name", "distinct", "bytes", "most frequent"], rows, [1]);
}

function formatValue({ value, fullSize }: FrequentValue, showsAll: boolean): string {
  if (value instanceof Uint8Array) return `<${formatCount(fullSize ?? value.length, "byte")}>`;
  const text = String(value);
  const shown = showsAll ? text : text.slice(0, MAX_VALUE_LENGTH).toWellFormed();
  return (
    JSON.stringify(shown) + (fullSize !== undefined || shown.length < text.length ? "..." : "")
  );
}

function formatRange({ minimum, maximum, mean }: Distribution): string {
  if (minimum === undefined) return "-";
  return minimum === maximum
    ? String(minimum)
    : `${minimum} to ${maximum}, mean ${formatFigure(mean)}`;
}

function formatFigure(value: Figure): string {
  if (typeof value !== "number") return String(value ?? "-");
  const isLarge = Math.abs(value) >= 1e4 && Math.abs(value) < 1e15;
  const rounded = isLarge ? Math.round(value) : Number(value.toPrecision(4));
  return Math.abs(rounded) >= 1e15 ? rounded.toExponential() : String(rounded);
}

/** Shows a fraction that is not 0 or 1 as neither. */
function formatPercentage(fraction: number): string {
  if (fraction < 0.001) return "<0.1%";
  return fraction > 0.999 && fraction < 1 ? ">99.9%" : `${(100 * fraction).toFixed(1)}%`;
}

/** JSON has no bytes, so a value that is not text becomes `{ base64 }`. */
export function toStatisticsJson({ recordCount, features }: DatasetStatistics): object {
  const entries = Object.entries(features).map(([name, feature]) => {
    const topValues = feature.topValues?.map(({ value, ...rest }) => ({
      [value instanceof Uint8Array ? "base64" : "value"]: value,
      ...rest,
    }));
    return [name, { ...feature, topValues }] as const;
  });
  return { recordCount, features: Object.fromEntries(entries) };
}
