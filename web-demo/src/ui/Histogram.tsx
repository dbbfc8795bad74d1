import type { Bucket } from "tensorproto";
import { formatDistinct } from "./format-distinct.ts";
import { formatQuantity } from "./format.ts";
import "./histogram.css";

interface Props {
  buckets: readonly Bucket[];
  /** The label of the right end, if it is not the right edge of the last bucket. */
  maximum?: number | undefined;
}

/** As a fraction of the range. TensorFlow's buckets near zero are 1e-12 wide, and would be invisible. */
const MIN_BAR_WIDTH = 1 / 50;

/** Returns bars whose `width` is a fraction of the range. Adjacent narrow buckets share one bar. */
function createBars(buckets: readonly Bucket[], start: number, end: number) {
  const bars: (Bucket & { width: number })[] = [];
  for (const { left, right, count } of buckets) {
    // The operands are halved, since `end - start` can overflow float64.
    const fraction = (right / 2 - left / 2) / (end / 2 - start / 2);
    const width = Number.isFinite(fraction) ? fraction : 1 / buckets.length;
    const last = bars.at(-1);
    if (last && last.width < MIN_BAR_WIDTH && width < MIN_BAR_WIDTH) {
      Object.assign(last, { right, count: last.count + count, width: last.width + width });
    } else {
      bars.push({ left, right, count, width });
    }
  }
  return bars.map((bar) => ({ ...bar, width: Math.max(bar.width, MIN_BAR_WIDTH) }));
}

/** Each bar's area is proportional to its count. */
export function Histogram({ buckets, maximum }: Props) {
  if (buckets.length === 0) return null;
  const [start, end] = [buckets[0].left, buckets[buckets.length - 1].right];
  const bars = createBars(buckets, start, end);
  const maxDensity = bars.reduce((max, { count, width }) => Math.max(max, count / width), 0);
  const edges = formatDistinct(bars.flatMap(({ left, right }) => [left, right]));
  const [low, high] = formatDistinct([start, maximum ?? end]);
  const isConstant = low === high;
  return (
    <figure class="histogram">
      <div role="img" aria-label={`Histogram from ${low} to ${high}`}>
        {bars.map(({ count, width }, i) => (
          <span
            key={i}
            title={`${edges[2 * i]} to ${edges[2 * i + 1]}: ${formatQuantity(count, "element")}`}
            style={{
              flexGrow: width * bars.length,
              // The minimum height keeps a small count visible beside a large one.
              "--height": count === 0 ? "0px" : `max(2px, ${(100 * count) / width / maxDensity}%)`,
            }}
          />
        ))}
      </div>
      <figcaption class="mono muted">
        <span>{low}</span>
        {!isConstant && <span>{high}</span>}
      </figcaption>
    </figure>
  );
}
