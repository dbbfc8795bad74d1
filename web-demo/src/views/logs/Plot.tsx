import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { type Chart, fromFraction, type Range } from "../../worker/logs/chart.ts";
import type { Position } from "../../worker/logs/scalar-points.ts";
import { computeLayout, drawChart } from "./draw-chart.ts";
import { enqueueFrameJob } from "./frame-queue.ts";

interface Props {
  label: string;
  chart: Chart | undefined;
  getColor: (runIndex: number) => string;
  /** Receives a range of the x axis, or `undefined` to show all of it. */
  onZoom?: (range: Range | undefined) => void;
  /** Returns what covers the plotting area. `cursor` follows the pointer and the arrow keys. */
  renderOverlay?: (cursor: Position | undefined) => ComponentChildren;
}

/** The distance that an arrow key moves the cursor, as a fraction of an axis. */
const CURSOR_STEP = 0.02;
const CURSOR_MOVES: Partial<Record<string, Position>> = {
  ArrowLeft: { x: -CURSOR_STEP, y: 0 },
  ArrowRight: { x: CURSOR_STEP, y: 0 },
  ArrowUp: { x: 0, y: 5 * CURSOR_STEP },
  ArrowDown: { x: 0, y: -5 * CURSOR_STEP },
  Home: { x: -1, y: 0 },
  End: { x: 1, y: 0 },
};

const clampFraction = (value: number) => Math.max(0, Math.min(value, 1));

export function Plot({ label, chart, getColor, onZoom, renderOverlay }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  const [cursor, setCursor] = useState<Position>();
  const layout = useMemo(
    () => (chart && width > 0 ? computeLayout(chart, width, height) : undefined),
    [chart, width, height],
  );

  function zoomTo(start: number, end: number) {
    if (chart) onZoom?.([fromFraction(chart.x, start), fromFraction(chart.x, end)]);
  }

  function zoomBy(factor: number) {
    const center = cursor?.x ?? 0.5;
    zoomTo(center - center * factor, center + (1 - center) * factor);
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) });
    });
    if (container.current) observer.observe(container.current);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => enqueueFrameJob(() => plot.current?.redraw());
    return () => {
      observer.disconnect();
      scheme.onchange = null;
      plot.current?.destroy();
      plot.current = undefined;
    };
  }, []);

  useLayoutEffect(() => {
    const element = container.current;
    if (!element || !chart || !layout) return;
    return enqueueFrameJob(() => {
      plot.current?.destroy();
      const events = { onCursor: setCursor, onSelect: onZoom && zoomTo };
      plot.current = drawChart(element, chart, layout, getColor, events);
    });
  }, [layout]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const move = CURSOR_MOVES[event.key];
    const { x, y } = cursor ?? { x: 0.5, y: 0.5 };
    if (move?.y === 0 && event.shiftKey) {
      const shift = Math.sign(move.x) / 4;
      zoomTo(shift, 1 + shift);
    } else if (move) setCursor({ x: clampFraction(x + move.x), y: clampFraction(y + move.y) });
    else if (event.key === "+" || event.key === "=") zoomBy(0.5);
    else if (event.key === "-") zoomBy(2);
    else if (event.key === "0") onZoom?.(undefined);
    else if (event.key === "Escape") setCursor(undefined);
    else return;
    event.preventDefault();
  }

  const { top = 0, right = 0, bottom = 0, left = 0 } = layout?.inset ?? {};
  const listLabels = (axis: "xTicks" | "yTicks") =>
    layout?.[axis].map((tick) => tick.label).join("; ") ?? "";
  return (
    <div class="plot" onMouseLeave={() => setCursor(undefined)}>
      <div
        ref={container}
        class="plot-canvas"
        role="img"
        aria-label={label}
        aria-description={`x axis: ${listLabels("xTicks")}. y axis: ${listLabels("yTicks")}.`}
        {...(onZoom && { tabIndex: 0, onKeyDown, onDblClick: () => onZoom(undefined) })}
        onBlur={() => setCursor(undefined)}
      />
      <div class="plot-overlay" style={{ inset: `${top}px ${right}px ${bottom}px ${left}px` }}>
        {chart?.emptyReason ? <p class="empty">{chart.emptyReason}</p> : renderOverlay?.(cursor)}
      </div>
      {onZoom && (
        <div class="plot-zoom" role="group" aria-label={`Zoom of ${label}`}>
          {chart?.isZoomed && (
            <button aria-label="Reset zoom" title="Reset zoom" onClick={() => onZoom(undefined)}>
              ↺
            </button>
          )}
          <button aria-label="Zoom in" tabIndex={-1} onClick={() => zoomTo(0.25, 0.75)}>
            +
          </button>
          <button aria-label="Zoom out" tabIndex={-1} onClick={() => zoomTo(-0.5, 1.5)}>
            −
          </button>
        </div>
      )}
    </div>
  );
}
