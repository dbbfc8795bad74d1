import { formatRounded } from "./format.ts";

/** This many significant digits identify every float64. */
const MAX_DIGITS = 17;

/** Rounds `values` to `minDigits` or more significant digits, so that unequal values differ. */
export function formatDistinct(values: readonly number[], minDigits = 4): string[] {
  const distinctCount = new Set(values).size;
  for (let digits = minDigits; ; digits++) {
    const labels = values.map((value) => formatRounded(value, digits));
    if (new Set(labels).size >= distinctCount || digits >= MAX_DIGITS) return labels;
  }
}
