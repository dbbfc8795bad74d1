import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../ui/format.ts";

const MAX_LISTED_ITEMS = 100;

interface Props<Item> {
  /** The plural that names the items. */
  noun: string;
  items: readonly Item[];
  getName: (item: Item) => string;
  renderItem: (item: Item) => ComponentChildren;
  /** Called with the first match when the user presses Enter in the filter. */
  onEnter: (item: Item) => void;
}

/** A filter and the items that match it. An item whose last segment equals the filter is first. */
export function FilteredList<Item>({ noun, items, getName, renderItem, onEnter }: Props<Item>) {
  const [query, setQuery] = useState("");
  const searchText = query.trim().toLowerCase();
  const { exact = [], partial = [] } = Object.groupBy(items, (item) => {
    const name = getName(item).toLowerCase();
    if (!name.includes(searchText)) return "other";
    return [".", "/"].some((mark) => (mark + name).endsWith(mark + searchText))
      ? "exact"
      : "partial";
  });
  const matches = [...exact, ...partial];
  const unlistedCount = matches.length - MAX_LISTED_ITEMS;
  return (
    <>
      <input
        type="search"
        aria-label={`Filter ${noun}`}
        placeholder={`Filter ${noun}`}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || matches.length === 0) return;
          event.preventDefault();
          onEnter(matches[0]);
        }}
      />
      <ul class="filtered-list">
        {matches.slice(0, MAX_LISTED_ITEMS).map((item, index) => (
          <li key={index}>{renderItem(item)}</li>
        ))}
        {items.length > 0 && matches.length === 0 && (
          <li class="empty">No name contains that text.</li>
        )}
        {unlistedCount > 0 && (
          <li class="empty">{formatCount(unlistedCount)} more. Type in the filter to find them.</li>
        )}
      </ul>
    </>
  );
}
