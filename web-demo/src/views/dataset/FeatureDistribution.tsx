import { useState } from "preact/hooks";
import { formatCount } from "../../ui/format.ts";
import { Histogram } from "../../ui/Histogram.tsx";
import type { DistributionPlot } from "../../worker/dataset/overview.ts";
import "./distribution.css";

/** A longer list is collapsed to `COLLAPSED_LENGTH` values. */
const MAX_LENGTH = 12;
const COLLAPSED_LENGTH = 8;

/** A feature's histogram, or a bar for each of its most frequent values. */
export function FeatureDistribution({ plot }: { plot: DistributionPlot }) {
  const { title, buckets = [], maximum, frequencies = [] } = plot;
  const [isExpanded, setExpanded] = useState(false);
  if (buckets.length + frequencies.length === 0) return null;
  const isLong = frequencies.length > MAX_LENGTH;
  const shown = isLong && !isExpanded ? frequencies.slice(0, COLLAPSED_LENGTH) : frequencies;
  const maxCount = Math.max(...frequencies.map(({ count }) => count));
  return (
    <div class="distribution" role="group" aria-label={title}>
      <p class="muted">{title}</p>
      {buckets.length > 0 && <Histogram buckets={buckets} maximum={maximum} />}
      {shown.map(({ value, count }, i) => (
        <p key={i} class="frequency mono" style={{ "--width": `${(100 * count) / maxCount}%` }}>
          <span class="truncate" title={value}>
            {value}
          </span>{" "}
          <span>{formatCount(count)}</span>
        </p>
      ))}
      {isLong && (
        <button class="link" aria-expanded={isExpanded} onClick={() => setExpanded(!isExpanded)}>
          {isExpanded ? "Show fewer" : `Show ${frequencies.length} values`}
        </button>
      )}
    </div>
  );
}
