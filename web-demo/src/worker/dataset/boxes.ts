// Finds the bounding boxes of a record, as the Object Detection API and TensorFlow Datasets store them.
import { formatValue, iterateValues, type RecordFeatures } from "./features.ts";

export interface Box {
  /** The edges are fractions of the image's size, or pixels if `isInPixels`. */
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly isInPixels: boolean;
  readonly label: string;
}

/** Returns the name of the class `id` of a feature, if the dataset has one. */
export type FindClassName = (feature: string, id: bigint) => string | undefined;

/** A normalized box may extend somewhat beyond the image. */
const MAX_NORMALIZED_COORDINATE = 2;
const LABEL_NAMES = ["class/text", "class/label", "bbox/label", "label", "category", "type"];

function readNumbers(features: RecordFeatures, name: string): number[] {
  return Array.from(iterateValues(features.get(name)), (value) =>
    value instanceof Uint8Array ? NaN : Number(value),
  );
}

/** Returns each box as [ymin, xmin, ymax, xmax], and the prefix of the features that describe it. */
function readCoordinates(features: RecordFeatures): { prefix: string; boxes: number[][] } {
  const names = [...features.keys()].sort();
  const xminName = ["image/object/bbox/xmin", ...names].find(
    (name) => name.endsWith("xmin") && features.has(name),
  );
  if (xminName !== undefined) {
    const stem = xminName.slice(0, -"xmin".length);
    const edges = ["ymin", "xmin", "ymax", "xmax"].map((edge) =>
      readNumbers(features, stem + edge),
    );
    const boxes = edges[1].map((_, i) => edges.map((values) => values[i]));
    return { prefix: stem.replace(/bbox\/$/, ""), boxes };
  }
  const name = names.find((other) => /(^|\/)(bbox|box)$/.test(other));
  const values = name === undefined ? [] : readNumbers(features, name);
  const boxes = Array.from({ length: values.length / 4 }, (_, i) => values.slice(4 * i, 4 * i + 4));
  return { prefix: name?.replace(/\w+$/, "") ?? "", boxes };
}

function readLabels(features: RecordFeatures, prefix: string, findClassName: FindClassName) {
  for (const name of LABEL_NAMES.map((suffix) => prefix + suffix)) {
    const labels = Array.from(iterateValues(features.get(name)), (value) =>
      formatValue((typeof value === "bigint" ? findClassName(name, value) : undefined) ?? value),
    );
    if (labels.some((label) => label !== "")) return labels;
  }
  return [];
}

/** A box with a missing or non-finite coordinate is omitted. */
export function findBoxes(features: RecordFeatures, findClassName: FindClassName): Box[] {
  const { prefix, boxes } = readCoordinates(features);
  const labels = boxes.length > 0 ? readLabels(features, prefix, findClassName) : [];
  const valid = [...boxes.entries()].filter(([, edges]) => edges.every(Number.isFinite));
  // One bad box does not change the unit of the others.
  const largeBoxes = valid.filter(([, edges]) => Math.max(...edges) > MAX_NORMALIZED_COORDINATE);
  const isInPixels = 2 * largeBoxes.length > valid.length;
  return valid.map(([i, [y1, x1, y2, x2]]) => ({
    left: Math.min(x1, x2),
    top: Math.min(y1, y2),
    right: Math.max(x1, x2),
    bottom: Math.max(y1, y2),
    isInPixels,
    label: labels.at(i) ?? "",
  }));
}
