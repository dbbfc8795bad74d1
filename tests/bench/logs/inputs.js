// The log directories of the benchmark.
import { randomBytes } from "node:crypto";
import { cpSync, createWriteStream, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Event, writeRecords } from "tensorproto";

const IMAGE_BYTES = 100_000;

/** As PyTorch and TensorFlow 1 write a scalar. */
const createSimpleValue = (tag, value) => ({ tag, simpleValue: value });

/** As TensorFlow 2 writes a scalar. */
const createTensorValue = (tag, value) => ({
  tag,
  metadata: { pluginData: { pluginName: "scalars" } },
  tensor: {
    dtype: "DT_FLOAT",
    tensorShape: {},
    tensorContent: new Uint8Array(Float32Array.of(value).buffer),
  },
});

function* generateEvents(stepCount, tagCount, createValue, image) {
  yield { wallTime: 1.7e9, fileVersion: "brain.Event:2" };
  for (let step = 0; step < stepCount; step++) {
    const createEvent = (value) => ({ wallTime: 1.7e9 + step, step, summary: { value: [value] } });
    for (let index = 0; index < tagCount; index++) {
      yield createEvent(createValue(`train/metric_${index}`, Math.sin(step + index)));
    }
    if (image) yield createEvent({ tag: "samples", image });
  }
}

async function writeRun(directory, events) {
  mkdirSync(directory, { recursive: true });
  const path = join(directory, "events.out.tfevents.1700000000.host");
  await pipeline(writeRecords(events, { type: Event }), createWriteStream(path));
}

export const LOG_CASES = [
  {
    name: "500,000 scalars, 20 tags, TensorFlow 2",
    pointCount: 500_000,
    write: (directory) => writeRun(directory, generateEvents(25_000, 20, createTensorValue)),
  },
  {
    name: "500,000 scalars, 20 tags, PyTorch",
    pointCount: 500_000,
    write: (directory) => writeRun(directory, generateEvents(25_000, 20, createSimpleValue)),
  },
  {
    name: "1,000 runs of 1,000 points, 4 tags",
    pointCount: 1_000_000,
    async write(directory) {
      await writeRun(join(directory, "run0"), generateEvents(250, 4, createTensorValue));
      for (let index = 1; index < 1000; index++) {
        cpSync(join(directory, "run0"), join(directory, `run${index}`), { recursive: true });
      }
    },
  },
  {
    name: "Scalars of a 2 GB log of images",
    pointCount: 100_000,
    write(directory) {
      const image = { width: 256, height: 256, encodedImageString: randomBytes(IMAGE_BYTES) };
      return writeRun(directory, generateEvents(20_000, 5, createSimpleValue, image));
    },
  },
];
