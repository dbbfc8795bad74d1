// Determines the shape of an image that is stored as raw pixels.
import { iterateValues, type RecordFeatures } from "./features.ts";

export interface PixelShape {
  readonly height: number;
  readonly width: number;
  readonly depth: number;
  readonly isChannelsFirst: boolean;
}

export type PixelValues = ArrayLike<number | bigint>;

const DEPTHS = [1, 3, 4];
const MIN_GUESSED_SIDE = 4;
const MAX_GUESSED_ASPECT_RATIO = 2.5;
const ROUGHNESS_SAMPLE_COUNT = 2000;
/** A less usual shape is chosen only if it makes the image smoother by these factors. */
const NON_SQUARE_PENALTY = 2;
const UNUSUAL_CHANNELS_PENALTY = 1.25;

export function formatPixelShape({ height, width, depth, isChannelsFirst }: PixelShape): string {
  return (isChannelsFirst ? [depth, height, width] : [height, width, depth]).join("x");
}

/**
 * Interprets `dimensions` as [height, width], [height, width, channels] or [channels, height, width].
 * One dimension may be -1. Returns `undefined` unless `valueCount` values are whole images of it.
 */
export function fitPixelShape(
  dimensions: readonly number[],
  valueCount: number,
): PixelShape | undefined {
  const knownCount = Math.abs(dimensions.reduce((product, size) => product * size, 1));
  const sizes = dimensions.map((size) => (size === -1 ? valueCount / knownCount : size));
  const count = sizes.reduce((product, size) => product * size, 1);
  const isValid = sizes.every((size) => Number.isInteger(size) && size > 0);
  if (!isValid || valueCount < count || valueCount % count !== 0) return undefined;
  if (sizes.length === 2) sizes.push(DEPTHS.includes(valueCount / count) ? valueCount / count : 1);
  if (sizes.length !== 3) return undefined;
  const isChannelsFirst = !DEPTHS.includes(sizes[2]);
  const [height, width, depth] = isChannelsFirst ? [sizes[1], sizes[2], sizes[0]] : sizes;
  return DEPTHS.includes(depth) ? { height, width, depth, isChannelsFirst } : undefined;
}

/** Parses a shape as people type it: `28x28`, `32, 32, 3` or `[3 -1 32]`. */
export function parseDimensions(text: string): number[] {
  return Array.from(text.matchAll(/-?[\d.]+|\?/g), ([size]) => (size === "?" ? -1 : Number(size)));
}

/** Returns the dimensions that the other features of a record state for the feature `name`, if any. */
export function findStatedDimensions(features: RecordFeatures, name: string): number[] | undefined {
  const parents = [name, name.replace(/[/_][^/_]*$/, ""), "image", "img"];
  const prefixes = [...parents.flatMap((parent) => [`${parent}/`, `${parent}_`]), ""];
  for (const prefix of prefixes) {
    const readSizes = (...suffixes: string[]) => {
      const feature = suffixes.map((suffix) => features.get(prefix + suffix)).find(Boolean);
      return Array.from(iterateValues(feature).take(4), Number);
    };
    const shape = readSizes("shape");
    if (shape.length >= 2) return shape.slice(-3);
    const sides = [
      ...readSizes("height", "rows", "h"),
      ...readSizes("width", "cols", "columns", "w"),
    ];
    if (sides.length === 2)
      return [...sides, ...readSizes("depth", "channels", "num_channels", "c")];
  }
  return undefined;
}

function listCandidateShapes(valueCount: number): PixelShape[] {
  const shapes: PixelShape[] = [];
  for (const depth of DEPTHS) {
    const area = valueCount / depth;
    const minSide = Math.ceil(Math.sqrt(area / MAX_GUESSED_ASPECT_RATIO));
    for (let height = minSide; height ** 2 <= area * MAX_GUESSED_ASPECT_RATIO; height++) {
      const width = area / height;
      if (!Number.isInteger(width) || Math.min(height, width) < MIN_GUESSED_SIDE) continue;
      shapes.push({ height, width, depth, isChannelsFirst: false });
      if (depth === 3) shapes.push({ height, width, depth, isChannelsFirst: true });
    }
  }
  return shapes;
}

/** Sums the differences between a sample of values and their neighbors to the right and below. */
function measureRoughness(values: PixelValues, { width, depth, isChannelsFirst }: PixelShape) {
  const columnStride = isChannelsFirst ? 1 : depth;
  const step = Math.max(1, values.length / ROUGHNESS_SAMPLE_COUNT);
  let sum = 0;
  for (let position = 0; position < values.length; position += step) {
    const i = Math.floor(position);
    for (const stride of [columnStride, columnStride * width]) {
      sum += Math.abs(Number(values[i]) - Number(values[(i + stride) % values.length])) || 0;
    }
  }
  return sum;
}

/** Among the shapes with `values.length` values, prefers those in which neighboring pixels are similar. */
export function guessPixelShape(values: PixelValues): PixelShape | undefined {
  const candidates = listCandidateShapes(values.length).map((shape) => {
    const isUnusual = shape.isChannelsFirst || shape.depth === 4;
    const penalty =
      (shape.height === shape.width ? 1 : NON_SQUARE_PENALTY) *
      (isUnusual ? UNUSUAL_CHANNELS_PENALTY : 1);
    return { shape, penalty, cost: penalty * measureRoughness(values, shape) };
  });
  return candidates.sort((a, b) => a.cost - b.cost || a.penalty - b.penalty).at(0)?.shape;
}
