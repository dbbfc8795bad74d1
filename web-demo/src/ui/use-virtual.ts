import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useReducer, useState } from "preact/hooks";

/** Browsers cap an element's size, so a longer list scrolls through one section at a time. */
export const SECTION_LENGTH = 65_536;

export interface VirtualAxis {
  readonly count: number;
  /** The items to render are those in the range [`start`, `end`). */
  readonly start: number;
  readonly end: number;
  /** The size of the section, in pixels. */
  readonly extent: number;
  readonly getOffset: (index: number) => number;
  readonly section: number;
  /** Scrolls to an item, in whichever section it is. */
  readonly scrollToIndex: (index: number, align?: "auto" | "start" | "center") => void;
}

interface Options {
  count: number;
  /** The size of each item, in pixels. */
  size: number;
  horizontal?: boolean;
  /** The pixels that a sticky heading covers. */
  inset?: number;
}

/** Computes which of `count` equally sized items are visible in `scroller`. */
export function useVirtual(
  scroller: RefObject<HTMLElement | null>,
  { count, size, horizontal = false, inset = 0 }: Options,
): VirtualAxis {
  const [, redraw] = useReducer((draws: number) => draws + 1, 0);
  const [target, setTarget] = useState<{ index: number; align?: "auto" | "start" | "center" }>({
    index: 0,
  });
  const section = Math.floor(Math.max(0, Math.min(target.index, count - 1)) / SECTION_LENGTH);
  const sectionStart = section * SECTION_LENGTH;
  const options = {
    count: Math.min(count - sectionStart, SECTION_LENGTH),
    horizontal,
    overscan: horizontal ? 1 : 6,
    paddingStart: inset,
    scrollPaddingStart: inset,
    estimateSize: () => size,
    // A new function here makes the virtualizer measure again.
    getItemKey: useCallback((index: number) => index, [size]),
    getScrollElement: () => scroller.current,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => {
      redraw(undefined);
    },
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, Element>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => {
    virtualizer._willUpdate();
  });
  useLayoutEffect(() => {
    if (target.align)
      virtualizer.scrollToIndex(target.index - sectionStart, { align: target.align });
  }, [target]);

  const visible = virtualizer.getVirtualIndexes();
  const start = sectionStart + (visible.at(0) ?? 0);
  return {
    count,
    start,
    end: start + visible.length,
    extent: virtualizer.getTotalSize(),
    getOffset: (index) => inset + (index - sectionStart) * size,
    section,
    scrollToIndex: (index, align = "auto") => {
      setTarget({ index, align });
    },
  };
}
