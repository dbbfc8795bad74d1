// Each writer returns the file paths, and the `checkValue` that the benchmark must compute.
import {
  closeSync,
  createWriteStream,
  fsyncSync,
  openSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Example, writeRecords } from "tensorproto";
import {
  computeMaskedCrc,
  createHeaderEntry,
  encodeBundleEntry,
  encodeTable,
  encodeTableBlock,
} from "../../support/formats.js";

const IMAGE_BYTES = 300_000;
const VARIABLE_BYTES = 250e6;

export async function writeRecordFile(directory, size) {
  const path = join(directory, "train.tfrecord");
  const count = Math.ceil(size / IMAGE_BYTES);
  const image = { bytesList: { value: [new Uint8Array(IMAGE_BYTES).map((_, i) => i * i)] } };
  function* generateExamples() {
    for (let id = 0; id < count; id++) {
      yield { features: { feature: { image, id: { int64List: { value: [id] } } } } };
    }
  }
  await pipeline(writeRecords(generateExamples(), { type: Example }), createWriteStream(path));
  // Flush the file, so that write-back does not run during the measurement.
  const descriptor = openSync(path, "r+");
  fsyncSync(descriptor);
  closeSync(descriptor);
  return { paths: [path], checkValue: (count * (count - 1)) / 2 };
}

/** Only the last variable is read, so the others are holes in the file. */
export function writeCheckpoint(directory, size) {
  const paths = ["ckpt.index", "ckpt.data-00000-of-00001"].map((name) => join(directory, name));
  const count = Math.ceil(size / VARIABLE_BYTES);
  const data = new Float32Array(VARIABLE_BYTES / 4).map((_, i) => i % 1000);
  const variable = { shape: [data.length / 1000, 1000], data, crc: computeMaskedCrc(data) };
  const entries = Array.from({ length: count }, (_, i) => [
    `layer_${String(i).padStart(4, "0")}`,
    encodeBundleEntry({ ...variable, offset: i * VARIABLE_BYTES }),
  ]);
  writeFileSync(paths[0], encodeTable([encodeTableBlock([createHeaderEntry(), ...entries])]));
  const descriptor = openSync(paths[1], "w");
  writeSync(descriptor, data, 0, data.byteLength, (count - 1) * VARIABLE_BYTES);
  fsyncSync(descriptor);
  closeSync(descriptor);
  return { paths, checkValue: data.at(-1) };
}
