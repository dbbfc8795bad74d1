// Converts a plane of numbers to pixels.
import { rgb } from "d3-color";
import { interpolateViridis } from "d3-scale-chromatic";
import type { NumberDtype, Tensor } from "tensorproto";
import { findFiniteRange, selectImageRange, type ValueRange } from "./image-range.ts";
import type { Plane } from "./slice.ts";

export interface RasterImage {
  readonly pixels: ImageData;
  /** The values at the two ends of the scale. */
  readonly low: number;
  readonly high: number;
  /** Whether the plane has more elements than there are pixels, so that it was subsampled. */
  readonly isSampled: boolean;
  /** For a heat map, the colors from `low` to `high`. */
  readonly palette?: readonly string[];
}

const MAX_SIDE_PIXELS = 1024;
const PALETTE_SIZE = 256;

const palette = Array.from({ length: PALETTE_SIZE }, (_, i) =>
  interpolateViridis(i / (PALETTE_SIZE - 1)),
);
const colors = palette.map((color) => rgb(color));

/** Returns the plane's values in pixel order, subsampled to `MAX_SIDE_PIXELS` on each axis. */
function samplePlane({ dtype, data }: Tensor<NumberDtype>, plane: Plane) {
  const height = Math.min(plane.height, MAX_SIDE_PIXELS);
  const width = Math.min(plane.width, MAX_SIDE_PIXELS);
  const isComplex = dtype.startsWith("complex");
  const values = new Float64Array(height * width * plane.depth);
  let next = 0;
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y * plane.height) / height);
    for (let x = 0; x < width; x++) {
      const column = Math.floor((x * plane.width) / width);
      for (let channel = 0; channel < plane.depth; channel++) {
        const i = plane.getFlatIndex(row, column, channel);
        values[next++] = isComplex
          ? Math.hypot(Number(data[2 * i]), Number(data[2 * i + 1]))
          : Number(data[i]);
      }
    }
  }
  const isSampled = height < plane.height || width < plane.width;
  return { values, pixels: new ImageData(width, height), isSampled };
}

function toPaletteIndex(value: number, [low, high]: ValueRange): number {
  // The operands are halved, since `high - low` can overflow float64.
  const fraction = (value / 2 - low / 2) / (high / 2 - low / 2 || 1);
  return Math.round(Math.max(0, Math.min(fraction, 1)) * (PALETTE_SIZE - 1));
}

/** NaN is transparent. Without `range`, the colors span the plane's finite values. */
export function rasterizeHeatMap(
  tensor: Tensor<NumberDtype>,
  plane: Plane,
  range?: ValueRange,
): RasterImage {
  const { values, pixels, isSampled } = samplePlane(tensor, plane);
  const scale = range ?? findFiniteRange(values);
  const { data } = pixels;
  values.forEach((value, i) => {
    if (Number.isNaN(value)) return;
    const { r, g, b } = colors[toPaletteIndex(value, scale)];
    data[4 * i] = r;
    data[4 * i + 1] = g;
    data[4 * i + 2] = b;
    data[4 * i + 3] = 255;
  });
  return { pixels, isSampled, low: scale[0], high: scale[1], palette };
}

/** Without `range`, the color channels decide it. Alpha is from 0 to 1, or else from 0 to 255. */
export function rasterizeImage(
  tensor: Tensor<NumberDtype>,
  plane: Plane,
  range?: ValueRange,
): RasterImage {
  const { values, pixels, isSampled } = samplePlane(tensor, plane);
  const { depth } = plane;
  const hasAlpha = depth === 4;
  const scale = range ?? selectImageRange(hasAlpha ? values.filter((_, i) => i % 4 < 3) : values);
  const isAlphaByte = hasAlpha && values.some((value, i) => i % 4 === 3 && value >= 2);
  const alphaScale: ValueRange = [0, isAlphaByte ? 255 : 1];
  pixels.data.fill(255);
  for (let i = 0; i < values.length / depth; i++) {
    for (let channel = 0; channel < Math.max(depth, 3); channel++) {
      const value = values[i * depth + (channel % depth)];
      pixels.data[4 * i + channel] = toPaletteIndex(value, channel < 3 ? scale : alphaScale);
    }
  }
  return { pixels, isSampled, low: scale[0], high: scale[1] };
}
