// Generates the shards of an Object Detection dataset, whose images show colored shapes.
import { Example, toExample, writeRecords } from "tensorproto";
import { createRange } from "../../ui/format.ts";

/** SVG paths that fill the unit square. */
const SHAPES = Object.entries({
  circle: "M0 .5a.5 .5 0 1 0 1 0a.5 .5 0 1 0-1 0",
  square: "M0 0h1v1h-1z",
  triangle: "M.5 0l.5 1h-1z",
});
const COLORS = Object.entries({
  orange: "#e0661c",
  teal: "#1f8f87",
  indigo: "#4b50a8",
  gold: "#d9a514",
});
const IMAGE_SIDE = 144;
const IMAGE_COUNT = 12;
const RECORDS_PER_SHARD = 30;
const SHARD_NAMES = ["train-00000-of-00002", "train-00001-of-00002", "test-00000-of-00001"];

/** Returns the features of an image with one or two shapes. */
async function createImageFeatures(index: number) {
  const objects = createRange(0, 1 + Number(index % 3 > 0)).map((i) => {
    const label = (index + Math.floor(index / 3) + i) % SHAPES.length;
    const side = 0.28 + 0.04 * ((index + 2 * i) % 4);
    const [x, y] = [0.07 + 0.47 * i, 0.14 + 0.1 * ((3 * index + 2 * i) % 5)];
    return { label, shape: SHAPES[label], color: COLORS[(index + i) % COLORS.length], x, y, side };
  });
  const canvas = new OffscreenCanvas(IMAGE_SIDE, IMAGE_SIDE);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser cannot draw the sample.");
  context.fillStyle = "#eceae6";
  context.fillRect(0, 0, IMAGE_SIDE, IMAGE_SIDE);
  for (const { shape, color, x, y, side } of objects) {
    const scale = side * IMAGE_SIDE;
    context.setTransform(scale, 0, 0, scale, x * IMAGE_SIDE, y * IMAGE_SIDE);
    context.fillStyle = color[1];
    context.fill(new Path2D(shape[1]));
  }
  return {
    caption: objects.map(({ color, shape }) => `${color[0]} ${shape[0]}`).join(", "),
    "image/encoded": await (await canvas.convertToBlob()).bytes(),
    "image/object/bbox/xmin": Float32Array.from(objects, ({ x }) => x),
    "image/object/bbox/ymin": Float32Array.from(objects, ({ y }) => y),
    "image/object/bbox/xmax": Float32Array.from(objects, ({ x, side }) => x + side),
    "image/object/bbox/ymax": Float32Array.from(objects, ({ y, side }) => y + side),
    "image/object/class/label": objects.map(({ label }) => BigInt(label + 1)),
    "image/object/class/text": objects.map(({ shape }) => shape[0]),
  };
}

export async function createShapeDataset(): Promise<Record<string, Blob>> {
  const images = await Promise.all(createRange(0, IMAGE_COUNT).map(createImageFeatures));
  const shards: Record<string, Blob> = {};
  for (const [shardIndex, name] of SHARD_NAMES.entries()) {
    const start = shardIndex * RECORDS_PER_SHARD;
    const examples = createRange(start, start + RECORDS_PER_SHARD).map((i) =>
      toExample({
        ...images[(7 * i + Math.floor(i / IMAGE_COUNT)) % IMAGE_COUNT],
        confidence: i % 7 === 3 ? undefined : Float32Array.of((100 - ((i * i) % 37)) / 100),
      }),
    );
    shards[`shapes/${name}`] = await new Response(writeRecords(examples, { type: Example })).blob();
  }
  return shards;
}
