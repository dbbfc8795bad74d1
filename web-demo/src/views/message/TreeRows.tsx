import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { OpenDocument } from "../../state/document.ts";
import { createRange } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { SectionPager } from "../../ui/Pager.tsx";
import { useRows } from "../../ui/use-rows.ts";
import type { TreeRow } from "../../worker/message/tree.ts";

export interface Selection {
  readonly row: number;
  /** If absent, the tree scrolls by the minimum distance that makes the row visible. */
  readonly align?: "center";
}

interface Props {
  document: OpenDocument;
  withDefaults: boolean;
  selection: Selection | undefined;
  onSelect: (row: number) => void;
  /** Called after a row is expanded or collapsed. */
  onToggle: () => void;
}

const PAGE_KEY_ROW_COUNT = 20;

export function TreeRows({ document, withDefaults, selection, onSelect, onToggle }: Props) {
  const { message } = document.remote;
  const id = useId();
  const [toggleCount, setToggleCount] = useState(0);
  const { scroller, axis, page, error } = useRows(
    {
      rowHeight: 24,
      fetchRows: async (start, end) => ({
        ...(await message.getRows(start, end, withDefaults)),
        selection,
      }),
      getRowCount: ({ count }) => count,
    },
    [withDefaults, toggleCount, selection],
  );
  // Scrolling waits for the new row count, since a search may have expanded nodes.
  useLayoutEffect(() => {
    if (page?.selection) axis.scrollToIndex(page.selection.row, page.selection.align);
  }, [page?.selection]);

  const getRow = (index: number): TreeRow | undefined => page?.rows[index - page.start];
  const selected = selection?.row ?? -1;

  function toggleRow(index: number) {
    void message.toggleRow(index);
    setToggleCount((count) => count + 1);
    onToggle();
  }

  function onKeyDown(event: KeyboardEvent) {
    const { isExpanded, parentRow = 0 } = getRow(selected) ?? {};
    const toggleKeys = ["Enter", " ", isExpanded ? "ArrowLeft" : "ArrowRight"];
    const indexesByKey: Partial<Record<string, number>> = {
      ArrowDown: selected + 1,
      ArrowUp: selected - 1,
      ArrowRight: isExpanded ? selected + 1 : selected,
      ArrowLeft: parentRow < 0 ? selected : parentRow,
      PageDown: selected + PAGE_KEY_ROW_COUNT,
      PageUp: selected - PAGE_KEY_ROW_COUNT,
      Home: 0,
      End: Infinity,
    };
    const next = indexesByKey[event.key];
    if (isExpanded !== undefined && toggleKeys.includes(event.key)) toggleRow(selected);
    else if (next !== undefined) onSelect(Math.max(0, Math.min(next, axis.count - 1)));
    else return;
    event.preventDefault();
  }

  if (!page || page.count === 0) {
    return (
      <div class="fill">
        {page ? <EmptyState>No field is set.</EmptyState> : <LoadingState error={error} />}
      </div>
    );
  }
  const isRendered = selected >= axis.start && selected < axis.end && getRow(selected);
  return (
    <div class="fill">
      <SectionPager noun="rows" axis={axis} />
      <div
        ref={scroller}
        class="scroller virtual tree"
        role="tree"
        aria-label="Fields"
        aria-activedescendant={isRendered ? `${id}-${selected}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div role="none" style={{ height: `${axis.extent}px` }}>
          {createRange(axis.start, axis.end).map((index) => {
            const row = getRow(index);
            return (
              row && (
                <div
                  key={index}
                  id={`${id}-${index}`}
                  class={`virtual-row ${row.mark ?? ""}`}
                  role="treeitem"
                  aria-level={row.depth + 1}
                  aria-posinset={row.position}
                  aria-setsize={row.siblingCount}
                  aria-expanded={row.isExpanded}
                  aria-selected={index === selected}
                  style={{ top: `${axis.getOffset(index)}px`, "--depth": row.depth }}
                  onClick={({ target }) => {
                    // A first click on an expanded row only selects it.
                    const isExpander = (target as Element).matches(".expander");
                    const togglesRow = isExpander || !row.isExpanded || index === selected;
                    if (row.isExpanded !== undefined && togglesRow) toggleRow(index);
                    onSelect(index);
                  }}
                >
                  <RowContent {...row} />
                </div>
              )
            );
          })}
        </div>
      </div>
    </div>
  );
}

function RowContent({ name, text, token, mark, description }: TreeRow) {
  return (
    <>
      <span class="expander" />
      <span class="name mono truncate">{name}</span>{" "}
      <span class={`mono truncate token-${token}`}>{text}</span>{" "}
      {mark && <span class={mark === "unknown" ? "badge warning" : "badge"}>{mark}</span>}{" "}
      {description && <span class="description truncate muted">{description}</span>}
    </>
  );
}
