import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { open, writeCheckpoint } from "tensorproto";
import { createTemporaryDirectory } from "../support/directory.js";
import {
  computeMaskedCrc,
  encodeCheckpoint,
  encodePartitionedEntry,
  encodeSliceKey,
} from "../support/formats.js";
import { concatBytes, encodeVarint } from "../support/wire.js";

export const createFloats = (...values) => ({
  shape: [values.length],
  data: Float32Array.from(values),
});

export const listEntries = async (source, options) =>
  Array.fromAsync((await open(source, options)).tensors());

export const readFirst = async (source, options) => (await listEntries(source))[0].read(options);

export const validateFirst = async (source, options) =>
  (await listEntries(source))[0].validate(options);

/** The stored form of serialized variants, as `checkpoint` takes it. */
export function encodeVariants(messages) {
  let checksumInput = concatBytes();
  const segments = messages.map((message) => {
    checksumInput = concatBytes(checksumInput, BigUint64Array.of(BigInt(message.length)), message);
    const elementChecksum = computeMaskedCrc(checksumInput);
    checksumInput = concatBytes(checksumInput, elementChecksum);
    return concatBytes(encodeVarint(message.length), message, elementChecksum);
  });
  return { dtype: 21, data: concatBytes(...segments), crc: computeMaskedCrc(checksumInput) };
}

/** The row-major indices, in a variable of `shape`, of the slice with these [start, length] pairs. */
export function listSliceIndices(shape, extents) {
  return extents.reduce(
    (outerIndices, [start, length], dimension) => {
      const size = shape[dimension];
      const steps = Array.from({ length: length < 0 ? size : length }, (_, i) => start + i);
      return outerIndices.flatMap((index) => steps.map((step) => index * size + step));
    },
    [0],
  );
}

/** A checkpoint with the partitioned variable "v". `encodeSlice` gets each slice's indices. */
export function createPartitioned(dtype, shape, slices, encodeSlice) {
  const sliceEntries = slices.map((extents) => [
    encodeSliceKey("v", extents),
    {
      dtype,
      shape: extents.map(([, length], dimension) => (length < 0 ? shape[dimension] : length)),
      ...encodeSlice(listSliceIndices(shape, extents)),
    },
  ]);
  return encodeCheckpoint([...sliceEntries, ["v", encodePartitionedEntry(dtype, shape, slices)]]);
}

/** Returns the path of a fixture that `data/write_models.py` wrote. */
export const getModelPath = (name) =>
  fileURLToPath(new URL(`data/models/${name}`, import.meta.url));

/** Returns the tensor of each entry, by key. Small floats keep their bits. */
export async function readAll(source) {
  const readPair = async ({ name, read }) => [name, await read({ bits: true })];
  return new Map(await Array.fromAsync(await listEntries(source), readPair));
}

/** Writes `tensors` to a temporary checkpoint, and returns its prefix. */
export async function writeTemporary(tensors, options) {
  const prefix = join(createTemporaryDirectory(), "ckpt");
  await writeCheckpoint(prefix, tensors, options);
  return prefix;
}

/** The weights of the models of `getModelPath`, in order of name. */
export const WEIGHT_NAMES = [
  "dense/bias",
  "dense/kernel",
  "norm/beta",
  "norm/gamma",
  "norm/moving_mean",
  "norm/moving_variance",
];
