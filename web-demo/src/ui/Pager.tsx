import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount } from "./format.ts";
import { SECTION_LENGTH, type VirtualAxis } from "./use-virtual.ts";

interface Props {
  /** The plural name of the items. */
  noun: string;
  start: number;
  size: number;
  /** The number of items, or `undefined` while it is unknown. */
  count: number | undefined;
  onMove: (start: number) => void;
  /** Further controls, after those of the pager. */
  children?: ComponentChildren;
}

/** Steps through items a page at a time, or jumps to one by its index. */
export function Pager({ noun, start, size, count, onMove, children }: Props) {
  const lastIndex = (count ?? Number.MAX_SAFE_INTEGER) - 1;
  const input = useRef<HTMLInputElement>(null);
  // The input is uncontrolled, since a `value` prop would overwrite typed text on every render.
  useLayoutEffect(() => {
    if (input.current) input.current.valueAsNumber = start;
  }, [start]);
  if (start === 0 && lastIndex < size) return null;
  const moveToIndex = (index: number) => {
    if (Number.isFinite(index)) onMove(Math.max(0, Math.min(Math.floor(index), lastIndex)));
  };
  return (
    <div class="pager" role="group" aria-label={`Pages of ${noun}`}>
      <button disabled={start === 0} onClick={() => moveToIndex(start - size)}>
        Previous
      </button>
      <button disabled={start + size > lastIndex} onClick={() => moveToIndex(start + size)}>
        Next
      </button>
      <label>
        <span class="capitalize">{noun}</span> from{" "}
        <input
          type="number"
          min={0}
          ref={input}
          defaultValue={0}
          onChange={(event) => moveToIndex(event.currentTarget.valueAsNumber)}
        />
      </label>
      {count !== undefined && <span class="muted">of {formatCount(count)}</span>}
      {children}
    </div>
  );
}

/** The pager of a virtual list that is longer than one section. */
export function SectionPager({ noun, axis, unitsPerItem = 1, count = axis.count }: SectionProps) {
  return (
    <Pager
      noun={noun}
      start={axis.section * SECTION_LENGTH * unitsPerItem}
      size={SECTION_LENGTH * unitsPerItem}
      count={count}
      onMove={(index) => axis.scrollToIndex(Math.floor(index / unitsPerItem), "start")}
    />
  );
}

interface SectionProps {
  noun: string;
  axis: VirtualAxis;
  /** The number of `noun` units in one list item. `count` is the total number of units. */
  unitsPerItem?: number;
  count?: number | undefined;
}
