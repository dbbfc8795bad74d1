import { useLayoutEffect, useRef, useState } from "preact/hooks";

const INITIAL_ROW_COUNT = 5;
const ROWS_PER_FRAME = 12;

/**
 * Returns the end of the rows in [`start`, `end`) to render. A new table, or one that has jumped to
 * other rows, gains a few in each frame, so that mounting them is not one long task.
 */
export function useGradualEnd(start: number, end: number): number {
  const state = useRef({ start, rowLimit: INITIAL_ROW_COUNT }).current;
  const [frameCount, setFrameCount] = useState(0);
  if (Math.abs(start - state.start) > ROWS_PER_FRAME) state.rowLimit = ROWS_PER_FRAME;
  state.start = start;
  const renderedEnd = Math.min(end, start + state.rowLimit);
  const isComplete = renderedEnd === end;
  useLayoutEffect(() => {
    if (isComplete) return;
    const frame = requestAnimationFrame(() => {
      state.rowLimit += ROWS_PER_FRAME;
      setFrameCount(frameCount + 1);
    });
    return () => {
      cancelAnimationFrame(frame);
    };
  }, [frameCount, isComplete]);
  return renderedEnd;
}
