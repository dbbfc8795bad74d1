import { Example, openDataset, SequenceExample, toExample, toSequenceExample } from "tensorproto";
import { encodeRecordFile } from "../support/formats.js";
import { createRandomBytes } from "../support/random.js";

export const encodeExamples = (rows) =>
  encodeRecordFile(rows.map((row) => Example.encode(toExample(row))));

export const encodeSequences = (rows) =>
  encodeRecordFile(rows.map((row) => SequenceExample.encode(toSequenceExample(row))));

export const summarizeFile = async (source, options) =>
  (await openDataset(source, options)).computeStatistics();

export const summarizeRows = (rows) => summarizeFile(encodeExamples(rows));

export const createRows = (count, createRow) =>
  Array.from({ length: count }, (_, index) => createRow(index));

export const floats = (...values) => Float32Array.from(values);
export const int64s = (...values) => BigInt64Array.from(values, BigInt);

/** Returns a function that draws up to `count` numbers from 0 up to 1. */
export function createUniformSampler(seed, count) {
  const words = new Uint32Array(createRandomBytes(seed, 4 * count).buffer);
  let index = 0;
  return () => words[index++] / 2 ** 32;
}

/** Returns bytes that start as an image of `format` does, and end with `id`. */
export function createImage(format, id = 0) {
  const signature = {
    png: "\x89PNG\r\n\x1a\n",
    jpeg: "\xff\xd8\xff\xe0",
    gif: "GIF89a",
    webp: "RIFF\0\0\0\0WEBPVP8 ",
  }[format];
  return new Uint8Array(Buffer.from(signature.padEnd(40, "\0") + id, "latin1"));
}
