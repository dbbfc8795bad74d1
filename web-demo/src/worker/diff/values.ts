// The element-wise comparison of two tensors, as rows of a table and as a heat map.
import { rgb } from "d3-color";
import { interpolatePlasma } from "d3-scale-chromatic";
import {
  type ComparedElement,
  type ComparedTensors,
  compareTensors,
  type TensorComparison,
} from "tensorproto";
import type { ProgressTracker } from "../progress.ts";
import type { RowPage, RowRange, TableOrder } from "../row-table.ts";
import type { Slice } from "../tensor/slice.ts";
import { INFINITE_COLOR, TOLERATED_COLOR } from "./colors.ts";
import type { Tolerances } from "./differences.ts";

type Totals = Omit<TensorComparison, "listIndices" | "listLargest" | "getElement" | "mapErrors">;

export interface ValuesSummary extends Totals {
  readonly dtypes: readonly [string, string];
  readonly shape: number[];
  /** The position of the first element with the largest error. */
  readonly largestPosition: number[] | undefined;
  /** Whether the elements are the steps of two series. */
  readonly hasSteps: boolean;
}

export interface ElementRow extends Omit<ComparedElement, "position"> {
  /** The index on each axis, or the step. */
  readonly label: string;
}

export type ElementOrder = NonNullable<TableOrder["sort"]>;

export interface ErrorImage {
  readonly pixels: ImageData;
  /** For each pixel, the row-major index of the element that it shows. */
  readonly indices: Float64Array;
  /** The errors at the top, the middle and the bottom of `palette`, unless none is finite. */
  readonly ticks: number[] | undefined;
  readonly palette: readonly string[];
}

/** Sorting by error lists this many elements. */
const MAX_SORTED_ELEMENTS = 10_000;
/** Each cell gets at least one pixel of a phone's screen, so that a single difference is visible. */
const MAX_SIDE_CELLS = 200;
const PALETTE_SIZE = 64;

// The ends of the scheme are omitted, since each is too close to one of the page's backgrounds.
const palette = Array.from({ length: PALETTE_SIZE }, (_, i) =>
  interpolatePlasma(0.25 + (0.62 * i) / (PALETTE_SIZE - 1)),
);
const toPixel = (color: string) => {
  const { r, g, b, opacity } = rgb(color);
  return [r, g, b, 255 * opacity];
};
const palettePixels = palette.map(toPixel);
const [toleratedPixel, infinitePixel] = [TOLERATED_COLOR, INFINITE_COLOR].map(toPixel);

export class ComparedValues {
  readonly #tensors: ComparedTensors;
  readonly #comparison: TensorComparison;
  readonly #sortedIndices = new Map<string, number[]>();

  constructor(tensors: ComparedTensors, tolerances: Tolerances, tracker: ProgressTracker) {
    this.#tensors = tensors;
    const options = { ...tolerances, ...tracker.taskOptions };
    this.#comparison = compareTensors(tensors.a, tensors.b, options);
  }

  summarize(): ValuesSummary {
    const { a, b, steps } = this.#tensors;
    const { count, total, maxError, maxRelativeError, meanError } = this.#comparison;
    const { toleratedCount, maxToleratedError, infiniteErrorCount } = this.#comparison;
    const largest = this.#comparison.listLargest(1).at(0);
    return {
      ...{ count, total, maxError, maxRelativeError, meanError },
      ...{ toleratedCount, maxToleratedError, infiniteErrorCount },
      dtypes: [a.dtype, b.dtype],
      shape: a.shape,
      largestPosition:
        largest === undefined ? undefined : this.#comparison.getElement(largest).position,
      hasSteps: steps !== undefined,
    };
  }

  /** Errors sort only in descending order, since the rows are the largest of them. */
  getRows({ id, desc }: ElementOrder, { start, end }: RowRange): RowPage<ElementRow> {
    const { count, listIndices, listLargest } = this.#comparison;
    const createPage = (indices: number[], matchCount: number) => {
      return { start, rows: indices.map((index) => this.getElement(index)), matchCount };
    };
    if (id === "error" || id === "relativeError") {
      const indices = this.#sortedIndices.get(id) ?? listLargest(MAX_SORTED_ELEMENTS, id);
      this.#sortedIndices.set(id, indices);
      return createPage(indices.slice(start, end), indices.length);
    }
    if (!desc) return createPage(listIndices(start, end), count);
    const indices = listIndices(Math.max(count - end, 0), Math.max(count - start, 0));
    return createPage(indices.reverse(), count);
  }

  getElement(index: number): ElementRow {
    const { position, ...element } = this.#comparison.getElement(index);
    const label = this.#tensors.steps?.[index].toString() ?? `[${position.join(", ")}]`;
    return { ...element, label };
  }

  /** Equal elements are transparent. The colors span the finite errors that exceed the tolerance. */
  rasterizeErrors(slice: Slice, isLogarithmic: boolean): ErrorImage {
    const map = this.#comparison.mapErrors(slice, MAX_SIDE_CELLS);
    const { errors, differs, indices } = map;
    const scaled = errors.filter((error, i) => differs[i] === 1 && error < Infinity).sort();
    const [toScale, fromScale] = isLogarithmic ? [Math.log, Math.exp] : [Number, Number];
    const [low, high] = [isLogarithmic ? scaled[0] : 0, scaled[scaled.length - 1]];
    const [start, extent] = [toScale(low), toScale(high) - toScale(low)];
    const getPixel = (error: number) => {
      const fraction = extent > 0 ? (toScale(error) - start) / extent : 1;
      return palettePixels[Math.round(fraction * (PALETTE_SIZE - 1))];
    };
    const pixels = new ImageData(map.width, map.height);
    errors.forEach((error, i) => {
      if (error === 0) return;
      const isInfinite = error === Infinity;
      const pixel = isInfinite ? infinitePixel : differs[i] ? getPixel(error) : toleratedPixel;
      pixels.data.set(pixel, 4 * i);
    });
    const ticks = scaled.length > 0 ? [high, fromScale(start + extent / 2), low] : undefined;
    return { pixels, indices, ticks, palette };
  }
}
