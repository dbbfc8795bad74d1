import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatDistinct } from "../../ui/format-distinct.ts";
import "./raster.css";

export interface Cell {
  readonly row: number;
  readonly column: number;
}

interface Props {
  label: string;
  pixels: ImageData;
  /** The number of cells that the pointer and the arrow keys select from. */
  size: { height: number; width: number };
  /** The width over the height, if that is not the ratio of `size`. */
  aspectRatio?: number;
  keepsAspectRatio?: boolean;
  cell: Cell | undefined;
  onCellChange: (cell: Cell) => void;
  /** Displayed beside the pixels. */
  children?: ComponentChildren;
}

/** A heat map with a larger aspect ratio is stretched to this one. */
const MAX_ASPECT_RATIO = 5;
const STEPS_BY_KEY: Partial<Record<string, [rows: number, columns: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const SHIFT_STEP_FACTOR = 10;

/** Pixels that fill the available area, with a cell that the pointer or the arrow keys select. */
export function RasterFigure(props: Props) {
  const { label, pixels, size, cell, aspectRatio = size.width / size.height } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(pixels, 0, 0), [pixels]);
  const limit = props.keepsAspectRatio ? Infinity : MAX_ASPECT_RATIO;

  function selectCell(row: number, column: number) {
    const clampIndex = (index: number, end: number) =>
      Math.max(0, Math.min(Math.floor(index), end - 1));
    props.onCellChange({
      row: clampIndex(row, size.height),
      column: clampIndex(column, size.width),
    });
  }

  function onPointerEvent({ clientX, clientY, currentTarget }: PointerEvent) {
    const { top, left, height, width } = (currentTarget as Element).getBoundingClientRect();
    selectCell(((clientY - top) / height) * size.height, ((clientX - left) / width) * size.width);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS_BY_KEY[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const factor = event.shiftKey ? SHIFT_STEP_FACTOR : 1;
    if (cell) selectCell(cell.row + factor * step[0], cell.column + factor * step[1]);
    else selectCell(0, 0);
  }

  const toPercent = (index: number, end: number) => `${(100 * index) / end}%`;
  return (
    <div class="raster">
      <div class="figure" style={{ "--ratio": Math.max(1 / limit, Math.min(aspectRatio, limit)) }}>
        <div class="canvas">
          <canvas
            ref={canvas}
            role="img"
            aria-label={label}
            tabIndex={0}
            width={pixels.width}
            height={pixels.height}
            onPointerMove={onPointerEvent}
            onPointerDown={onPointerEvent}
            onKeyDown={onKeyDown}
          />
          {cell && (
            <span
              class="cursor"
              style={{
                top: toPercent(cell.row + 0.5, size.height),
                left: toPercent(cell.column + 0.5, size.width),
                height: toPercent(1, size.height),
                width: toPercent(1, size.width),
              }}
            />
          )}
        </div>
        {props.children}
      </div>
    </div>
  );
}

/** `palette` runs from the bottom, and `ticks` from the top. */
export function ColorBar({ palette, ticks }: { palette: readonly string[]; ticks: number[] }) {
  const labels = formatDistinct([...new Set(ticks)], 3);
  return (
    <div
      class="color-bar mono"
      role="img"
      aria-label={`Color bar from ${labels[labels.length - 1]} to ${labels[0]}`}
      style={{ "--colors": palette.join() }}
    >
      {labels.map((label, i) => (
        <span key={i}>{label}</span>
      ))}
    </div>
  );
}
