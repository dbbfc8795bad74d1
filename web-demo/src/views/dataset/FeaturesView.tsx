import { useState } from "preact/hooks";
import { CanceledError } from "../../state/task.ts";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity, formatRounded } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { PropertyList } from "../../ui/PropertyList.tsx";
import { TruncatedName } from "../../ui/TruncatedName.tsx";
import { useGradualItems } from "../../ui/use-gradual-items.ts";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { FeatureOverview, OverviewQuery } from "../../worker/dataset/overview.ts";
import { DatasetFrame, type DatasetViewProps, type OpenSplit } from "./DatasetFrame.tsx";
import { FeatureDistribution } from "./FeatureDistribution.tsx";
import { PythonSpecDialog } from "./PythonSpecDialog.tsx";
import { useStatistics } from "./use-statistics.ts";

const PAGE_SIZE = 24;
const CARDS_PER_FRAME = 4;
const ORDERS: Record<OverviewQuery["order"], string> = {
  name: "Name",
  missing: "Most missing",
  dtype: "dtype",
};

export function FeaturesView({ document }: DatasetViewProps) {
  return (
    <DatasetFrame document={document}>
      {(split) =>
        split.hasFeatures ? (
          <Overview split={split} />
        ) : (
          <EmptyState>These shards hold no Examples, so they have no features.</EmptyState>
        )
      }
    </DatasetFrame>
  );
}

function Overview({ split }: { split: OpenSplit }) {
  const [query, setQuery] = useViewState<OverviewQuery>("features.query", {
    search: "",
    order: "name",
    start: 0,
    size: PAGE_SIZE,
  });
  const [isSpecOpen, setSpecOpen] = useState(false);
  const pass = useStatistics(split);
  const { value: page, error } = useRemote(
    () => split.api.getOverview(query),
    [query, pass.isDone],
  );
  const features = useGradualItems(
    page?.features ?? [],
    CARDS_PER_FRAME,
    page?.features.map(({ name }) => name).join(),
  );
  const isCanceled = pass.error instanceof CanceledError;
  // An error in the sample has the wrong location, and the full pass finds it too.
  const failure = pass.isDone || isCanceled ? error : pass.error;
  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          aria-label="Filter features"
          placeholder="Filter by name"
          value={query.search}
          onInput={({ currentTarget }) =>
            setQuery({ ...query, search: currentTarget.value, start: 0 })
          }
        />
        <label>
          Sort by
          <select
            value={query.order}
            onChange={({ currentTarget }) =>
              setQuery({ ...query, order: currentTarget.value as OverviewQuery["order"], start: 0 })
            }
          >
            {Object.entries(ORDERS).map(([order, label]) => (
              <option key={order} value={order}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {page && (
          <Pager
            noun="features"
            start={page.start}
            size={PAGE_SIZE}
            count={page.matchCount}
            onMove={(start) => setQuery({ ...query, start })}
          />
        )}
        <button class="align-end" onClick={() => setSpecOpen(true)}>
          Python spec
        </button>
      </div>
      {failure && <ErrorNotice error={failure} />}
      {!page && !failure && <LoadingState />}
      {page && (
        <div class="scroller" key={page.start} role="group" aria-label="Features" tabIndex={0}>
          <p class="overview-status">
            <output class={page.isSample ? "sample" : "muted"}>
              {formatQuantity(page.featureCount, "feature")} in{" "}
              {page.isSample ? "the first" : "all"} {formatQuantity(page.recordCount, "record")}
              {page.corruptCount > 0 &&
                `, without ${formatQuantity(page.corruptCount, "corrupt record")}`}
              {page.isSample && !pass.error && ". Reading the rest…"}
              {!page.isSample && split.filter !== "" && ", regardless of the record filter"}
            </output>{" "}
            {isCanceled && (
              <button class="link" onClick={pass.restart}>
                Read all records
              </button>
            )}
          </p>
          {page.matchCount === 0 && query.search !== "" && (
            <EmptyState>No feature matches.</EmptyState>
          )}
          <ol class="cards features">
            {features.map((feature) => (
              <FeatureCard key={feature.name} feature={feature} recordCount={page.recordCount} />
            ))}
          </ol>
        </div>
      )}
      {isSpecOpen && <PythonSpecDialog split={split} onClose={() => setSpecOpen(false)} />}
    </>
  );
}

function FeatureCard({ feature, recordCount }: { feature: FeatureOverview; recordCount: number }) {
  const { name, type, missingCount, plot, properties } = feature;
  // A feature that some record has is not rounded to 100% missing.
  const percentage = Math.min(
    (100 * missingCount) / recordCount,
    missingCount < recordCount ? 99.9 : 100,
  );
  return (
    <li class="card feature">
      <header>
        <h2 class="mono">
          <TruncatedName name={name} />
        </h2>
        <span class="mono muted">{type}</span>
      </header>
      <p>
        <span class={missingCount > 0 ? "badge warning" : "badge"}>
          {formatCount(missingCount)} missing
          {missingCount > 0 && ` (${formatRounded(percentage, 3)}%)`}
        </span>
      </p>
      <FeatureDistribution plot={plot} />
      <PropertyList properties={properties} />
    </li>
  );
}
