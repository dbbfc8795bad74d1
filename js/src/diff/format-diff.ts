import { runWithShapeCheck } from "../base/arguments.js";
import { replaceUnprintable } from "../base/unprintable.js";
import type { Difference, ValuesDifference } from "./diff.js";

/** Formats each difference as one line that ends in a line feed and has no control characters. */
export function formatDiff(differences: readonly Difference[]): string {
  return runWithShapeCheck("a result of diff", () =>
    differences
      .map((difference) => `${replaceUnprintable(formatDifference(difference), () => "\uFFFD")}\n`)
      .join(""),
  );
}

function formatDifference(difference: Difference): string {
  const { path, variableName, nameInB } = difference;
  const names = [...new Set([variableName, nameInB])].filter(Boolean).join(", ");
  const prefix = path && `${path}${names && ` (${names})`}: `;
  switch (difference.kind) {
    case "added":
      return `+ ${prefix}${difference.b}`;
    case "removed":
      return `- ${prefix}${difference.a}`;
    case "changed":
      return `~ ${prefix}${difference.a} -> ${difference.b}`;
    case "values":
      return `~ ${prefix}${formatStatistics(difference)}${difference.a} -> ${difference.b}${formatFirstPositions(difference)}`;
  }
}

function formatFirstPositions({ count, firstPositions }: ValuesDifference): string {
  if (count === 1) return "";
  const positions = firstPositions.map((position) => `[${position.join(",")}]`);
  return `; first differences at ${positions.join(" ")}`;
}

function formatStatistics({ count, total, maxError, position }: ValuesDifference): string {
  if (position.length === 0) return "";
  const noun = total === 1 ? "value" : "values";
  const countText = `${String(count)} of ${String(total)} ${noun} ${count === 1 ? "differs" : "differ"}`;
  const selection =
    maxError === undefined ? "first" : `largest error ${String(Number(maxError.toPrecision(6)))}`;
  return `${countText}, ${selection} at [${position.join(",")}]: `;
}
