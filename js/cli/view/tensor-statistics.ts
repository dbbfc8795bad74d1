// The table of `tensors --stats`.
import {
  escapeText,
  formatNumber,
  type Progress,
  readTensorStatistics,
  type TensorEntry,
  type ValueStatistics,
} from "tensorproto";
import { showFraction } from "../io/stderr.js";
import { getElementCount } from "./grid.js";
import { formatShape, toEntryJson } from "./tensor.js";
import { formatColumns, formatCount } from "./text.js";

/** A tensor of strings or of messages has no statistics. */
export type EntryStatistics = readonly [TensorEntry, ValueStatistics | undefined];

const HEADINGS = ["dtype", "shape", "min", "max", "mean", "std", "zeros", "NaN", "inf"];

export async function readAllStatistics(
  entries: readonly TensorEntry[],
): Promise<EntryStatistics[]> {
  const totalCount = entries.reduce((sum, { shape }) => sum + getElementCount(shape), 0);
  const results: EntryStatistics[] = [];
  let readCount = 0;
  for (const entry of entries) {
    const count = getElementCount(entry.shape);
    const hasNumbers = !["string", "variant", "resource"].includes(entry.dtype ?? "");
    const onProgress = ({ bytesRead, totalBytes }: Progress) => {
      showFraction((readCount + (totalBytes ? (count * bytesRead) / totalBytes : 0)) / totalCount);
    };
    results.push([
      entry,
      hasNumbers ? await readTensorStatistics(entry, { onProgress }) : undefined,
    ]);
    readCount += count;
  }
  return results;
}

function countInfinities(statistics: ValueStatistics): number {
  return statistics.positiveInfinityCount + statistics.negativeInfinityCount;
}

export function toStatisticsJson([entry, statistics]: EntryStatistics): object {
  const infinityCount = statistics && countInfinities(statistics);
  return { ...toEntryJson(entry), ...statistics, infinityCount };
}

export function formatStatisticsTable(results: readonly EntryStatistics[]): string[] {
  const hasNames = results.some(([{ variableName }]) => variableName !== undefined);
  const rows = results.map(([{ name, variableName = "", dtype = "?", shape }, statistics]) => [
    escapeText(name),
    ...(hasNames ? [escapeText(variableName)] : []),
    dtype,
    formatShape(shape),
    ...(statistics ? formatStatistics(statistics) : []),
  ]);
  const headings = [...(hasNames ? ["key"] : []), "name", ...HEADINGS];
  const numberColumns = [...headings.keys()].slice(headings.indexOf("min"));
  return [...formatColumns([headings, ...rows], numberColumns), ...formatNonFiniteSummary(results)];
}

function formatStatistics(statistics: ValueStatistics): string[] {
  const { minimum, maximum, mean, standardDeviation, zeroCount, nanCount } = statistics;
  const formatValue = (value: number | bigint | undefined) => {
    if (value === undefined) return "-";
    const isExact = typeof value === "bigint" || Number.isSafeInteger(value);
    return isExact ? String(value) : formatNumber(Number(value.toPrecision(6)), "float64");
  };
  const counts = [zeroCount, nanCount, countInfinities(statistics)];
  return [minimum, maximum, mean, standardDeviation, ...counts].map(formatValue);
}

function formatNonFiniteSummary(results: readonly EntryStatistics[]): string[] {
  const lines = results.flatMap(([{ name, variableName }, statistics]) => {
    if (!statistics) return [];
    const infinityCount = countInfinities(statistics);
    const counts = [
      statistics.nanCount > 0 && formatCount(statistics.nanCount, "NaN"),
      infinityCount > 0 && formatCount(infinityCount, "infinite value"),
    ].filter(Boolean);
    return counts.length > 0
      ? `${escapeText(variableName ?? name)} has ${counts.join(" and ")}`
      : [];
  });
  return lines.length > 0 ? ["", ...lines] : [];
}
