import { formatCount, formatQuantity, formatRounded, formatShape } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { PropertyList } from "../../ui/PropertyList.tsx";
import { TruncatedName } from "../../ui/TruncatedName.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useTask } from "../../ui/use-task.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { FeatureRow, FeatureSide } from "../../worker/diff/statistics.ts";
import { FeatureDistribution } from "../dataset/FeatureDistribution.tsx";
import type { DiffProps } from "./props.ts";

type Props = DiffProps & { threshold: number | undefined };

const PAGE_SIZE = 8;

/** The features whose presence, type, shape or distribution differs between two datasets. */
export function FeatureDifferences(props: Props) {
  const { api, request } = props;
  const computation = useTask(
    "Computing statistics",
    (onProgress) => api.computeStatistics(request.splits, onProgress).then(() => true),
    [api, ...request.splits],
  );
  return computation.value ? <FeatureCards {...props} /> : <LoadingState {...computation} />;
}

function FeatureCards({ api, names, request: { splits }, threshold }: Props) {
  const listKey = JSON.stringify([splits, threshold]);
  const [position, setPosition] = useViewState("diff.page", { listKey, start: 0 });
  const start = position.listKey === listKey ? position.start : 0;
  const { value: page, error } = useRemote(
    () => api.getFeatureRows(splits, threshold, { start, end: start + PAGE_SIZE }),
    [listKey, start],
  );
  if (!page) return <LoadingState error={error} />;
  const { matchCount, featureCount, recordCounts } = page;
  return (
    <>
      <div class="toolbar">
        <h2>
          {formatCount(matchCount)} of {formatQuantity(featureCount, "feature")}{" "}
          {matchCount === 1 ? "differs" : "differ"}
        </h2>
        <span class="muted diff-counts">
          {names[0]} has {formatQuantity(recordCounts[0], "record")}, and {names[1]} has{" "}
          {formatCount(recordCounts[1])}.
        </span>
      </div>
      <Pager
        noun="features"
        start={start}
        size={PAGE_SIZE}
        count={matchCount}
        onMove={(index) => setPosition({ listKey, start: index })}
      />
      {matchCount === 0 ? (
        <EmptyState>
          The features have equal types and shapes, and no distribution has shifted by the minimum
          distance. Records compares the individual values.
        </EmptyState>
      ) : (
        <div class="scroller" key={page.start} role="group" aria-label="Features" tabIndex={0}>
          <ul class="cards feature-differences">
            {page.rows.map((row, i) => (
              <FeatureCard key={i} row={row} names={names} />
            ))}
          </ul>
        </div>
      )}
    </>
  );
}

function FeatureCard({ row, names }: { row: FeatureRow; names: DiffProps["names"] }) {
  return (
    <li class="card">
      <h3 class="mono">
        <TruncatedName name={row.name} />
      </h3>
      {row.descriptions.map((description) => (
        <p key={description}>{description}</p>
      ))}
      <div class="sides">
        {row.sides.map((feature, side) => (
          <div key={side}>
            <div class="muted">
              <TruncatedName name={names[side]} />
            </div>
            {feature ? <Side feature={feature} /> : <EmptyState>Absent</EmptyState>}
          </div>
        ))}
      </div>
    </li>
  );
}

function Side({ feature }: { feature: FeatureSide }) {
  const { dtype, shape, minimum, maximum, missingCount } = feature;
  const bounds = [minimum, maximum].map((value) =>
    typeof value === "number" ? formatRounded(value) : value?.toString(),
  );
  return (
    <>
      <PropertyList
        properties={{
          Type: `${dtype} ${formatShape(shape)}`,
          Missing: formatCount(missingCount),
          Range: minimum === undefined ? undefined : bounds.join(" to "),
        }}
      />
      <FeatureDistribution plot={feature.plot} />
    </>
  );
}
