import {
  formatElement,
  formatNumber,
  type NumberDtype,
  type Tensor,
  tensorStatistics,
  type TensorStatistics,
} from "tensorproto";
import { createRange } from "../../ui/format.ts";
import { type BytesPreview, detectImageType, createBytesPreview } from "../bytes-preview.ts";
import type { ValueRange } from "./image-range.ts";
import { type RasterImage, rasterizeHeatMap, rasterizeImage } from "./rasterize.ts";
import { createPlane, type Slice } from "./slice.ts";

export interface CellRange {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
}

export interface Statistics extends Omit<TensorStatistics, "minimum" | "maximum"> {
  readonly minimum: string | undefined;
  readonly maximum: string | undefined;
}

export type RasterStyle = "image" | "heat map of the tensor" | "heat map of the slice";

const MAX_CELL_LENGTH = 200;
const MAX_ELEMENT_LENGTH = 2000;
/** The number of strings that are probed for an image signature. */
const IMAGE_PROBE_COUNT = 100;

/** A tensor whose values have been read. */
export class LoadedTensor {
  #statistics: TensorStatistics | undefined;

  constructor(readonly tensor: Tensor) {}

  get content(): "numbers" | "text" | "images" | "handles" {
    const { dtype, data } = this.tensor;
    if (dtype === "resource" || dtype === "variant") return "handles";
    if (dtype !== "string") return "numbers";
    const first = createRange(0, Math.min(data.length, IMAGE_PROBE_COUNT));
    return first.some((i) => detectImageType(this.#getString(i))) ? "images" : "text";
  }

  getCells(slice: Slice, { top, bottom, left, right }: CellRange): string[][] {
    const { getFlatIndex } = createPlane(this.tensor.shape, slice);
    return createRange(top, bottom).map((row) =>
      createRange(left, right).map((column) =>
        formatElement(this.tensor, getFlatIndex(row, column), { maxLength: MAX_CELL_LENGTH }),
      ),
    );
  }

  getStrings(start: number, end: number): BytesPreview[] {
    return createRange(start, end).map((i) =>
      createBytesPreview(this.#getString(i), MAX_ELEMENT_LENGTH),
    );
  }

  getStatistics(): Statistics {
    const { minimum, maximum, ...rest } = this.#computeStatistics();
    const formatBound = (value: number | bigint | undefined) =>
      value === undefined ? undefined : formatNumber(value, this.#numbers.dtype);
    return { ...rest, minimum: formatBound(minimum), maximum: formatBound(maximum) };
  }

  rasterizeSlice(slice: Slice, style: RasterStyle, range?: ValueRange): RasterImage {
    const plane = createPlane(this.tensor.shape, slice);
    if (style === "image") return rasterizeImage(this.#numbers, plane, range);
    if (range || style === "heat map of the slice")
      return rasterizeHeatMap(this.#numbers, plane, range);
    const { minimum = 0, maximum = 0 } = this.#computeStatistics();
    return rasterizeHeatMap(this.#numbers, plane, [Number(minimum), Number(maximum)]);
  }

  get #numbers(): Tensor<NumberDtype> {
    return this.tensor as Tensor<NumberDtype>;
  }

  #getString(index: number): Uint8Array {
    return (this.tensor as Tensor<"string">).data.at(index) ?? new Uint8Array();
  }

  #computeStatistics(): TensorStatistics {
    return (this.#statistics ??= tensorStatistics(this.tensor, { bins: 40 }));
  }
}
