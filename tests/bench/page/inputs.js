// Each function writes an input into `directory`, and returns the paths to drop.
import { randomBytes } from "node:crypto";
import { createWriteStream, linkSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { encode as encodePng } from "fast-png";
import {
  encodeTensor,
  Event,
  Example,
  GraphDef,
  toExample,
  toTensorProto,
  writeRecords,
} from "tensorproto";

async function writeRecordFile(path, records, type) {
  mkdirSync(dirname(path), { recursive: true });
  await pipeline(writeRecords(records, { type }), createWriteStream(path));
}

function writeFile(directory, name, bytes) {
  writeFileSync(join(directory, name), bytes);
  return join(directory, name);
}

/** Noisy curves, with a scalar in each event as TensorFlow 2 writes it. */
function* generateEvents(run, tagCount, stepCount) {
  yield { wallTime: 1.7e9, fileVersion: "brain.Event:2" };
  const metadata = { pluginData: { pluginName: "scalars" } };
  for (let step = 0; step < stepCount; step++) {
    for (let index = 0; index < tagCount; index++) {
      const loss = Math.exp(-step / (300 + 20 * run)) + 0.1 * Math.sin(step * step + run + index);
      const tensorContent = new Uint8Array(Float32Array.of(loss).buffer);
      const tensor = { dtype: "DT_FLOAT", tensorShape: {}, tensorContent };
      const value = [{ tag: `train/metric_${index}`, metadata, tensor }];
      yield { wallTime: 1.7e9 + step, step, summary: { value } };
    }
  }
}

/** 100 runs with a million points in all. */
export async function writeRuns(directory, tagCount) {
  for (let run = 0; run < 100; run++) {
    const path = join(directory, `logs/run-${run}/events.out.tfevents.1700000000.host`);
    await writeRecordFile(path, generateEvents(run, tagCount, 10_000 / tagCount), Event);
  }
  return [join(directory, "logs")];
}

/** 50 shards of 100 MB, which are hard links to one file. */
export async function writeDataset(directory) {
  const getShardPath = (index) =>
    join(directory, `dataset/train.tfrecord-${String(index).padStart(5, "0")}-of-00050`);
  const image = encodePng({ width: 128, height: 128, channels: 3, data: randomBytes(49_152) });
  const examples = Array.from({ length: 2030 }, (_, i) =>
    toExample({
      image,
      label: BigInt(i % 10),
      name: `image-${i}`,
      weight: Float32Array.of(Math.sin(i)),
    }),
  );
  await writeRecordFile(getShardPath(0), examples, Example);
  for (let index = 1; index < 50; index++) linkSync(getShardPath(0), getShardPath(index));
  return [join(directory, "dataset")];
}

/** Writes a tensor of `shape` for each of `phases`. */
export function writeTensors(directory, shape, phases) {
  const data = new Float32Array(shape.reduce((a, b) => a * b));
  return phases.map((phase, index) => {
    for (let i = 0; i < data.length; i++) data[i] = Math.sin(i / 1000 + phase);
    return writeFile(directory, `tensor-${index}.pb`, encodeTensor({ shape, data }));
  });
}

export function writeGraph(directory) {
  const attr = { value: { tensor: toTensorProto({ data: Float32Array.of(1, 2) }) } };
  const node = Array.from({ length: 100_000 }, (_, i) => ({
    name: `block_${i}/w`,
    op: "Const",
    attr,
  }));
  return [writeFile(directory, "graph.pb", GraphDef.encode({ node }))];
}

/** A config that is just small enough for the editor. */
export function writeConfig(directory) {
  const lines = Array.from({ length: 1000 }, (_, i) => `device_filters: "/task:${i}"\n`);
  return [writeFile(directory, "session.pbtxt", lines.join(""))];
}
