import { useMemo } from "preact/hooks";
import { EmptyState } from "../../ui/Notice.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { useViewState } from "../../ui/use-view-state.ts";
import type { TagOverview } from "../../worker/logs/api.ts";
import { Card } from "./Card.tsx";
import type { RunSelection } from "./run-selection.ts";
import { ScalarCard } from "./ScalarCard.tsx";
import { ValueCard } from "./ValueCard.tsx";

interface Props {
  runs: RunSelection;
  kind: TagOverview["kind"];
  /** The tags of `kind` that match the filter. */
  tags: readonly TagOverview[];
}

const PAGE_SIZE = 36;

/** Returns the cards in [`start`, `start + PAGE_SIZE`), and the number of all cards. */
function listCards({ runs, kind, tags }: Props, start: number) {
  const cards = [];
  let count = 0;
  for (const tag of tags) {
    for (const runIndex of tag.runIndexes) {
      if (!runs.selected.has(runIndex)) continue;
      if (count >= start && count < start + PAGE_SIZE) cards.push({ tag, runIndex });
      count++;
      if (kind === "scalar") break;
    }
  }
  return { cards, count };
}

/** A card for each scalar tag, or for each tag and run of another kind. */
export function CardList(props: Props) {
  const { runs, kind, tags } = props;
  const [requestedStart, setStart] = useViewState(`logs.start.${kind}`, 0);
  const { cards, count, start } = useMemo(() => {
    const page = listCards(props, requestedStart);
    // A narrower filter can leave no card at the requested index.
    return page.cards.length > 0
      ? { ...page, start: requestedStart }
      : { ...listCards(props, 0), start: 0 };
  }, [runs, tags, requestedStart]);

  if (runs.selected.size === 0) return <EmptyState>No run is selected.</EmptyState>;
  if (tags.length === 0) return <EmptyState>No tag matches.</EmptyState>;
  if (count === 0) return <EmptyState>The selected runs have none of these tags.</EmptyState>;
  return (
    <>
      <Pager noun="cards" start={start} size={PAGE_SIZE} count={count} onMove={setStart} />
      <div key={start} class="scroller" role="group" aria-label="Cards" tabIndex={0}>
        <ul class={`cards log-cards ${kind}-cards`}>
          {cards.map(({ tag, runIndex }, index) => {
            const id = kind === "scalar" ? String(tag.index) : `${tag.index}.${runIndex}`;
            return (
              <Card key={id} id={id} title={tag.name} isFirst={index === 0}>
                {kind === "scalar" ? (
                  <ScalarCard runs={runs} tag={tag} />
                ) : (
                  <ValueCard runs={runs} tag={tag} runIndex={runIndex} />
                )}
              </Card>
            );
          })}
        </ul>
        {(kind === "scalar" || kind === "histogram") && (
          <p class="plot-help muted wide-only">
            Drag across a chart to zoom in, and double-click to reset it. With the keyboard, + and −
            zoom, 0 resets, the arrows move the cursor, and Shift with an arrow pans.
          </p>
        )}
      </div>
    </>
  );
}
