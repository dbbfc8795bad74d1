// Summarizes an event log by tag.
import {
  escapeText,
  formatNumber,
  type LoggedValue,
  type NumberDtype,
  type SeriesInfo,
} from "tensorproto";
import { formatColumns } from "./text.js";

export interface TagSummary {
  readonly tag: string;
  readonly kind: SeriesInfo["kind"];
  readonly firstStep: bigint;
  lastStep: bigint;
  count: number;
  readonly preemptedCount?: number;
  scalars?: { dtype: NumberDtype; last: number; minimum: number; maximum: number };
}

export function updateTagSummary(tags: Map<string, TagSummary>, value: LoggedValue): void {
  const { tag, kind, step } = value;
  const key = `${kind} ${tag}`;
  const summary = tags.get(key) ?? { tag, kind, firstStep: step, lastStep: step, count: 0 };
  tags.set(key, summary);
  summary.lastStep = step;
  summary.count++;
  if (value.kind !== "scalar") return;
  const { dtype, value: last } = value;
  const { minimum = NaN, maximum = NaN } = summary.scalars ?? {};
  const updateExtremum = (pick: typeof Math.min, previous: number) =>
    Number.isNaN(last) ? previous : Number.isNaN(previous) ? last : pick(previous, last);
  summary.scalars = {
    dtype,
    last,
    minimum: updateExtremum(Math.min, minimum),
    maximum: updateExtremum(Math.max, maximum),
  };
}

export function formatTagTable(tags: readonly TagSummary[]): string[] {
  const rows = tags.map(({ tag, kind, count, preemptedCount, firstStep, lastStep, scalars }) => [
    escapeText(tag),
    kind,
    preemptedCount ? `${count} (${preemptedCount} preempted)` : String(count),
    firstStep === lastStep ? String(firstStep) : `${String(firstStep)} to ${String(lastStep)}`,
    ...(scalars
      ? [scalars.last, scalars.minimum, scalars.maximum].map((n) => formatNumber(n, scalars.dtype))
      : []),
  ]);
  return formatColumns([["TAG", "KIND", "COUNT", "STEPS", "LAST", "MIN", "MAX"], ...rows], [2]);
}
