import { open } from "tensorproto";
import { collectInto } from "../support/chunks.js";
import { encodeExample, encodeRecordFile, frameRecord } from "../support/formats.js";
import { concatBytes } from "../support/wire.js";

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const createExampleFile = (count) => encodeRecordFile(range(count).map(encodeExample));
export const getId = ({ features }) => Number(features.feature.id.int64List.value[0]);
export const areBytesEqual = (a, b) => Buffer.compare(a, b) === 0;
export const readAllBytes = async (stream) =>
  concatBytes(Buffer.concat(await Array.fromAsync(stream)));

/** The frame size of an Example whose ID is below 128. */
export const FRAME_BYTES = frameRecord(encodeExample(0)).length;

/** Returns the IDs that are read, the ranges that are skipped, and the error that ends the pass. */
export async function readIds(source, options) {
  const file = await open(source);
  const records = [];
  const skippedRanges = [];
  const onDamage = ({ record, offset, size, error }) =>
    skippedRanges.push([record, offset, size, error.code]);
  const error = await collectInto(file.records({ onDamage, ...options }), records).then(
    () => undefined,
    (thrown) => thrown,
  );
  return { ids: records.map(getId), skippedRanges, error };
}
